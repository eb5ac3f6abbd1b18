"""Short labels for long names, which still tell them apart."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from ..errors import shorten

_CUT = "…"
_SEPARATORS = " /_,:+-"
# A word with what separates it from the next. A very long one is taken in parts, so that it too can be cut.
_PIECE = re.compile(f"[^{_SEPARATORS}]{{1,12}}[{_SEPARATORS}]{{0,3}}|.")
_MOST_PIECES = 60


def short_labels(names: Iterable[str], limit: int) -> dict[str, str]:
    """A label of at most `limit` characters for each name, and a different one for each.

    A long name loses its owner, then the end and the start that it shares with most others, then its own end. It never
    loses a piece without which the label could stand for another of the names.
    """
    return dict(_labels(tuple(sorted(set(names))), limit))


@lru_cache(maxsize=16)
def _labels(names: tuple[str, ...], limit: int) -> dict[str, str]:
    lines = {name: " ".join(name.split()) for name in names}
    pieces = {line: _pieces(line) for line in lines.values()}
    starts = Counter(own[:end] for own in pieces.values() for end in range(1, len(own) + 1))
    ends = Counter(own[start:] for own in pieces.values() for start in range(len(own)))
    labels = {}
    for name, line in lines.items():
        rivals = [other for other in pieces if other != line]
        fits = len(line) <= limit
        labels[name] = line if fits else _cut(pieces[line], _cut_order(pieces[line], starts, ends), rivals, limit)
    return _numbered(labels, limit)


def _pieces(line: str) -> tuple[str, ...]:
    pieces = _PIECE.findall(line)
    return (*pieces[:_MOST_PIECES], "".join(pieces[_MOST_PIECES:])) if pieces[_MOST_PIECES:] else tuple(pieces)


def _cut_order(
    pieces: tuple[str, ...], starts: Counter[tuple[str, ...]], ends: Counter[tuple[str, ...]]
) -> list[list[int]]:
    """The places of the pieces that go together, in the order in which they go."""
    owner = re.match(r"[^\s/]+/(?=\S)", "".join(pieces))
    owned = next(at + 1 for at, piece in enumerate(pieces) if "/" in piece) if owner else 0

    def priority(at: int) -> tuple[bool, int, int]:
        as_start, as_end = starts[pieces[: at + 1]], ends[pieces[at:]]
        return at < owned, -max(as_start, as_end), at if as_start > as_end else -at

    return [list(range(owned)), *([at] for at in sorted(range(len(pieces)), key=priority))]


def _cut(pieces: Sequence[str], order: list[list[int]], rivals: list[str], limit: int) -> str:
    kept = set(range(len(pieces)))
    for places in order:
        fewer = kept.difference(places)
        parts = _parts(pieces, fewer)
        if fewer and not any(_could_be(parts, rival) for rival in rivals):
            kept = fewer
            if len(_CUT.join(parts)) <= limit:
                break
    return _CUT.join(_parts(pieces, kept))


def _parts(pieces: Sequence[str], kept: set[int]) -> list[str]:
    """The texts between the cuts. The first or the last is empty where that end is cut."""
    parts = [""]
    for is_kept, places in groupby(range(len(pieces)), kept.__contains__):
        if is_kept:
            parts[-1] = "".join(pieces[at] for at in places)
        else:
            parts[-1:] = [parts[-1].rstrip(_SEPARATORS), ""]
    return parts


def _could_be(parts: list[str], name: str) -> bool:
    """Whether the name reads as these parts, with anything at all in the cuts."""
    if len(parts) == 1:
        return parts[0] == name
    if not name.startswith(parts[0]) or not name.endswith(parts[-1]):
        return False
    at, end = len(parts[0]), len(name) - len(parts[-1])
    for part in parts[1:-1]:
        if (at := name.find(part, at, end)) < 0:
            return False
        at += len(part)
    return at <= end


def _numbered(labels: dict[str, str], limit: int) -> dict[str, str]:
    """As a last resort a label is cut at its end, and those that are then alike are numbered."""
    labels = {name: shorten(label, limit) for name, label in labels.items()}
    uses, taken = Counter(labels.values()), set(labels.values())
    for name, label in labels.items():
        number = 0
        while uses[label] > 1 and labels[name] in taken:
            number += 1
            labels[name] = f"{shorten(label, limit - len(str(number)) - 3)} ({number})"
        taken.add(labels[name])
    return labels
