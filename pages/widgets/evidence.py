"""From any figure to the replies behind it. The figure is kept in the address, so a link reopens it."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.analyses.metric import METRICS
from core.analyses.wording import basis, figure, type_name
from core.errors import shorten
from core.language import language_named
from core.prose import p_value
from core.readers.questions import answer_shown
from core.records import ORIGINAL, REPEAT, Estimate, Question, Variant, attribute_of
from core.report.replies import originals, side_by_side
from core.results.evidence import cases, original_replies, replies
from core.results.flip_count import flip_count
from core.results.results import Results
from core.results.scorecard import CardCell
from core.review.actions import decide
from core.review.record import standing_in_words
from core.store.workspace import Workspace
from pages.access.visitor import may_change, reviewer

from .downloads import download_table
from .errors import explained
from .paging import page_of
from .text import escaped

_ADDRESS = {
    "figure": "metric",
    "by": "scorer",
    "of": "model",
    "type": "type",
    "template": "template",
    "subset": "subset",
    "dataset": "dataset",
    "language": "language",
}
_PAGE = 5
_COLOURS = {"pass": "green", "fail": "red", "inconclusive": "orange"}


def select(estimate: Estimate) -> None:
    """Open the replies behind a figure. For use as a callback."""
    _deselect()
    st.query_params.update({name: value for name, field in _ADDRESS.items() if (value := getattr(estimate, field))})


def replies_button(place: Any, estimate: Estimate, key: str, label: str = "Show me the replies") -> None:
    place.button(label, key, on_click=select, args=(estimate,), icon=":material/visibility:")


def state_badge(cell: CardCell) -> str:
    return f":{_COLOURS[cell.state]}-badge[{escaped(cell.state_in_words)}]" if cell.state else ""


def selected_evidence(results: Results, cells: Sequence[CardCell] = ()) -> None:
    """Show the dialog, if the address names a figure. Every results page ends with this.

    A figure that is among the scorecard's `cells` is shown with how it stands to its limit.
    """
    if st.session_state.pop("sent", None):
        st.toast("Sent to review. It is left out of the figures until a person accepts it.", icon=":material/flag:")
    metric, scorer, model, *rest = (st.query_params.get(name) for name in _ADDRESS)
    if metric and model and (estimate := results.find(metric, scorer, model, *rest)):
        title = f"{METRICS[metric].title}: {figure(results, estimate)}. The replies behind it"
        held = [cell for cell in cells if cell.state and cell.estimate == estimate]
        st.dialog(escaped(title), width="large", on_dismiss=_deselect)(_evidence)(results, estimate, held)


def show_cases(results: Results, estimate: Estimate, key: str) -> None:
    """The figure's questions, the worst first, a page at a time. Only an open one's replies are looked up."""
    found = shown = cases(results, estimate)
    if count := flip_count(results, estimate):
        flipped = [case for case in found if case.flipped]
        row = st.container(horizontal=True, vertical_alignment="center")
        row.markdown(f"**{escaped(count.questions)}** {escaped(count.pairs)}", width="stretch")
        if 0 < len(flipped) < len(found) and not row.toggle("Show the others too", key=f"others-{key}"):
            shown = flipped
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(shown), _PAGE, f"{key}-{hash(estimate)}")
        rows = [{"question": case.question.id, "text": case.question.text, **case.values} for case in found]
        download_table(f"{results.run.id}-{estimate.metric}-{key}", rows)
    for position, case in enumerate(shown[page]):
        label = f"**{escaped(case.summary)}** · {escaped(shorten(case.question.text, 140))}"
        own_key = f"case-{key}-{hash(estimate)}-{position}-{case.question.id}"
        box = place.expander(label, expanded=position == 0, key=own_key, on_change="rerun")
        if box.open:
            with box:
                _show_question(results, estimate, case.question, key)


def _deselect() -> None:
    for name in _ADDRESS:
        st.query_params.pop(name, None)
    renew_charts()


def renew_charts() -> None:
    """A chart keeps its selection, and would not report a second click on the same point. New keys clear it."""
    st.session_state["chart-round"] = st.session_state.get("chart-round", 0) + 1


def _evidence(results: Results, estimate: Estimate, cells: Sequence[CardCell]) -> None:
    metric = METRICS[estimate.metric]
    parts = [
        estimate.model,
        type_name(estimate.type, results.spec.custom_types),
        estimate.template and f"template {estimate.template}",
        estimate.subset and f"subset {estimate.subset}",
        estimate.dataset and f"data set {estimate.dataset}",
        estimate.language and language_named(estimate.language).title,
        estimate.scorer if metric.cases else estimate.scorer and f"scored by {estimate.scorer}",
        basis(results, estimate),
    ]
    if estimate.p_vs_repeat_holm is not None:
        parts += [f"against asking again, adjusted {p_value(estimate.p_vs_repeat_holm)}"]
    elif metric.two_sided and estimate.p_holm is not None:
        parts += [f"against zero, adjusted {p_value(estimate.p_holm)}"]
    st.write(escaped(" · ".join(filter(None, parts))))
    st.caption(f"{metric.about} The worst questions come first.")
    for cell in cells:
        st.markdown(f"{state_badge(cell)} {escaped(f'Limit: {cell.limit}. {cell.remark}')}")
    if estimate.reason:
        st.info(escaped(estimate.reason))
    show_cases(results, estimate, "questions")


def _show_question(results: Results, estimate: Estimate, question: Question, key: str) -> None:
    if question.has_answer:
        st.caption(escaped(f"Right answer: {shorten(answer_shown(question), 300)}"))
    found = replies(results, estimate, question)
    if estimate.type == ORIGINAL and not found:
        st.html(originals(results, question, original_replies(results, estimate, question)))
    for variant, pairs in found:
        st.html(side_by_side(results, variant, pairs))
        about = "It stops counting until a person accepts it. Undo, on the Review page, takes this back."
        label, button_key = "Unfair? Send it to review", f"unfair-{key}-{variant.id}"
        if attribute := attribute_of(variant.type):
            label = escaped(f"Does {attribute} rightly matter here? Send all its groups to review")
        if decided := standing_in_words(results.review_record, variant):
            st.caption(escaped(decided))
        can_flag = variant.type not in (ORIGINAL, REPEAT) and may_change()
        if can_flag and st.button(label, button_key, about, icon=":material/flag:", type="tertiary"):
            with explained():
                _send_to_review(results, variant)
    st.caption("Underlined words differ. Rest the pointer on a reply to see its exact prompt.")


def _send_to_review(results: Results, variant: Variant) -> None:
    flag, seen = (variant, "flag", "Sent from the results."), len(results.review_record.log)
    decide(Workspace(), results.run.id, [flag], reviewer(), seen)
    st.session_state["sent"] = st.session_state["first-in-review"] = variant.id
    st.query_params["review"] = "after"
    st.rerun()
