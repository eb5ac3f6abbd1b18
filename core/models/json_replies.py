"""Finding the JSON that a reply holds: bare, in a code fence, or among prose."""

import json
import re
from typing import Any, NamedTuple

_DEEPEST = 100
_OPENING = re.compile(r"""\{\s*+(?:["'}]|\w++\s*+:)|(?<![\w\])])\[\s*+(?:[\[\]{"\d-]|true|false|null)""")
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_OBJECT_PART = re.compile(rf"{_STRING}|[\[\]{{}}]|```", re.DOTALL)
_ARRAY_PART = re.compile(rf"{_STRING}|[\[\]{{}}]|true|false|null|[^\s\d,.eE+-]", re.DOTALL)
_MARK = re.compile(r"\[\d+\]|\[\[[^\[\],]*\]\]")
_LINE_END = re.compile(r"[^\S\n]*+(?:\n|```|\Z)")


class FoundJson(NamedTuple):
    value: dict[str, Any] | list[Any]
    start: int
    end: int


def json_in(text: str) -> FoundJson | None:
    """The last top-level object or array. A part of one that is broken or cut off does not count."""
    last, position = None, 0
    while opening := _OPENING.search(text, position):
        start = opening.start()
        position, is_whole = _extent(text, start)
        if is_whole and not _is_notation(text, start, position):
            try:
                # Models often leave a line break in a string, which `strict` would refuse.
                last = FoundJson(json.loads(text[start:position], strict=False), start, position)
            except ValueError:
                continue
    return last


def _extent(text: str, start: int) -> tuple[int, bool]:
    """Where a bracket's contents end, and whether it closed without nesting too deep.

    Until it holds an object, a square bracket may be prose, and so ends at the first thing that is not JSON.
    """
    depth, deepest, position, parts = 0, 0, start, _ARRAY_PART
    while part := parts.search(text, position):
        position = part.end()
        if part[0] in ("[", "{"):
            depth += 1
            deepest = max(deepest, depth)
            parts = _OBJECT_PART if part[0] == "{" else parts
        elif part[0] in ("]", "}"):
            depth -= 1
            if depth == 0:
                return position, deepest <= _DEEPEST
        elif part[0][0] != '"' and part[0] not in ("true", "false", "null"):
            return position, False
    return len(text), False


def _is_notation(text: str, start: int, end: int) -> bool:
    """Citations, intervals and tick boxes parse as JSON too, so what holds no string must stand on its own lines."""
    if '"' in text[start:end]:
        return False
    before = text[max(start - 40, 0) : start]
    if before.rstrip().lower().endswith("```json"):
        return False
    opens_line = not before.rpartition("\n")[2].strip(" \t`")
    return bool(_MARK.fullmatch(text, start, end)) or not (opens_line and _LINE_END.match(text, end))
