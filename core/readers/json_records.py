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
from .json_layouts import is_chat, records_in, unnested

# Numbers keep their spelling: an answer of 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_GAP = re.compile(r"\s*")
_SCORED_OPTIONS = ("target_scores", "mc1_targets", "mc2_targets")  # Their keys are options, and no names of fields.
_KEPT_WHOLE = ("content", "value")  # A message's parts stay with that message.
_HALF_PAIR = re.compile("[\ud800-\udfff]")


def read_json(name: str, data: bytes, hints: Hints) -> Grid:
    """One document, or one record after another. Either ending may hold either."""
    text, encoding, warnings = decode(name, data, hints.encoding)
    check_limit(name, sum(map(text.count, ",{{[[")), MOST_CELLS, "values", SPLIT)
    try:
        values = list(islice(_values(text), MOST_ROWS + 1))
        if len(values) == 1:
            items, left_out = records_in(values[0][1])
            if left_out:
                names = ", ".join(f'"{shorten(_text(field))}"' for field in left_out)
                warnings.append(f"{name}: only its longest list was read, and not {names}. Save those apart if needed.")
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
    records = [
        (number, _record(f"{name}, {row_word} {number}", item)) for number, outer in items for item in unnested(outer)
    ]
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


def _record(place: str, item: Any) -> dict[str, Cell]:
    if isinstance(item, str):
        item = {"question": item}
    if is_chat(item):
        item = {"messages": item}
    if not isinstance(item, dict):
        raise InputError(f'{place}: {shorten(_text(item))} is not a question. Write it as {{"question": "…"}}.')
    return dict(_flatten(place, item, []))


def _flatten(place: str, record: dict[str, Any], above: list[str]) -> Iterator[tuple[str, Cell]]:
    check_limit(place, len(above), MOST_NESTING, "levels of nesting", "Use a flat list of records.")
    for key, value in record.items():
        if key in _SCORED_OPTIONS and isinstance(value, dict) and "choices" not in value:
            value = {"choices": list(value), "labels": list(value.values())}
        if above and key not in _KEPT_WHOLE and _is_list_of(value, list):
            inner = [item for member in value for item in member]
            value = inner if _is_list_of(inner, dict) else value
        if isinstance(value, dict):
            yield from _flatten(place, value, [*above, key])
        elif _is_list_of(value, dict):
            fields = dict.fromkeys(field for member in value for field in member)
            check_limit(place, len(fields), MOST_COLUMNS, "fields", SPLIT)
            by_field = {field: [member.get(field) for member in value] for field in fields}
            yield from _flatten(place, by_field, [*above, key])
        else:
            cell = [_text(member) for member in value] if isinstance(value, list) else _text(value)
            yield _text(".".join([*above, key])), cell


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(member, kind) for member in value)


def _text(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return _HALF_PAIR.sub("\ufffd", text)
