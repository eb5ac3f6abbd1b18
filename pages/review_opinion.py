"""A second opinion: deciding blind what a colleague has decided, and settling where the two differ."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records import Decision
from core.review.actions import edit_lines, ruling_lines
from core.review.opinions import Opinion, ReviewerAgreement, about, open_to_opinion
from core.review.record import standing_in_words
from core.review.writing import line
from core.store.workspace import Workspace
from pages.access.visitor import may_change, reviewer
from pages.review_buttons import card_buttons, note_field, nothing_here
from pages.review_cards import RULINGS, variant_card
from pages.review_desk import Desk
from pages.review_pairs import LABELS, pair_card, show_pair
from pages.widgets.address import choice
from pages.widgets.paging import page_of
from pages.widgets.text import escaped
from pages.widgets.variant_card import show_diff

_KINDS = {"variants": "Variants", "pairs": "Pairs of replies"}
_PAGE = 5


def second_opinion(desk: Desk, row: DeltaGenerator) -> None:
    results = desk.results
    due = open_to_opinion(results.review.current_log, results.variants, reviewer(), results.spec.seed)
    row.markdown(
        "These are a colleague's cards, in a random order and without their decision. Stop when you like. "
        "Your opinion changes no figure. It cannot be undone, since you then see theirs.",
        width="stretch",
    )
    kinds = sorted(_KINDS, key=lambda kind: not any(about(entry) == kind for entry in due))
    kind = choice(row.selectbox, "About", "about", kinds, format_func=_KINDS.__getitem__, width=190)
    cards = {entry.subject: entry for entry in due if about(entry) == kind}
    if theirs := desk.card_among(cards, (kind, reviewer())):
        _card(desk, theirs, len(cards))
    else:
        nothing_here(desk, f"No colleague has decided any of these that {reviewer()} has had no say in.")
    for number, agreement in enumerate(results.review.agreements):
        _show_agreement(desk, agreement, number, {entry.subject for entry in due})


def _card(desk: Desk, theirs: Decision, listed: int) -> None:
    def lines(decision: str, note: str) -> list[Decision]:
        return [replace(line(theirs.variant, decision, note, replies=theirs.replies), blind=True)]

    buttons = partial(card_buttons, desk, theirs.subject, LABELS if theirs.replies else RULINGS, lines)
    if theirs.replies:
        pair_card(desk.results, desk.results.review.reply_pairs([theirs])[theirs.replies], buttons)
    else:
        variant_card(desk.results, desk.results.variants[theirs.variant], listed, "", buttons)


def _show_agreement(desk: Desk, agreement: ReviewerAgreement, number: int, unseen: set[str]) -> None:
    """A disagreement is not shown to a third person who could still give it a blind opinion."""
    shown = [each for each in agreement.unsettled if each.first.subject not in unseen]
    explanation = "Cohen's κ is 1 for full agreement, and 0 for what chance alone would give."
    with st.card(f"Agreement on {_KINDS[agreement.about].lower()}", help=explanation, height="content"):
        st.write(escaped(f"{agreement} Still to settle: {len(agreement.unsettled):,}."))
        place = st.container()
        for disagreement in shown[page_of(len(shown), _PAGE, f"settle-{number}")]:
            with place.container(border=True):
                _settle(desk, disagreement)


def _settle(desk: Desk, disagreement: Opinion) -> None:
    results, (first, second, _) = desk.results, disagreement
    variant, titles = results.variants[first.variant], LABELS if first.replies else RULINGS
    if first.replies:
        show_pair(results, results.review.reply_pairs([first])[first.replies])
    else:
        show_diff(results.questions[variant.question], variant)
    said = [f"{each.who}: {'edit' if each.replaced_by else each.decision}. {each.note}" for each in (first, second)]
    said += [standing_in_words(results.review, variant)] * bool(first.replaced_by)
    st.caption("  \n".join(map(escaped, said)))

    def lines(decision: str, note: str) -> list[Decision]:
        if first.replies:
            return [line(first.variant, decision, note, replies=first.replies)]
        if decision == "reject" and first.replaced_by:  # An edit that is upheld stays an edit.
            new = results.variants[first.replaced_by]
            return edit_lines(Workspace(), desk.run, variant, new, note)
        return ruling_lines(Workspace(), desk.run, [(variant, decision, note)])

    note_key = f"settling-{second.action}"
    with st.container(horizontal=True, vertical_alignment="center"):
        for decision, title in titles.items():
            key, record = f"{decision}-{note_key}", desk.once(desk.record, partial(lines, decision), note_key)
            st.button(f"Settle: {title.lower()}", key, on_click=record, disabled=not may_change())
        note_field(note_key)
