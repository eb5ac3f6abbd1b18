"""Review: is this paraphrase fair?"""

import streamlit as st

from core.pipeline.workers.queue import enqueue
from core.prose import counted
from core.results.results import Results
from core.review.actions import default_reviewer
from core.review.state import VIEWS, Filters
from core.store.workspace import Workspace
from core.variants.checks import CHECKS
from pages.access.visitor import may_change, reviewer, signed_in
from pages.review_desk import Desk, bulk_table, one_card
from pages.widgets.address import choice, choice_or_any, link_to
from pages.widgets.downloads import download_table
from pages.widgets.run_picker import results_header
from pages.widgets.text import escaped


def filters(results: Results) -> Filters:
    subsets = sorted({question.subset for question in results.questions.values() if question.subset})
    about = "“To review” mixes the flagged variants with a random sample of the accepted ones."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = choice(st.selectbox, "Show", "view", list(VIEWS), format_func=VIEWS.__getitem__, help=about)
        type_ = choice_or_any("Type", "only", results.review.types)
        failed = choice_or_any("Failed check", "failed", list(CHECKS))
        subset = choice_or_any("Subset", "within", subsets)
        about = "Rejecting only the variants that changed an answer would lower every figure. Finish the queue too."
        answer = choice_or_any("The answer", "answer", ["changed", "unchanged"], help=about)
        if name := signed_in():
            st.text_input("Reviewer", name, disabled=True)
        elif may_change():
            default = default_reviewer()
            st.text_input("Reviewer", default, key="reviewer", max_chars=60, persist_state="session", live=True)
    return Filters(view, type_, failed, subset, None if answer is None else answer == "changed")


def next_step(results: Results) -> None:
    run, waiting = results.run, len(results.review.awaiting_replies)
    if run.awaits_review:
        message = "The run is waiting for you. It will skip rejected variants."
        label = "Finish review and ask the models"
    elif waiting and run.status == "done":
        message = f"No replies yet for {counted(waiting, 'variant')} that you accepted or edited."
        label = "Get their replies"
    else:
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    row.info(message)
    if row.button(label, icon=":material/resume:"):
        enqueue(Workspace(), run.id)
        st.switch_page("pages/runs.py", query_params={"run": run.id})


def record(results: Results) -> None:
    review = results.review
    left, right = st.columns(2)
    about = "Estimated from the random sample of accepted variants alone."
    with left.card("Bad variants that got through", help=about):
        st.write(escaped(review.slips_in_words))
    with right.card("So far"):
        st.write(f"{counted(len(review.decided), 'variant')} decided, and {len(review.flagged):,} still flagged.")
        link = link_to(results.run.id)
        st.page_link(f"pages/{results.spec.analyses[0]}.py", label="See the figures", query_params=link)
    if rows := review.log_rows():
        with st.expander("The review log"):
            st.dataframe(rows[::-1], hide_index=True, placeholder="")
            download_table(f"{results.run.id}-review-log", rows)


if results := results_header("Review", for_review=True):
    variants = results.review.select(filters(results))
    desk = Desk(results, reviewer())
    cards, table = st.tabs(["One at a time", "Table"], key="layout", on_change="rerun")
    if table.open:
        with table:
            bulk_table(desk, variants)
    else:
        with cards:
            one_card(desk, variants)
    if may_change() and results.run.kind == "audit":
        next_step(results)
    record(results)
