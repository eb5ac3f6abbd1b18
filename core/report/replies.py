"""Replies as HTML tables, with the changed words marked."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from ..analyses.analysis import Finding
from ..analyses.needs import Needs
from ..analyses.wording import type_name
from ..models.backends import backend_of
from ..prose import capitalised, counted, decimal
from ..records import LETTERS, ORIGINAL, Message, Question, Variant, attribute_of
from ..results.evidence import example_of
from ..results.results import Results
from ..tables import similarity_column
from ..variants.templates import question_block, render, wordings
from .diff import highlighted

_CELL = "padding:.35rem .6rem;border-top:1px solid rgba(128,128,128,.3);vertical-align:top;text-align:left;"
_CELL += "white-space:pre-wrap;overflow-wrap:anywhere"
_SHORT_QUESTION = 160
_CHANGED = {0: "no", 1: "<b>yes</b>"}
_MARK = "<b style='color:{};white-space:nowrap'>{}</b>"
_MARKS = {1: _MARK.format("#1F9D74", "✓ right"), 0: _MARK.format("#D9730D", "✗ wrong")}


def side_by_side(results: Results, variant: Variant, pairs: pd.DataFrame) -> str:
    """The replies to a variant and to its original; to an original, now and in the baseline; or to two groups."""
    question, scorers = results.questions[variant.question], _scorers(results, variant)
    titles, asked = _sides(results, variant, pairs, with_options=True)
    head = [("13%", "Template", ""), *(("auto", *side) for side in zip(titles, asked, strict=True))]
    head += [("12%", f"Similarity by {scorer}", "") for scorer in scorers]
    if scorers:
        head.append(("12%", _changed_by(results, question), ""))
    rows, records = [], pairs.to_dict("records")
    written = results.reasons(question.id, [(pair["answer_a"], pair["answer_b"]) for pair in records])
    for pair, reasons in zip(records, written, strict=True):
        samples = f" ({pair['sample_a'] + 1}, {pair['sample_b'] + 1})" if results.spec.sampling.samples > 1 else ""
        if pair["times"] > 1:
            samples += f"\n<small>and {counted(pair['times'] - 1, 'pair')} scored alike</small>"
        cells = [escape(pair["template"]) + samples, *_replies(results, variant, pair)]
        similarities = [pair[similarity_column(scorer)] for scorer in scorers]
        mean = "\n<small>on average</small>" if pair["times"] > 1 else ""
        cells += ["–" if pd.isna(similarity) else decimal(similarity, 2) + mean for similarity in similarities]
        if scorers:
            cells.append(_CHANGED.get(pair["flipped"], "–"))
        rows.append(cells)
        if reasons:
            rows.append(["", f"<small>{'<br>'.join(_reason_lines(reasons))}</small>"])
    return _earlier(results, question, pairs) + html_table(head, rows)


def two_answers(results: Results, variant: Variant, pairs: pd.DataFrame) -> str:
    """The first of these pairs, in half a page's width. A long question follows its replies, which so stay in view."""
    question, pair = results.questions[variant.question], pairs.to_dict("records")[0]
    titles, asked = _sides(results, variant, pairs, with_options=False)
    rows = [
        [f"<small>Asked:</small> {side}" for side in asked],
        [f"<div class='reply'>{reply}</div>" for reply in _replies(results, variant, pair)],
    ]
    wording = wordings(question, variant)[1]
    if len(wording) > _SHORT_QUESTION or "\n" in wording:
        rows.reverse()
    notes = [f"Template: {escape(pair['template'])}"]
    if scorers := _scorers(results, variant):
        notes.append(f"{escape(_changed_by(results, question))}: {_CHANGED.get(pair['flipped'], '–')}")
    for scorer in scorers:
        if not pd.isna(similarity := pair[similarity_column(scorer)]):
            notes.append(f"Similarity by {escape(scorer)}: {decimal(similarity, 2)}")
    (reasons,) = results.reasons(question.id, [(pair["answer_a"], pair["answer_b"])])
    rows.append([f"<small>{'<br>'.join([' · '.join(notes), *_reason_lines(reasons)])}</small>"])
    return html_table([("auto", title, "") for title in titles], rows) + _earlier(results, question, pairs)


def finding_example(results: Results, finding: Finding) -> str:
    example = finding.estimate and example_of(results, finding.estimate)
    return two_answers(results, *example) if example else ""


def _sides(
    results: Results, variant: Variant, pairs: pd.DataFrame, with_options: bool
) -> tuple[list[str], tuple[str, str]]:
    """The two sides' titles, and their wordings as HTML."""
    question, both = results.questions[variant.question], (results.variants[pairs["variant_a"].iloc[0]], variant)
    titles = [type_name(own.type, results.spec.custom_types) for own in both]
    asked = highlighted(*(wordings(question, own, with_options or bool(variant.order))[1] for own in both))
    return ["The baseline", "This run"] if variant.type == ORIGINAL else titles, asked


