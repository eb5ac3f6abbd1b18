"""Checking the scorer: a question and two replies, to be called the same or changed."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analyses.pair_sample import ReplyPair, next_pairs, what_to_judge, why_no_pairs
from core.records import Decision
from core.report.diff import highlighted
from core.results.results import Results
from core.review.actions import label_line
from core.variants.templates import as_put
from pages.review_desk import Desk, card_buttons, nothing_here
from pages.widgets.scorer_check import show_checks_of_scorer
from pages.widgets.text import escaped
from pages.widgets.variant_card import wording

LABELS = {"same": "Same", "changed": "Changed"}
_IN_HAND = 200


def check_the_scorer(desk: Desk, row: DeltaGenerator) -> None:
    row.markdown(
        "Do the two replies give the same answer? They come from a random sample, and what the scorer said is hidden. "
        "From 20 labels on, your labels correct the flip rate.",
        width="stretch",
    )
    if pairs := next_pairs(desk.results, _IN_HAND):
        pair = pairs[desk.card_among([pair.id for pair in pairs])]

        def lines(label: str, note: str) -> list[Decision]:
            return [label_line(pair, label, note)]

        pair_card(desk.results, pair, lambda: card_buttons(desk, pair.id, LABELS, lines))
    else:
        nothing_here(desk, why_no_pairs(desk.results))
    show_checks_of_scorer(desk.results, with_pairs=False)


def pair_card(results: Results, pair: ReplyPair, below: Callable[[], None]) -> None:
    caption = escaped(what_to_judge(results))
    with st.card("Same or changed?", caption=caption, key=f"card-{pair.id}", height="content"):
        show_pair(results, pair)
        below()


def show_pair(results: Results, pair: ReplyPair) -> None:
    st.text(as_put(results.questions[pair.question]))
    titles, texts = ("First reply", "Second reply"), highlighted(pair.first, pair.second)
    for column, title, text in zip(st.columns(2, gap="medium"), titles, texts, strict=True):
        with column, st.container(gap="xxsmall"):
            st.caption(title)
            wording(text or "<i>(no answer)</i>", "1.1rem")
