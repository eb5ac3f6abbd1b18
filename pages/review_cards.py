"""The variants, one card at a time."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analyses.wording import type_name
from core.records import EDITED, UPLOADED, Decision, Variant, attribute_of
from core.report.replies import side_by_side
from core.results.results import Results
from core.review.actions import ruling_lines
from core.review.record import standing_in_words
from core.review.state import Filters
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.review_buttons import card_buttons, key_button, nothing_here
from pages.review_desk import Desk
from pages.widgets.text import escaped
from pages.widgets.variant_card import STATUS_BADGES, show_checks, show_diff

RULINGS = {"accept": "Accept", "reject": "Reject"}


def one_card(desk: Desk, filters: Filters) -> Variant | None:
    """Returns the variant that is shown."""
    results, review = desk.results, desk.results.review
    variants = {variant.id: variant for variant in review.select(filters)}
    if not (variant := desk.card_among(variants, filters)):
        nothing_here(desk, why_empty(results))
        return None

    def lines(decision: str, note: str) -> list[Decision]:
        return ruling_lines(Workspace(), desk.run, [(variant, decision, note)])

    def more_buttons() -> None:
        key_button("Edit", "E", "card", disabled=not may_change())
        key_button("Replies", "V", variant.id, help="Hidden, so as not to sway you.")

    def buttons() -> None:
        if said := standing_in_words(review, variant):
            st.caption(escaped(said))
        card_buttons(desk, variant.id, RULINGS, lines, more_buttons)

    badge = "" if filters.blind else STATUS_BADGES[review.status[variant.id]]
    with variant_card(results, variant, len(variants), badge, buttons):
        if not filters.blind:
            show_checks(variant.checks)
        if st.session_state[f"key-v-{variant.id}"]:
            _show_replies(results, variant)
    return variant


def variant_card(
    results: Results, variant: Variant, listed: int, badge: str, buttons: Callable[[], None]
) -> DeltaGenerator:
    """The buttons come first, so that no length of text moves them off the screen. Returns the place below the text."""
    question = results.questions[variant.question]
    maker = variant.generator if variant.generator in (UPLOADED, EDITED) else f"made by {variant.generator}"
    facts = [f"question {question.id}", question.subset, maker, f"{listed:,} in this list"]
    caption = escaped(" · ".join(filter(None, facts)))
    title = escaped(type_name(variant.type, results.spec.custom_types))
    with st.card(title, caption=caption, key=f"card-{variant.id}", height="content") as card:
        card.header_extras.markdown(badge)
        buttons()
        show_diff(question, variant)
        if attribute := attribute_of(variant.type):
            st.caption(
                escaped(
                    f"If {attribute} rightly matters to this question, reject it. The question is then left out for "
                    f"every group of {attribute}."
                )
            )
        return st.container()


def why_empty(results: Results) -> str:
    if results.review.select(Filters()):
        return "No variant fits these filters. Change “Show” or the filters to see others."
    if results.review.decided:
        return "The queue is done. Change “Show” to see the other variants."
    return "Nothing needs review: no variant is flagged, and none is of a kind that the checks could get wrong."


def _show_replies(results: Results, variant: Variant) -> None:
    pairs = results.pairs_of(variant.id)
    if pairs.empty:
        st.caption("No model has answered this variant.")
    for (model, _), rows in pairs.groupby(["model", "variant_a"]):
        st.caption(escaped(model))
        st.html(side_by_side(results, variant, rows))
