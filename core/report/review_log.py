"""The review log as a table in HTML, with whole texts and their changes marked."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from ..analyses.wording import type_name
from ..spec import Guide
from .diff import highlighted
from .replies import html_table

_HEAD = [("12%", "When, in UTC"), ("9%", "Who"), ("10%", "Act"), ("11%", "Question"), ("auto", "Original")]
_HEAD += [("auto", "Variant"), ("13%", "Note")]


def log_html(rows: Iterable[Mapping[str, Any]], custom: Mapping[str, Guide] | None = None) -> str:
    cells = [_cells(row, custom or {}) for row in rows]
    return html_table([(width, title, "") for width, title in _HEAD], cells) if cells else ""


def _cells(row: Mapping[str, Any], custom: Mapping[str, Guide]) -> list[str]:
    original, text = highlighted(row["original"] or "", row["text"] or "")
    if row["new_text"]:
        text += f"\n<b>Became:</b> {highlighted(row['text'], row['new_text'])[1]}"
    if row["model"]:
        original += f"\n<b>Reply:</b> {escape(row['first'])}"
        text += f"\n<b>Reply:</b> {escape(row['second'])}"
    when = row["when"].removesuffix("+00:00").replace("T", " ")
    note = "\n".join(filter(None, [row["note"], row["carried_from"] and f"From run {row['carried_from']}."]))
    about = "\n".join(filter(None, [row["question"], row["type"] and type_name(row["type"], custom), row["model"]]))
    return [*map(escape, (when, row["who"], row["act"], about)), original, text, escape(note)]
