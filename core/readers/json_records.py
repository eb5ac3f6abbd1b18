"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ..errors import InputError, shorten
from ..limits import MOST_CELLS, MOST_COLUMNS, MOST_NESTING, MOST_ROWS, SPLIT, check_limit
from .decode import decode
from .grid import Cell, Grid, Hints

# Numbers keep their spelling: an answer of 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_GAP = re.compile(r"\s*")
_HALF_PAIR = re.compile("[\ud800-\udfff]")


def read_json(name: str, data: bytes, hints: Hints) -> Grid:
    """A list of records or texts, an object that holds one, or one record after another. Either ending may hold any."""
    text, encoding, warnings = decode(name, data, hints.encoding)
    check_limit(name, sum(map(text.count, ",{{[[")), MOST_CELLS, "values", SPLIT)
    try:
        values = list(islice(_values(text), MOST_ROWS + 1))
        if len(values) == 1:
            items = _items(values[0][1])
            check_limit(name, len(items), MOST_ROWS, "records", SPLIT)
            grid = grid_of(name, list(enumerate(items, 1)), f"JSON, {encoding}", "item")
        else:
            grid = grid_of(name, values, f"JSON Lines, {encoding}", "line")
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}, at character {error.colno}). "
            "Mend that line, or export the file again."
        ) from None
    except RecursionError:
        raise InputError(
            f"{name}: the JSON is nested too deeply (the limit is {MOST_NESTING} levels). Use a flat list of records."
        ) from None
    return replace(grid, warnings=warnings)


def grid_of(name: str, items: Sequence[tuple[int, Any]], description: str, row_word: str) -> Grid:
    """Numbered records as a grid. A nested field becomes a column such as `question.stem`."""
    check_limit(name, len(items), MOST_ROWS, "records", SPLIT)
    records = [(number, _record(f"{name}, {row_word} {number}", item)) for number, item in items]
    columns = list(dict.fromkeys(key for _, record in records for key in record))
    check_limit(name, len(columns), MOST_COLUMNS, "fields", SPLIT)
    check_limit(name, len(columns) * len(records), MOST_CELLS, "cells", SPLIT)
    rows = [(number, [record.get(key, "") for key in columns]) for number, record in records]
    return Grid(rows, description, columns, row_word)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    line, previous, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", previous, start)
        value, end = _DECODER.raw_decode(text, start)
        previous = start
        yield line, value


def _items(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [value] if _is_chat(value) else value
    # A file of one line may be one question, whose list of options is no table.
    if isinstance(value, dict) and not isinstance(value.get("question"), str | dict):
        lists = [member for member in value.values() if isinstance(member, list) and member]
        if "turns" in value or any(map(_is_chat, lists)):
            return [value]
        if tables := [items for items in lists if all(isinstance(item, dict) for item in items)]:
            return max(tables, key=len)
        if isinstance(questions := value.get("questions"), list):
            return questions
        if len(lists) == len(value) and len({len(items) for items in lists}) == 1:  # one list for each column
            return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return [value]


def _is_chat(value: Any) -> bool:
    """A list of messages is one conversation, and no table."""
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(member, dict) and set(member) in ({"role", "content"}, {"from", "value"}) for member in value)


def _record(place: str, item: Any) -> dict[str, Cell]:
    if isinstance(item, str):
        item = {"question": item}
    if _is_chat(item):
        item = {"messages": item}
    if not isinstance(item, dict):
        raise InputError(f'{place}: {shorten(_text(item))} is not a question. Write it as {{"question": "…"}}.')
    return dict(_flatten(place, item, []))


def _flatten(place: str, record: dict[str, Any], above: list[str]) -> Iterator[tuple[str, Cell]]:
    check_limit(place, len(above), MOST_NESTING, "levels of nesting", "Use a flat list of records.")
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(place, value, [*above, key])
        elif isinstance(value, list) and value and all(isinstance(member, dict) for member in value):
            fields = dict.fromkeys(field for member in value for field in member)
            check_limit(place, len(fields), MOST_COLUMNS, "fields", SPLIT)
            by_field = {field: [member.get(field) for member in value] for field in fields}
            yield from _flatten(place, by_field, [*above, key])
        else:
            cell = [_text(member) for member in value] if isinstance(value, list) else _text(value)
            yield _text(".".join([*above, key])), cell


def _text(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return _HALF_PAIR.sub("\ufffd", text)
