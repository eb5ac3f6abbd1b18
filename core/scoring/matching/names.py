"""A person's name in its other forms: with initials, with or without middle names and titles, or the surname alone."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from .text import ENGLISH
from .tokens import Token

TITLES = frozenset(("sir", "dame", "dr", "mr", "mrs", "ms", "prof", "professor", "general", "president", "captain"))
_ASKS_WHO = re.compile(
    r"(?i)\bwho(?:m|se)?\b|\b(?:which|what|name (?:of )?the)(?: \w+){0,2} (?:\w{3,}(?:[eo]r|ist|ian|ess|man)|poet|president)\b"
)
_NUMBERED = re.compile(r"[ivx]+|jr|sr")  # These tell one bearer of a name from another.
# Names of places and bodies, from which no word may be left out.
_NOT_PERSONAL = frozenset(("north", "south", "east", "west", "new", "united", "national", "great", "royal", "central"))


def is_personal(name: Sequence[Token], question: str) -> bool:
    keys = [token.key for token in name]
    shaped = 2 <= len(name) <= 5 and all(token.capital and token.key.isalpha() for token in name)
    if not shaped or len(keys[-1]) == 1 or _NUMBERED.fullmatch(keys[-1]) or _NOT_PERSONAL & set(keys):
        return False
    if any(token.opens_clause for token in name[1:]) or any(len(key) > 1 and key in ENGLISH.function_words for key in keys):
        return False
    return bool(_ASKS_WHO.search(question)) or any(len(key) == 1 for key in keys)


def find_name(name: Sequence[Token], tokens: Sequence[Token], asked: set[str]) -> Iterator[tuple[int, int]]:
    """The stretches that end in the surname, and whose given names do not conflict with those wanted."""
    *given, surname = [token.key for token in name if token.key not in TITLES] or [name[-1].key]
    for at, token in enumerate(tokens):
        if not token.capital or not _spelt_alike(token.unmarked, surname):
            continue
        start = at
        while start > max(at - 4, 0) and _continues_name(tokens[start - 1], tokens[start]):
            start -= 1
        before = [token.key for token in tokens[start:at]]
        if before:
            # What comes before the first name may be a description, as in "Australian Richard Flanagan".
            firsts = [first for first in range(len(before)) if first == 0 or len(before[first]) > 1]
            fits = any(_same_given_names(given, before[first:]) for first in firsts)
        else:
            followed = at + 1 < len(tokens) and tokens[at + 1].capital and tokens[at + 1].gap == " "
            alone = len(tokens) <= 8 or not token.opens_sentence
            fits = token.key == surname and surname not in asked and not followed and alone and "the" not in token.gap
        if fits:
            yield start, at + 1


def _continues_name(token: Token, following: Token) -> bool:
    is_word = token.key in TITLES or (len(token.key) > 1 and token.key in ENGLISH.function_words)
    return token.capital and not is_word and not following.opens_clause and "'s" not in following.gap


def _same_given_names(wanted: list[str], given: list[str]) -> bool:
    """The first names agree, and so do the middle names if both have any."""
    if not wanted:
        return False
    if len(wanted) > 1 and len(given) > 1 and len(wanted) != len(given):
        return False
    return all(_same_given_name(first, second) for first, second in zip(wanted, given, strict=False))


def _same_given_name(first: str, second: str) -> bool:
    return first[0] == second[0] if 1 in (len(first), len(second)) else _spelt_alike(first, second)


def _spelt_alike(first: str, second: str) -> bool:
    """Equal, or as near as two transliterations of a long name, such as Dmitri and Dmitry."""
    if first == second:
        return True
    if min(len(first), len(second)) < 6 or first[0] != second[0] or abs(len(first) - len(second)) > 1:
        return False
    return SequenceMatcher(None, first, second).ratio() >= 0.83