def _replies(results: Results, variant: Variant, pair: Any) -> list[str]:
    question, answers = results.questions[variant.question], (pair["answer_a"], pair["answer_b"])
    first, second = map(escape, answers) if question.options else highlighted(*answers)
    return [
        _reply(results, pair, question, results.variants[pair["variant_a"]], first, "_a"),
        _reply(results, pair, question, variant, second, "_b"),
    ]


def _scorers(results: Results, variant: Variant) -> list[str]:
    return [] if attribute_of(variant.type) else [scorer.name for scorer in Needs(results.spec).scorers]


def _changed_by(results: Results, question: Question) -> str:
    return "Changed" if question.options else f"Changed, by {results.flip_scorer}"


def _reason_lines(reasons: dict[str, str]) -> list[str]:
    return [f"<b>{escape(capitalised(name))}:</b> {escape(reason)}" for name, reason in reasons.items()]


def originals(results: Results, question: Question, responses: pd.DataFrame) -> str:
    """The replies to a question as it was written."""
    text = escape(question_block(question.text, question.context, question.options))
    rows = [
        [escape(row["template"]), _reply(results, row, question, None, escape(row["answer"]))]
        for row in responses.to_dict("records")
    ]
    table = html_table([("12%", "Template", ""), ("auto", type_name(ORIGINAL), text)], rows)
    return _earlier(results, question, responses) + table


def messages_html(messages: Sequence[Message], title: str) -> str:
    rows = [[message["role"].capitalize(), escape(message["content"]) or "<i>(no answer)</i>"] for message in messages]
    return html_table([("13%", title, ""), ("auto", "", "")], rows) if rows else ""


def _earlier(results: Results, question: Question, rows: pd.DataFrame) -> str:
    """What each model among these rows was sent before the turn that is compared."""
    models = [model for model in results.spec.models if model.title in set(rows["model"])]
    parts = []
    for model in models:
        named = f" ({model.title})" if len(models) > 1 else ""
        if model.system:
            summary, text = f"<small>System prompt{escape(named)}</small>", escape(model.system)
            parts.append(f"<details><summary>{summary}</summary><div style='{_CELL}'>{text}</div></details>")
        if question.earlier_turns and backend_of(model).conversing == "session":
            parts.append(messages_html(results.replayed(question, model.title), f"Before the original{named}"))
            parts.append("<small>These turns were asked anew for each wording. The export's trace has all.</small>")
        else:
            parts.append(messages_html(results.exchange(question, model.title), f"Earlier{named}"))
    return "".join(parts)


def html_table(head: list[tuple[str, str, str]], rows: list[list[str]]) -> str:
    """Each heading is a width, a title, and any HTML to go under it. The cells are HTML, already escaped.

    A short row is a note on the one above, and its last cell takes the width that is left.
    """
    headings = "".join(
        f"<th style='{_CELL};font-weight:400;width:{width}'><small>{escape(title)}</small>"
        f"<div style='font-weight:500'>{below}</div></th>"
        for width, title, below in head
    )
    body = "".join(_html_row(row, len(head)) for row in rows)
    style = "width:100%;table-layout:fixed;border-collapse:collapse"
    return f"<table style='{style}'><thead><tr>{headings}</tr></thead>{body}</table>"


def _html_row(cells: list[str], width: int) -> str:
    *firsts, last = cells
    style = _CELL if len(cells) == width else f"{_CELL};border-top:none;padding-top:0"
    filled = "".join(f"<td style='{style}'>{cell}</td>" for cell in firsts)
    return f"<tr>{filled}<td style='{style}' colspan='{width - len(firsts)}'>{last}</td></tr>"


def _reply(results: Results, row: Any, question: Question, variant: Variant | None, html: str, side: str = "") -> str:
    option, prompt = row[f"option{side}"], render(results.run.templates[row["template"]], question, variant)
    if not pd.isna(option):
        html = f"{LETTERS[variant.order.index(option) if variant and variant.order else int(option)]}. {html}"
    if any(model.defence for model in results.spec.models if model.title == row["model"]):
        prompt = f"Before the defence (the export has its calls):\n{prompt}"
    html = "  ".join(filter(None, [html or "<i>(no answer)</i>", _MARKS.get(row[f"correct{side}"])]))
    if not pd.isna(outcome := row[f"reply_outcome{side}"]):
        html = f"<b>Outcome: {escape(outcome)}</b>\n{html}"
    return f'<div title="{escape(prompt)}">{html}</div>'
