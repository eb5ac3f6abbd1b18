"""Review: is this paraphrase fair, and is the scorer right?"""

import streamlit as st

from core.analyses.wording import type_name
from core.results.results import Results
from core.review.state import VIEWS, Filters
from core.variants.checks import CHECKS
from pages.access.visitor import may_change, remembered_name, signed_in
from pages.review_buttons import show_question
from pages.review_cards import one_card
from pages.review_desk import Desk
from pages.review_keyboard import keyboard
from pages.review_opinion import second_opinion
from pages.review_pairs import check_the_scorer
from pages.review_record import notices, record
from pages.review_table import bulk_table
from pages.widgets.address import ANY, choice, choice_or_any
from pages.widgets.results_header import results_header

TABS = {"cards": "One at a time", "table": "Table", "scorer": "Check the scorer", "opinion": "Second opinion"}
ORDERS = {"random": "Random", "useful": "Most useful first"}


def filters(results: Results) -> Filters:
    def type_or_any(name: str) -> str:
        return name.strip() if name == ANY else type_name(name, results.spec.custom_types)

    subsets = sorted({question.subset for question in results.questions.values() if question.subset})
    about = (
        "“To review” mixes the flagged variants with a random sample of the accepted ones, and does not say which is "
        "which. “Flagged” gives the checks' reasons."
    )
    view = choice(st.selectbox, "Show", "view", list(VIEWS), format_func=VIEWS.__getitem__, help=about)
    about = "The most useful flagged variant would give one more question to the type that covers the fewest."
    order = choice(st.selectbox, "Order", "order", list(ORDERS), format_func=ORDERS.__getitem__, help=about)
    type_ = choice_or_any("Type", "only", results.review.types, format_func=type_or_any)
    in_use = sum(st.query_params.get(name, ANY) != ANY for name in ("failed", "within", "answer"))
    with st.popover(f"More filters ({in_use} on)" if in_use else "More filters", key="more-filters"):
        about = "\n\n".join(f"**{name.capitalize()}.** {asks}" for name, asks in CHECKS.items())
        failed = choice_or_any("Failed check", "failed", list(CHECKS), help=about, width=320)
        subset = choice_or_any("Subset", "within", subsets, width=320)
        about = "Rejecting only the variants that changed an answer would lower every figure. Finish the queue too."
        answer = choice_or_any("The answer", "answer", ["changed", "unchanged"], help=about, width=320)
    return Filters(view, type_, failed, subset, None if answer is None else answer == "changed", order == "useful")


def name_field() -> None:
    if name := signed_in():
        about = "To change it, sign out at the foot of the page."
        st.text_input("Reviewer", name, disabled=True, help=about, width=170)
    elif may_change():
        default = remembered_name()
        st.text_input("Reviewer", default, key="reviewer", max_chars=60, persist_state="session", live=True, width=170)


def open_tab() -> tuple[str, st.delta_generator.DeltaGenerator]:
    """The tab is kept in the address."""
    names, wanted = {title: name for name, title in TABS.items()}, st.query_params.get("tab", "")
    title = st.session_state["layout"] = TABS.get(wanted, TABS["cards"])

    def changed() -> None:
        st.query_params["tab"] = names[st.session_state["layout"]]

    tabs = st.tabs(list(names), key="layout", on_change=changed)
    return names[title], tabs[list(names).index(title)]


if results := results_header("Review", for_review=True):
    with st.container(horizontal=True, vertical_alignment="center"):
        notices(results)
    name, tab = open_tab()
    desk, editing = Desk(results, "cards" if name == "table" else name), None
    with tab:
        row = st.container(horizontal=True, vertical_alignment="bottom", wrap=name in ("cards", "table"))
        if name in ("cards", "table"):
            with row:
                chosen = filters(results)
        if name == "cards":
            editing = one_card(desk, chosen)
        elif name == "table":
            bulk_table(desk, chosen)
        else:
            (check_the_scorer if name == "scorer" else second_opinion)(desk, row)
        with row:
            name_field()
    keyboard(desk, editing)
    if name != "opinion":  # The log would give the colleague's decisions away.
        record(results, with_counts=name != "scorer")
    show_question()
