"""Replies as HTML tables, with the changed words marked."""

from html import escape
from typing import Any

import pandas as pd

from core.records import LETTERS, Question, Variant
from core.report.diff import marked
from core.report.scored import Scored
from core.variants.templates import question_block, render, wordings
from core.words import decimal

_CELL = "padding:.35rem .6rem;border-top:1px solid rgba(128,128,128,.3);vertical-align:top;text-align:left"
_TEXT = "white-space:pre-wrap;overflow-wrap:anywhere"
_MARKS = {1: "<b style='color:#1F9D74'>✓ right</b>", 0: "<b style='color:#D9730D'>✗ wrong</b>"}


def side_by_side(scored: Scored, variant: Variant, pairs: pd.DataFrame) -> str:
    """The replies to a variant and to its original."""
    question, scorers = scored.questions[variant.question], scored.run.spec.stability_scorers
    before, after = marked(*wordings(question, variant, with_options=True))
    head = [("12%", "Template", ""), ("auto", "Original", before), ("auto", variant.type, after)]
    head += [("9%", f"Similarity by {scorer}", "") for scorer in scorers]
    head += [("9%", "Changed" + ("" if question.options else f", by {scored.flip_scorer}"), "")] if scorers else []
    rows = []
    for pair in pairs.to_dict("records"):
        samples = f" ({pair['sample_a'] + 1}, {pair['sample_b'] + 1})" if scored.run.spec.sampling.samples > 1 else ""
        template, answers = scored.run.templates[pair["template"]], (pair["answer_a"], pair["answer_b"])
        first, second = map(escape, answers) if question.options else marked(*answers)
        cells = [
            _cell(escape(pair["template"]) + samples),
            _reply(template, question, None, first, pair["choice_a"], pair["correct_a"]),
            _reply(template, question, variant, second, pair["choice_b"], pair["correct_b"]),
            *(_cell("–" if pd.isna(pair[scorer]) else decimal(pair[scorer], 2)) for scorer in scorers),
        ]
        rows.append(cells + ([_cell({0: "no", 1: "<b>yes</b>"}.get(pair["flipped"], "–"))] if scorers else []))
    return _table(head, rows)


def originals(scored: Scored, question: Question, responses: pd.DataFrame) -> str:
    """The replies to a question as it was written."""
    text = escape(question_block(question.text, question.context, question.options))
    rows = [
        [
            _cell(escape(row.template)),
            _reply(scored.run.templates[row.template], question, None, escape(row.answer), row.choice, row.correct),
        ]
        for row in responses.itertuples()
    ]
    return _table([("12%", "Template", ""), ("auto", "Original", text)], rows)


def _reply(template: str, question: Question, variant: Variant | None, html: str, choice: Any, correct: Any) -> str:
    if not pd.isna(choice):
        html = f"{LETTERS[variant.order.index(choice) if variant and variant.order else int(choice)]}. {html}"
    html = "  ".join(filter(None, [html or "<i>(no answer)</i>", _MARKS.get(correct)]))
    return f"<td style='{_CELL};{_TEXT}' title=\"{escape(render(template, question, variant))}\">{html}</td>"


def _cell(html: str) -> str:
    return f"<td style='{_CELL}'>{html}</td>"


def _table(head: list[tuple[str, str, str]], rows: list[list[str]]) -> str:
    """Each heading is a width, a title, and any HTML to go under it."""
    headings = [
        f"<th style='{_CELL};font-weight:400;width:{width}'><small>{escape(title)}</small>"
        f"<div style='{_TEXT};font-weight:500'>{below}</div></th>"
        for width, title, below in head
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in (headings, *rows))
    return f"<table style='width:100%;table-layout:fixed;border-collapse:collapse'>{body}</table>"
