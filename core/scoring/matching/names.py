"""A person's name in its other forms: with initials, with or without middle names and titles, or the surname alone."""

import re
from collections.abc import Iterator, Sequence

from .text import ENGLISH
from .tokens import Span, TextToken, keys_of

TITLES = frozenset(("sir", "dame", "dr", "mr", "mrs", "ms", "prof", "professor", "general", "president", "captain"))
# These make another place or office of a name, as West Virginia is not Virginia.
QUALIFIERS = frozenset(("north", "south", "east", "west", "northern", "southern", "eastern", "western", "new", "vice"))
_ASKS_WHO = re.compile(
    r"""\b who(?:m|se)? \b
    | \b (?: which | what | name\ (?:of\ )?the ) (?:\ \w+){0,2} \ \w{3,}(?:[eo]r|ist|ian|ess|man) \b  # A trade.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERED = re.compile(r"[ivx]+|jr|sr|\w")  # These tell one bearer of a name from another.
_NOT_PERSONAL = QUALIFIERS | {"united", "national", "great", "royal", "central"}
_LONGEST = 5  # In words.
_TERSE = 8  # In a longer reply, the capital of a sentence's first word does not show a surname.


def is_personal(name: Sequence[TextToken], question: str) -> bool:
    keys = keys_of(name)
    if not (2 <= len(name) <= _LONGEST and all(token.capital and token.key.isalpha() for token in name)):
        return False
    if _NUMBERED.fullmatch(keys[-1]) or _NOT_PERSONAL.intersection(keys) or any(map(_is_common, keys)):
        return False
    if any(token.opens_clause for token in name[1:]):
        return False
    has_initial = any(len(key) == 1 for key in keys)
    return has_initial or bool(_ASKS_WHO.search(question))


def find_name(name: Sequence[TextToken], tokens: Sequence[TextToken], asked: set[str]) -> Iterator[Span]:
    """The stretches that end in the surname, and whose given names do not conflict with those wanted."""
    surname = name[-1].key
    given = [key for key in keys_of(name[:-1]) if key not in TITLES]
    for at, token in enumerate(tokens):
        if not token.capital or token.unmarked != surname:
            continue
        start = at
        while start > max(at - _LONGEST, 0) and _precedes_in_name(tokens[start - 1], tokens[start]):
            start -= 1
        before = keys_of(tokens[start:at])
        if before:
            # What comes before the first name may be a description, such as a nationality.
            firsts = [first for first, key in enumerate(before) if first == 0 or len(key) > 1]
            fits = any(_same_given_names(given, before[first:]) for first in firsts)
        else:
            fits = surname not in asked and _stands_alone(tokens, at)
        if fits:
            yield start, at + 1


def _is_common(key: str) -> bool:
    return len(key) > 1 and key in ENGLISH.function_words


def _precedes_in_name(token: TextToken, following: TextToken) -> bool:
    is_name = token.capital and token.key not in TITLES and not _is_common(token.key)
    return is_name and not following.opens_clause and "'s" not in following.gap


def _stands_alone(tokens: Sequence[TextToken], at: int) -> bool:
    """Whether a word is a surname by itself, and no part of the name of a thing."""
    token = tokens[at]
    if "the" in token.gap or (at + 1 < len(tokens) and tokens[at + 1].continues_name):
        return False
    return len(tokens) <= _TERSE or not token.opens_sentence


def _same_given_names(wanted: list[str], given: list[str]) -> bool:
    """The first names agree, and so do the middle names if both have any."""
    if not wanted or (len(wanted) > 1 and len(given) > 1 and len(wanted) != len(given)):
        return False
    pairs = zip(wanted, given, strict=False)
    return all(first in (second, second[0]) or second == first[0] for first, second in pairs)
