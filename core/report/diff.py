"""Marking the words in which two texts differ."""

import re
from difflib import SequenceMatcher
from html import escape

_PIECE = re.compile(r"\w+(?:['’]\w+)*|\s+|.", re.DOTALL)
# Translucent colours suit both themes, and the lines carry the meaning for those who cannot tell them apart.
_STYLES = {
    "del": "background:rgba(230,159,0,.28);text-decoration:underline dotted;border-radius:3px",
    "ins": "background:rgba(86,180,233,.32);text-decoration:underline;border-radius:3px",
}


def marked(before: str, after: str) -> tuple[str, str]:
    """Both texts as HTML, escaped, with what only the first has in <del> and what only the second has in <ins>."""
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    left, right = [], []
    for kind, i, j, k, m in SequenceMatcher(lambda piece: piece == " ", old, new, autojunk=False).get_opcodes():
        left.append(_mark("".join(old[i:j]), None if kind == "equal" else "del"))
        right.append(_mark("".join(new[k:m]), None if kind == "equal" else "ins"))
    return "".join(left), "".join(right)


def _mark(text: str, tag: str | None) -> str:
    return f'<{tag} style="{_STYLES[tag]}">{escape(text)}</{tag}>' if tag and text else escape(text)
