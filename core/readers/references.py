"""The answers in a column of references: one, a list, the end of a worked solution, or promptfoo's assertions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import regex

from ..errors import shorten
from ..prose import counted
from .columns import holds_several, plain
from .grid import Cell, Row
from .lists import split_lists, written_lists
from .table import Table

_GSM8K_ANSWER = re.compile(r"(?:\A|\n)#### *([^\n]+)\Z")
_BOXED = regex.compile(r"\\(?:boxed|fbox) *(?:(\{(?:[^{}\\]++|\\.|(?1))*+\})|(?<= )([^$\s]+))", regex.DOTALL)
_ASSERTION = re.compile(r"([a-z][a-z0-9-]*)(?:\([\d.]+\))?:(.*)|((?:is|not|contains)-[a-z-]+)", re.DOTALL)
# The assertions whose value is a right answer, and those that list several, any of which will do.
_GIVE_ONE = ("equals", "contains", "icontains", "starts-with", "similar", "factuality", "model-graded-factuality")
_GIVE_ANY = ("contains-any", "icontains-any")


class References(NamedTuple):
    """A row's answers. A list may have one for each turn of a conversation, so lists are kept apart from the rest."""

    lists: list[list[str]]
    lone: list[str]

    def of_turn(self, turn: int | None) -> list[str]:
        """All of them if there is only one turn."""
        listed = [
            answer for answers in self.lists for answer in (answers if turn is None else answers[turn : turn + 1])
        ]
        return [*self.lone, *filter(None, listed)]


def read_references(table: Table, columns: Sequence[str]) -> tuple[list[References], list[str]]:
    """Those of each row, and the warnings."""
    asserting = [column for column in columns if _holds_assertions(table, column)]
    read = {name: written_lists([row[name] for _, row in table.rows]) for name in columns if name not in asserting}
    found, unmarkable = [], []
    for position, (number, row) in enumerate(table.rows):
        own = References([], [])
        for name, cells in read.items():
            if isinstance(cell := cells[position], list):
                own.lists.append(list(map(final_answer, cell)))
            else:
                answers = cell.split(";") if holds_several(name) else [cell]
                own.lone.extend(final_answer(answer.strip()) for answer in answers if answer.strip())
        if assertions := [assertion for column in asserting for assertion in _assertions(row, column)]:
            answers, left_out = _asserted(assertions)
            own.lone.extend(answers)
            unmarkable += [(number, kind) for kind in left_out[:1]]
        found.append(own)
    warnings = [
        f'{table.name}: "{name}" is read as lists, of which any one item is a right answer.'
        for name, cells in read.items()
        if not holds_several(name) and any(map(_was_split, cells, (row[name] for _, row in table.rows)))
    ]
    return found, warnings + ([_about_assertions(table, unmarkable)] if unmarkable else [])


def final_answer(text: str) -> str:
    """Of a worked solution, what follows GSM8K's "####", or what is in MATH's last box. Any other text is kept."""
    if found := _GSM8K_ANSWER.search(text):
        return found[1].strip()
    boxes = _BOXED.findall(text) if "box" in text else []
    return (boxes[-1][0][1:-1].strip() or boxes[-1][1] or text) if boxes else text


def _was_split(read: Cell, written: Cell) -> bool:
    return isinstance(written, str) and isinstance(read, list) and len(read) > 1


def _holds_assertions(table: Table, column: str) -> bool:
    """A spreadsheet's user may have tidied the name `__expected`."""
    if not re.fullmatch(r"expected\d*", plain(column)):
        return column == "assert.value"
    kinds = (found[1] for _, row in table.rows if (found := _ASSERTION.fullmatch(str(row[column]))))
    return column.startswith("__") or any(kind in (*_GIVE_ONE, *_GIVE_ANY) for kind in kinds)


def _assertions(row: Row, column: str) -> list[tuple[str, str]]:
    """Each one's kind and value. A text without a kind must be equalled."""
    cell = row[column]
    if isinstance(cell, list):
        return list(zip(row.get("assert.type", []), cell, strict=False))
    if found := _ASSERTION.fullmatch(cell):
        return [(found[1] or found[3], (found[2] or "").strip())]
    return [("equals", cell)] if cell else []


def _asserted(assertions: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """The references, and the kinds left out. All of a row's assertions must hold, while one reference is enough,
    so two that each give an answer give none."""
    giving = [(kind, value) for kind, value in assertions if kind in (*_GIVE_ONE, *_GIVE_ANY)]
    if len(giving) != 1:
        return [], [" and ".join(kind for kind, _ in giving or assertions)]
    kind, value = giving[0]
    values = _listed(value) if kind in _GIVE_ANY else [value]
    return [own.strip() for own in values], [other for other, _ in assertions if other != kind]


def _listed(value: str) -> list[str]:
    return split_lists([value])[0] if value.startswith("[") else value.split(",")


def _about_assertions(table: Table, unmarkable: list[tuple[int, str]]) -> str:
    number, kind = unmarkable[0]
    return (
        f'{table.place(number)}: the assertion "{shorten(kind)}" gives no one answer to mark a reply by, and is left '
        f"out. That holds for {counted(len(unmarkable), 'row')}. Put the right answer in a column called answer."
    )
