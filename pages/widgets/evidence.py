"""From any figure to the replies behind it. The figure is kept in the address, so a link reopens it."""

from html import escape

import pandas as pd
import streamlit as st

from core.errors import shorten
from core.records import Estimate, Question, Variant
from core.report.diff import marked
from core.report.evidence import Case, cases, replies
from core.report.findings import METRICS, basis, figure, number, type_name
from core.report.results import Results
from core.report.scored import Scored
from core.variants.templates import question_block, render
from core.words import decimal, p_value

from .downloads import download_table
from .text import escaped

_ADDRESS = {
    "figure": "metric",
    "by": "scorer",
    "of": "model",
    "type": "type",
    "template": "template",
    "subset": "subset",
}
_PAGE = 5
_CELL = "padding:.35rem .6rem;border-top:1px solid rgba(128,128,128,.3);vertical-align:top;text-align:left"
_TEXT = "white-space:pre-wrap;overflow-wrap:anywhere"


def select(estimate: Estimate) -> None:
    """Open the replies behind a figure. For use as a callback."""
    _deselect()
    st.query_params.update({name: value for name, field in _ADDRESS.items() if (value := getattr(estimate, field))})


def selected_evidence(results: Results) -> None:
    """Show the dialog, if the address names a figure. Every results page ends with this."""
    metric, scorer, model, *rest = (st.query_params.get(name) for name in _ADDRESS)
    if metric and model and (estimate := results.find(metric, scorer, model, *rest)):
        title = f"{METRICS[metric].title}: {figure(results, estimate)}. The replies behind it"
        st.dialog(escaped(title), width="large", on_dismiss=_deselect)(_evidence)(results, estimate)


def show_cases(results: Results, estimate: Estimate, key: str, opened: int = 1) -> None:
    """The figure's questions, the least stable first, a page at a time."""
    found = cases(results, estimate)
    place = st.container()
    row = st.container(horizontal=True, vertical_alignment="center")
    pages = -(-len(found) // _PAGE)
    with row:
        start = (st.pagination(pages, key=f"page-{key}-{hash(estimate)}") - 1) * _PAGE if pages > 1 else 0
        download_table(f"{results.run.id}-{estimate.metric}-{key}", [_case_row(estimate, case) for case in found])
    for position, case in enumerate(found[start : start + _PAGE]):
        label = f"**{_score(estimate, case)}** · {escaped(shorten(case.question.text, 140))}"
        with place.expander(label, expanded=position < opened):
            _show_question(results, estimate, case.question)


def _deselect() -> None:
    for name in _ADDRESS:
        st.query_params.pop(name, None)
    # A chart keeps its selection, and would not report a second click on the same point. New keys clear it.
    st.session_state["chart-round"] = st.session_state.get("chart-round", 0) + 1


def _evidence(results: Results, estimate: Estimate) -> None:
    metric = METRICS[estimate.metric]
    parts = [
        estimate.model,
        type_name(estimate.type),
        estimate.template and f"template {estimate.template}",
        estimate.subset and f"subset {estimate.subset}",
        estimate.scorer and f"scored by {estimate.scorer}",
    ]
    parts += [basis(estimate)]
    if estimate.p_vs_repeat_holm is not None:
        parts += [f"against repeat, adjusted {p_value(estimate.p_vs_repeat_holm)}"]
    st.write(escaped(" · ".join(filter(None, parts))))
    st.caption(f"{metric.about} The least stable questions come first.")
    if estimate.reason:
        st.info(escaped(estimate.reason))
    show_cases(results, estimate, "questions")


def _score(estimate: Estimate, case: Case) -> str:
    if len(case.values) > 1:
        return f"Similarity {decimal(case.values[0], 2)} → {decimal(case.values[1], 2)}"
    return escaped(f"{METRICS[estimate.metric].title} {number(estimate.metric, case.values[0])}")


def _case_row(estimate: Estimate, case: Case) -> dict[str, object]:
    names = ["similarity_main", "similarity_variations"] if len(case.values) > 1 else [estimate.metric]
    return {"question": case.question.id, "text": case.question.text, **dict(zip(names, case.values, strict=True))}


def _show_question(results: Results, estimate: Estimate, question: Question) -> None:
    if question.references:
        st.caption(escaped(f"Reference answer: {question.references[0]}"))
    for variant, pairs in replies(results, estimate, question):
        st.html(side_by_side(results.review.scored, variant, pairs))
    st.caption("Underlined words differ. Rest the pointer on a reply to see its exact prompt.")


def side_by_side(scored: Scored, variant: Variant, pairs: pd.DataFrame) -> str:
    """The replies to a variant and to its original, as an HTML table."""
    question = scored.questions[variant.question]
    wordings = [(question.text, question.context), (variant.text, variant.context)]
    before, after = marked(*(question_block(*wording) for wording in wordings))
    head = [
        ("12%", "<small>Template</small>"),
        ("auto", f"<small>Original</small><div style='{_TEXT};font-weight:600'>{before}</div>"),
        ("auto", f"<small>{escape(variant.type)}</small><div style='{_TEXT};font-weight:600'>{after}</div>"),
        *(("9%", f"<small>Similarity by {scorer}</small>") for scorer in scored.scores),
        ("9%", f"<small>Changed, by {scored.flip_scorer}</small>"),
    ]
    rows = ["".join(f"<th style='{_CELL};font-weight:400;width:{width}'>{cell}</th>" for width, cell in head)]
    for pair in pairs.to_dict("records"):
        samples = f" ({pair['sample_a'] + 1}, {pair['sample_b'] + 1})" if scored.run.spec.sampling.samples > 1 else ""
        cells = [f"<td style='{_CELL}'>{escape(pair['template'])}{samples}</td>"]
        for wording, reply in zip(wordings, marked(pair["answer_a"], pair["answer_b"]), strict=True):
            prompt = escape(render(scored.run.templates[pair["template"]], *wording))
            cells.append(f"<td style='{_CELL};{_TEXT}' title=\"{prompt}\">{reply or '<i>(no answer)</i>'}</td>")
        scores = ["–" if pd.isna(pair[scorer]) else decimal(pair[scorer], 2) for scorer in scored.scores]
        changed = {0: "no", 1: "<b>yes</b>"}.get(pair["flipped"], "–")
        cells += [f"<td style='{_CELL}'>{text}</td>" for text in (*scores, changed)]
        rows.append("".join(cells))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table style='width:100%;table-layout:fixed;border-collapse:collapse'>{body}</table>"
