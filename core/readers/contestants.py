"""Files about the models being ranked: answers that they have already given, and a reference ranking."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from ..errors import InputError, shorten
from ..records import ORIGINAL
from .fields import find_fields
from .grid import Cell
from .table import Table

_MODEL = ("model", "model_id", "model_name", "system", "name")
ANSWERS = {
    "question": ("question_id", "qid", "question", "prompt", "id"),
    "prompt": ("question", "prompt"),
    "model": _MODEL,
    "answer": ("answer", "response", "reply", "output", "choices.turns", "turns", "text"),
    "turn": ("turn",),
    "category": ("category", "subset", "topic"),
}
REFERENCE = {
    "model": _MODEL,
    "score": ("elo", "arena_elo", "arena_elo_rating", "elo_rating", "arena_score", "score", "rating", "strength"),
    "rank": ("rank", "place", "position", "ranking"),
}


class GivenAnswer(NamedTuple):
    """`question` is an id or a text, and `prompt` the text where the file has it. Turns count from 0."""

    place: str
    question: str
    model: str
    turn: int
    text: str
    category: str
    prompt: str


def read_answers(table: Table) -> Iterator[GivenAnswer]:
    """FastChat's `model_answer` files, or a table. Without a model column, the model is the file's name."""
    columns = find_fields(table, ANSWERS, ("prompt", "model", "turn", "category"))
    rows = table.rows
    # Of an exported run, the first answers to the questions as written are taken.
    if {"variant", "type", "template", "sample"} <= set(table.columns):
        first = (ORIGINAL, rows[0][1]["template"], "0")
        rows = [(number, row) for number, row in rows if (row["type"], row["template"], row["sample"]) == first]
        columns["prompt"] = "prompt"
    for number, row in rows:
        place, cell = table.place(number), row[columns["answer"]]
        fields = {field: "".join(row[column]) for field, column in columns.items() if field != "answer"}
        if empty := [field for field in ("question", "model") if fields.get(field) == ""]:
            raise InputError(f'{place}: "{columns[empty[0]]}" is empty. Fill it in, or remove the row.')
        if not re.fullmatch(r"[1-9][0-9]?", turn := fields.get("turn") or "1"):
            raise InputError(f'{place}: the turn "{shorten(turn)}" is not allowed. Number the turns from 1.')
        model = fields.get("model", PurePath(table.name).stem)
        category, prompt = fields.get("category", ""), fields.get("prompt", "")
        for at, text in enumerate(_turns(cell, columns["answer"]), int(turn) - 1):
            yield GivenAnswer(place, fields["question"], model, at, text, category, prompt)


def read_reference(table: Table) -> dict[str, float]:
    """Each model's standing, the higher the better: by its score, its rank, or else its place in the list."""
    columns = find_fields(table, REFERENCE, REFERENCE)
    if "model" not in columns and len(table.columns) > 1 and (table.has_header or len(table.columns) > 2):
        raise InputError(f'{table.name}: there is no column "model". A reference needs it, with "score" or "rank".')
    by = columns.get("score") or columns.get("rank")
    if by is None and len(table.columns) > 1:
        raise InputError(
            f"{table.name}: none of {shorten(', '.join(table.columns))} says which model is better. Name a column "
            '"score" (higher is better) or "rank" (1 is best), or list the models alone, the best first.'
        )
    rows = [(number, row[columns.get("model", table.columns[0])], row[by] if by else "") for number, row in table.rows]
    if "rank_low" in table.columns:  # An exported leaderboard: its first ranking, and the models that it places.
        first = table.rows[0][1].get("ranking")
        rows = [own for own, (_, row) in zip(rows, table.rows, strict=True) if own[2] and row.get("ranking") == first]
    if "model" not in columns and table.has_header and table.columns != ["question"]:  # It is the best model's name.
        rows.insert(0, (1, table.columns[0], ""))
    if rows[1:] and str(rows[-1][1]).lower() in ("total", "sum", "average", "mean"):
        rows.pop()
    mark = _decimal_mark(table.name, [str(cell) for _, _, cell in rows])
    standings: dict[str, float] = {}
    for number, name, cell in rows:
        place = table.place(number)
        if not name or str(name) in standings:
            raise InputError(f'{place}: the model "{shorten(name)}" is blank or repeated. List each once.')
        value = _number(place, cell, mark) if by else len(standings)
        standings[str(name)] = value if "score" in columns else -value
    return standings


def _turns(cell: Cell, column: str) -> list[str]:
    if isinstance(cell, list) and column == "choices.turns" and cell:  # Of several samples, the first is taken.
        return [str(turn).strip() for turn in json.loads(cell[0])] if cell[0].startswith("[") else cell[:1]
    return (cell or [""]) if isinstance(cell, list) else [cell]


def _decimal_mark(name: str, cells: list[str]) -> str:
    """Settled over the whole column, since "1,810" alone may be either."""
    texts = [_bare(cell) for cell in cells]
    for mark in ",.":
        as_thousands = rf"-?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:[^\d{mark}]\d+)?"
        if any(mark in text and not re.fullmatch(as_thousands, text) for text in texts):
            return mark
    if (pointed := [text for text in texts if "." in text]) and any(re.fullmatch(r"\d{3}", text) for text in texts):
        raise InputError(
            f'{name}: "{pointed[0]}" may hold a decimal point or a thousands mark. Write the scores without '
            "thousands marks."
        )
    return "."


def _bare(cell: str) -> str:
    return re.sub(r"[\s'’%]", "", unicodedata.normalize("NFKC", cell).replace("−", "-"))


def _number(place: str, cell: Cell, mark: str) -> float:
    try:
        value = float(re.sub(rf"\{'.' if mark == ',' else ','}(?=\d{{3}}\b)", "", _bare(str(cell))).replace(mark, "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f'{place}: "{shorten(cell)}" is not a number. Give each model a score or a rank.')
    return value
