"""A list of options written into one cell: as JSON, as Python or NumPy prints it, or with a separator."""

import ast
import json
import re
import warnings
from collections.abc import Sequence

from ..records import LETTERS
from .grid import Cell

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""", re.DOTALL)
_ITEMS = re.compile(rf"\[((?:\s*+(?:{_QUOTED.pattern})\s*+,?)*+)\s*\]", re.DOTALL)
_WRITTEN_LIST = re.compile(r"""(?:array\()?\[\s*['"].*['"],?\s*\](?:, dtype=\S+\))?\Z|\{.*['"]text['"]:""", re.DOTALL)
_TEXT_FIELD = re.compile(r"""['"]text['"]: *(?:array\()?""")
# Without a space after it, a full stop may be that of "A.D.", and a colon that of the ratio "a:b".
_LABEL = r"(?i)(?:[(（\[]?{0} ?[)）\]．、：]\s*|\(?{0}[.:]\s+|(?-i:{0})\.(?![A-Z]\.))(?=\S)"
_SEPARATORS = {"\n": r"\n+", "|": r"\|+", ";": ";", ",": r",(?!\d{3}\b)"}


def split_lists(cells: Sequence[Cell]) -> list[list[str]]:
    """Each cell's items. One separator holds for the whole column, so an option may contain any of the others."""
    read = [cell if isinstance(cell, list) else _bracketed(cell) or _labelled(cell) for cell in cells]
    plain = [str(cell) for cell, items in zip(cells, read, strict=True) if cell and not items]
    separator = max(_SEPARATORS, key=lambda mark: min(sum(mark in cell for cell in plain), len(plain) * 0.8))
    return [
        [item.strip() for item in items or re.split(_SEPARATORS[separator], str(cell))] if cell else []
        for cell, items in zip(cells, read, strict=True)
    ]


def written_lists(cells: list[Cell]) -> list[Cell]:
    """A column of lists of quoted texts, as a data frame saves them, is read as lists. Any other is left as it is."""
    read: list[Cell] = []
    for cell in cells:
        if isinstance(cell, list) or not cell:
            read.append(cell)
        elif cell == "[]":
            read.append([])
        elif _WRITTEN_LIST.match(cell) and (items := _bracketed(cell)) is not None:
            read.append([item.strip() for item in items])
        else:
            return cells
    return read


def flat_texts(cell: Cell) -> list[str]:
    """The texts in a list, and in any lists within it."""
    if isinstance(cell, str):
        return [cell] if cell else []
    inner = [(_bracketed(item) if item.startswith(('["', "[[")) else None) or item for item in cell]
    return [text for item in inner for text in flat_texts(item)]


def without_labels(options: list[str]) -> list[str]:
    """ "A. Mars", "(B)Venus" → "Mars", "Venus", if every option starts with its own letter."""
    labels = [re.match(_LABEL.format(letter), option) for letter, option in zip(LETTERS, options, strict=False)]
    if len(labels) != len(options) or not all(labels):
        return options
    return [option[label.end() :] for option, label in zip(options, labels, strict=True) if label]


def _bracketed(cell: str) -> list[str] | None:
    start = cell.removeprefix("array(")
    if start.startswith("{"):
        if field := _TEXT_FIELD.search(start):
            return _quoted_items(start[field.end() :])
        texts = [_unquote(literal) for literal in _QUOTED.findall(start)]
        return texts[1::2] if "".join(texts[::2]).upper() == LETTERS[: len(texts) // 2] else None
    if not start.startswith("[") or "]" not in start:
        return None
    try:
        # Numbers keep their spelling: an option of 1.10 is not 1.1.
        items = json.loads(start, parse_float=str, parse_int=str, parse_constant=str)
        return [item if isinstance(item, str) else json.dumps(item) for item in items]
    except (ValueError, RecursionError):
        inside = start[1:-1]
    if not start.endswith("]") or re.search(r"""[\[\]]|(?:^|,) *['"]""", inside):
        return _quoted_items(start)
    return inside.split("," if "," in inside else None)


def _quoted_items(text: str) -> list[str] | None:
    """Read one by one, since Python itself would join NumPy's items, which have no commas, into one."""
    found = _ITEMS.match(text)
    return [_unquote(literal) for literal in _QUOTED.findall(found[1])] if found else None


def _unquote(literal: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # An unknown escape, as in LaTeX, is kept as it is.
            return str(ast.literal_eval(literal)).encode(errors="replace").decode()
    except (SyntaxError, ValueError):
        return literal[1:-1]


def _labelled(cell: str) -> list[str] | None:
    """ "A) Mars B) Venus", with or without a separator before each letter."""
    first = re.match(r"(\(?)([Aa])( ?\)|[.:](?=\s))", cell)
    if not first:
        return None
    items, rest = [], cell[first.end() :]
    gap = r"\s" if rest[:1].isspace() else ""
    for letter in LETTERS[1:] if first[2] == "A" else LETTERS[1:].lower():
        label = re.search(rf"[,;|\s]{re.escape(first[1] + letter + first[3])}{gap}", rest)
        if not label:
            break
        items.append(rest[: label.start()].rstrip(" ,;|\n"))
        rest = rest[label.end() :]
    return [*items, rest] if items else None
