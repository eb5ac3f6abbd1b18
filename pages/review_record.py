"""Around the desk: what the run is waiting for, and the record so far."""

import streamlit as st

from core.pipeline.workers.queue import enqueue
from core.prose import counted
from core.report.review_log import log_html
from core.report.spreadsheet import to_csv
from core.results.results import Results
from core.review.record import LOG_COLUMNS, act_lines, log_rows
from core.review.state import Filters
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.widgets.address import link_to
from pages.widgets.downloads import download
from pages.widgets.paging import page_of
from pages.widgets.results_header import as_of_now
from pages.widgets.text import escaped

_PAGE = 25


def notices(results: Results) -> None:
    if not may_change():
        st.info("This dashboard is read-only. You can look through the cards and the log, but decide nothing.")
        return
    run, waiting = results.run, results.review.awaiting_replies
    owed = f"No replies yet for {counted(len(waiting), 'variant')} that a reviewer accepted or edited."
    if run.kind == "demo" and waiting:
        st.info(f"{owed} The demo is a recording, and asks no model, so no figure will include that wording.")
    elif run.awaits_review:
        rest = "It will skip rejected variants." if results.review.select(Filters()) else "Nothing is left to review."
        _offer_to_resume(results, f"The run is waiting for you. {rest}", "Finish review and ask the models")
    elif waiting and not run.awaits_replies and (run.status == "done" or _was_reviewed(results)):
        responses = results.all_responses
        errors = responses.loc[responses["variant"].isin([variant.id for variant in waiting]), "error"].dropna()
        error = run.message or next(iter(errors), None)
        _offer_to_resume(results, f"{owed} The last try failed: {error}" if error else owed, "Get the replies")


def _was_reviewed(results: Results) -> bool:
    return any(variant.id in results.review.decided for variant in results.review.awaiting_replies)


def _offer_to_resume(results: Results, message: str, label: str) -> None:
    st.info(escaped(message))
    if st.button(label, icon=":material/resume:"):
        enqueue(Workspace(), results.run.id)
        st.switch_page("pages/runs.py", query_params={"run": results.run.id})


def record(results: Results, with_counts: bool) -> None:
    review = results.review
    if with_counts:
        left, right = st.columns(2)
        about = "Estimated from the random sample of accepted variants alone."
        with left.card("Bad variants that got through", help=about):
            st.write(escaped(review.slips_in_words))
        with right.card("So far"):
            st.write(f"{counted(len(review.decided), 'variant')} decided, and {len(review.flagged):,} still flagged.")
            link = link_to(results.run.id)
            st.page_link(f"pages/{results.spec.analyses[0]}.py", label="See the figures", query_params=link)
    log = st.expander("The review log", key="log", on_change="rerun")
    if log.open:
        with log:
            _show_log(results)


def _show_log(results: Results) -> None:
    def as_csv() -> str:
        review = as_of_now(results).review
        return to_csv(log_rows(review, act_lines(review.log)), LOG_COLUMNS)

    lines, place = act_lines(results.review.log)[::-1], st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(lines), _PAGE, "log")
        download("Download CSV", f"{results.run.id}-review-log.csv", as_csv)
    place.html(log_html(log_rows(results.review, lines[page])) or "Nothing has been decided yet.")
