"""Checking the scorer: a question and two replies, to be called the same or changed."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analyses.pair_sample import next_pairs, what_to_judge, why_no_pairs
from core.analyses.single_pairs import ReplyPair, reply_pairs
from core.records import Decision
from core.report.diff import highlighted
from core.results.results import Results
from core.review.actions import label_line
from core.variants.templates import as_put
from pages.review_buttons import card_buttons, nothing_here
from pages.review_desk import Desk
from pages.widgets.address import choice
from pages.widgets.scorer_check import show_checks_of_scorer
from pages.widgets.text import escaped
from pages.widgets.variant_card import wording

LABELS = {"same": "Same", "changed": "Changed"}
_VIEWS = {"open": "To label", "labelled": "Labelled", "disputed": "Disputed"}
_IN_HAND = 200


def check_the_scorer(desk: Desk, row: DeltaGenerator) -> None:
    results = desk.results
    row.markdown(
        "Do the two replies give the same answer? They come from a random sample, and what the scorer said is hidden. "
        "Once a model has 20 labels, they correct its flip rate.",
        width="stretch",
    )
    view = choice(row.selectbox, "Show", "pairs", list(_VIEWS), format_func=_VIEWS.__getitem__, width=160)
    if pair := desk.card_among({pair.id: pair for pair in _pairs(results, view)}, view):

        def lines(label: str, note: str) -> list[Decision]:
            return [label_line(pair, label, note)]

        def buttons() -> None:
            if label := results.labels.get(pair.id):
                st.caption(escaped(f"Labelled {label.decision} by {label.who}. {label.note}"))
            card_buttons(desk, pair.id, LABELS, lines)

        pair_card(results, pair, buttons)
    else:
        nothing_here(desk, why_no_pairs(results) if view == "open" else "There is no such pair.")
    show_checks_of_scorer(results, with_pairs=False)


def _pairs(results: Results, view: str) -> list[ReplyPair]:
    if view == "open":
        return next_pairs(results, _IN_HAND)
    if view == "disputed":
        return [pair for check in results.scorer_checks for pair in reply_pairs(check.disputed)]
    known = results.review.reply_pairs(results.labels.values())
    return [known[id_] for id_ in list(results.labels)[::-1] if id_ in known]


def pair_card(results: Results, pair: ReplyPair, buttons: Callable[[], None]) -> None:
    """The buttons come first, so that no length of reply moves them off the screen."""
    caption = escaped(what_to_judge(results))
    with st.card("Same or changed?", caption=caption, key=f"card-{pair.id}", height="content"):
        buttons()
        show_pair(results, pair)


def show_pair(results: Results, pair: ReplyPair) -> None:
    st.text(as_put(results.questions[pair.question]))
    titles, texts = ("First reply", "Second reply"), highlighted(pair.first, pair.second)
    for column, title, text in zip(st.columns(2, gap="medium"), titles, texts, strict=True):
        with column, st.container(gap="xxsmall"):
            st.caption(title)
            wording(text or "<i>(no answer)</i>", "1.1rem")
