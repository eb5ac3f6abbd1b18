"""Marking the words in which two texts differ."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from html import escape

_PIECE = re.compile(r"\w+(?:['’]\w+)*|\s+|.", re.DOTALL)
_STRETCH = 600
# Translucent colours suit both themes, and the lines carry the meaning for those who cannot tell them apart.
_STYLES = {
    "del": "background:rgba(230,159,0,.28);text-decoration:underline dotted;border-radius:3px",
    "ins": "background:rgba(86,180,233,.32);text-decoration:underline;border-radius:3px",
}


def highlighted(before: str, after: str) -> tuple[str, str]:
    """Both texts as HTML, escaped, with what only the first has in <del> and what only the second has in <ins>."""
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    left, right = [], []
    for kind, i, j, k, m in _changes(old, new):
        left.append(_highlight("".join(old[i:j]), None if kind == "equal" else "del"))
        right.append(_highlight("".join(new[k:m]), None if kind == "equal" else "ins"))
    return "".join(left), "".join(right)


def _changes(old: list[str], new: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """A stretch at a time, since the time to match two texts grows with the square of their length."""
    i = k = 0
    while i < len(old) or k < len(new):
        matcher = SequenceMatcher(lambda piece: piece == " ", old[i : i + _STRETCH], new[k : k + _STRETCH], False)
        steps = matcher.get_opcodes()
        if max(len(old) - i, len(new) - k) > _STRETCH and steps[1:] and steps[-1][0] != "equal":
            steps.pop()  # It may only be the cut that differs.
        yield from ((kind, i + a, i + b, k + c, k + d) for kind, a, b, c, d in steps)
        i, k = i + steps[-1][2], k + steps[-1][4]


def _highlight(text: str, tag: str | None) -> str:
    return f'<{tag} style="{_STYLES[tag]}">{escape(text)}</{tag}>' if tag and text else escape(text)
