"""A second opinion: deciding blind what a colleague has decided, and settling where the two differ."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records import Decision
from core.review.actions import ruling_lines
from core.review.opinions import Agreement, Comparison, about, open_to_opinion
from core.review.writing import line
from core.store.workspace import Workspace
from pages.access.visitor import may_change, reviewer
from pages.review_cards import RULINGS, variant_card
from pages.review_desk import Desk, card_buttons, note_field, nothing_here
from pages.review_pairs import LABELS, pair_card, show_pair
from pages.widgets.address import choice
from pages.widgets.paging import page_of
from pages.widgets.text import escaped
from pages.widgets.variant_card import show_diff

_KINDS = {"variants": "Variants", "pairs": "Pairs of replies"}
_PAGE = 5


def second_opinion(desk: Desk, row: DeltaGenerator) -> None:
    results = desk.results
    due = open_to_opinion(desk.log, results.variants, reviewer(), results.spec.seed)
    row.markdown(
        "These are a colleague's cards, in a random order and without their decision. Stop when you like. "
        "Your opinion changes no figure.",
        width="stretch",
    )
    kinds = sorted(_KINDS, key=lambda kind: not any(about(entry) == kind for entry in due))
    kind = choice(row.selectbox, "About", "about", kinds, format_func=_KINDS.__getitem__, width=190)
    if due := [entry for entry in due if about(entry) == kind]:
        _card(desk, due[desk.card_among([entry.subject for entry in due])], len(due))
    else:
        nothing_here(desk, f"No colleague has decided any of these that {reviewer()} has had no say in.")
    for number, agreement in enumerate(results.review.agreements):
        _show_agreement(desk, agreement, number)


def _card(desk: Desk, theirs: Decision, listed: int) -> None:
    def lines(decision: str, note: str) -> list[Decision]:
        return [replace(line(theirs.variant, decision, note, replies=theirs.replies), blind=True)]

    buttons = partial(card_buttons, desk, theirs.subject, LABELS if theirs.replies else RULINGS, lines)
    if theirs.replies:
        pair_card(desk.results, desk.results.review.reply_pairs([theirs])[theirs.replies], buttons)
    else:
        variant_card(desk.results, desk.results.variants[theirs.variant], listed, "", buttons)


def _show_agreement(desk: Desk, agreement: Agreement, number: int) -> None:
    explanation = "Cohen's κ is 1 for full agreement, and 0 for what chance alone would give."
    with st.card(f"Agreement on {_KINDS[agreement.about].lower()}", help=explanation, height="content"):
        st.write(escaped(f"{agreement} Still to settle: {len(agreement.unsettled):,}."))
        place = st.container()
        for disagreement in agreement.unsettled[page_of(len(agreement.unsettled), _PAGE, f"settle-{number}")]:
            with place.container(border=True):
                _settle(desk, disagreement)


def _settle(desk: Desk, disagreement: Comparison) -> None:
    results, (first, second, _) = desk.results, disagreement
    variant, titles = results.variants[first.variant], LABELS if first.replies else RULINGS
    if first.replies:
        show_pair(results, results.review.reply_pairs([first])[first.replies])
    else:
        show_diff(results.questions[variant.question], variant)
    st.caption("  \n".join(escaped(f"{each.who}: {each.decision}. {each.note}") for each in (first, second)))

    def lines(decision: str, note: str) -> list[Decision]:
        if decision == first.decision:  # An edit that is upheld stays an edit.
            return [replace(first, note=note.strip(), carried_from=None, redoes=None)]
        if first.replies:
            return [line(first.variant, decision, note, replies=first.replies)]
        return ruling_lines(Workspace(), desk.run, [(variant, decision, note)])

    note_key = f"settling-{second.action}"
    with st.container(horizontal=True, vertical_alignment="center"):
        for decision, title in titles.items():
            key, args = f"settle-{decision}-{second.action}", (partial(lines, decision), note_key)
            st.button(f"Settle: {title.lower()}", key, on_click=desk.record, args=args, disabled=not may_change())
        note_field(note_key)
