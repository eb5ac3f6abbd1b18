"""The `option_order` type. Options are never reworded, so one that points at others holds them in place."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from ...records import LETTERS

_TRIES = 200
_BY_SIDE = re.compile(r"\b(?:above|below|preceding|previous|foregoing|following|aforementioned)\b", re.IGNORECASE)
_COLLECTIVE = re.compile(r"\b(?:all|none|both|neither|either|any|one|some|each|two|three)\b", re.IGNORECASE)
_WHOLE_SIDE = re.compile(r"\b(?:all|none|both|neither|either|any|each)\b", re.IGNORECASE)
_BY_RANK = re.compile(
    r"(?i)\b(?:first|second|third|fourth|last|previous|next|preceding) (?:two |three )?(?:option|choice|answer)s?\b"
    r"|\bthe (?:former|latter)\b|\bthe (?:first|last) (?:two|three)\W*$|\b(?:same as|as|see) above\b"
)
_LINKS = {"and", "or", "nor", "both", "either", "neither", "only", "all", "of", "the", "are", "is", "correct", "true"}
_NAMES = {"option", "options", "choice", "choices", "answer", "answers"}
_LABEL = r"(?:[A-Za-z]|\d{1,2})"
_MENTION = re.compile(
    rf"(?i:options?|choices?|answers?|both|either|neither)\W+{_LABEL}\b(?:\W+(?:(?:and|or|nor)\W+)?{_LABEL}\b)*"
    r"|\b[A-Z]\b(?:\W+(?:(?:and|or|nor|but not)\W+)?[A-Z]\b)+|\([A-Za-z]\)"
)


def option_orders(options: Sequence[str], random: Random) -> Iterator[list[int]]:
    """Distinct orders, none of which reads like the original. Each gives the old index for each new place."""
    groups, seen = _interchangeable(options), {tuple(options)}
    for _ in range(_TRIES):
        order = list(range(len(options)))
        for places in groups:
            for place, index in zip(places, random.sample(places, len(places)), strict=True):
                order[place] = index
        if (shown := tuple(options[index] for index in order)) not in seen:
            seen.add(shown)
            yield order


def _interchangeable(options: Sequence[str]) -> list[list[int]]:
    """Two options may change places if every option that points at others treats the two alike."""
    places = range(len(options))
    sets: list[set[int]] = []
    for place, option in enumerate(options):
        if _BY_RANK.search(option):
            return []
        named, alike = _named(option, len(options))
        if named:
            sets += [{place}, *([named] if alike else [{index} for index in named])]
        if _BY_SIDE.search(option) and _COLLECTIVE.search(option):
            if not _WHOLE_SIDE.search(option):
                return []
            sets += [{place}, set(range(place))]
        elif re.fullmatch(r"(?i)(?:all|none|both|neither|either)(?: of (?:these|them|the \w+)(?: \w+)*)?\.?", option):
            sets.append({place})
    groups: dict[tuple[bool, ...], list[int]] = {}
    for place in places:
        groups.setdefault(tuple(place in members for members in sets), []).append(place)
    return list(groups.values())


def _named(option: str, size: int) -> tuple[set[int], bool]:
    """The options that this one names, and whether it says the same of each: "A and B", but not "A but not B"."""
    words = re.findall(r"\w+", option)
    others = [word for word in words if word.lower() not in _LINKS | _NAMES]
    only_labels = all(re.fullmatch(_LABEL, word) for word in others) and len(others) < len(words)
    labels = others if only_labels else re.findall(rf"\b{_LABEL}\b", " ".join(_MENTION.findall(option)))
    indices = {int(label) - 1 if label.isdigit() else LETTERS.index(label.upper()) for label in labels}
    return indices & set(range(size)), only_labels and not {"and", "or"} <= set(map(str.lower, words))
