"""What people's labels make of the flip rate and of the scorer."""

from html import escape

import streamlit as st

from core.analyses.observations import of_across
from core.analyses.scorer_check import CHECKED_FLIP_RATE, TITLE, ScorerCheck
from core.analyses.single_pairs import reply_pairs
from core.prose import counted
from core.report.diff import highlighted
from core.report.replies import html_table
from core.results.results import Results
from core.variants.templates import as_put
from pages.access.visitor import may_change

from .paging import page_of
from .text import escaped

_PAGE = 10
_HEAD = [("22%", "Question"), ("auto", "First reply"), ("auto", "Second reply"), ("9%", "Scorer"), ("13%", "Label")]


def scorer_section(results: Results) -> None:
    """On a results page: the figures, or else the way to get them, where a scorer reads free text."""
    show_checks_of_scorer(results, with_pairs=True)
    in_free_text = any(not question.options for question in results.questions.values())
    can_label = may_change() and results.flip_scorer and results.design.perturbing and in_free_text
    if can_label and not results.run.active and results.tally(of_across).any():
        label = "Add or change labels" if results.labels else "Check the scorer, by labelling 20 pairs for each model"
        address = {"run": results.run.id, "tab": "scorer"}
        st.page_link("pages/review.py", label=label, icon=":material/fact_check:", query_params=address)


def show_checks_of_scorer(results: Results, with_pairs: bool) -> None:
    if not results.scorer_checks:
        return
    with st.card(TITLE, help=CHECKED_FLIP_RATE.about, height="content"):
        for check in results.scorer_checks:
            icon = ":orange[:material/warning:] " * check.contradicts
            st.markdown(f"{icon}**{escaped(f'{check.model}: {check.finding}')}** {escaped(check.errors)}")
            if with_pairs and len(check.disputed):
                with st.expander(f"{counted(len(check.disputed), 'pair')} on which the scorer and the labels differ"):
                    _show_disputed(results, check)


@st.dialog("The pairs on which the scorer and the labels differ", width="large")
def disputed_dialog(results: Results, model: str) -> None:
    check = next(check for check in results.scorer_checks if check.model == model)
    st.write(escaped(f"{check.model}: {check.finding}"))
    _show_disputed(results, check, "dialog")


def _show_disputed(results: Results, check: ScorerCheck, key: str = "disputed") -> None:
    place, rows = st.container(), []
    for pair in reply_pairs(check.disputed[page_of(len(check.disputed), _PAGE, f"{key}-{check.model}")]):
        label = results.labels[pair.id]
        said = ["same" if label.decision == "changed" else "changed", f"{label.decision}, by {label.who}\n{label.note}"]
        question = escape(as_put(results.questions[pair.question]))
        rows.append([question, *highlighted(pair.first, pair.second), *map(escape, said)])
    place.html(html_table([(width, title, "") for width, title in _HEAD], rows))
