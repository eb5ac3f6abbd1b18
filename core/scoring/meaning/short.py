"""Answers of a few words that are plainly the same or plainly different, which takes no model."""

import re

from ...language.words import WORD
from .amounts import amounts_differ, compare_in_place
from .text import RULES, WORDS, Agreement, against, terms, wording

SHORT = 4  # In words.
_LONGEST_WORD = 50  # A longer one is a code or a key, which the models cannot tell from another.


def compare_short(first: str, second: str) -> Agreement | None:
    if max(len(first.split()), len(second.split())) > SHORT:
        return None
    differ = Agreement(False, against(first, second))
    if found := compare_in_place(first, second):
        return found if found.same else differ
    unshared = set(wording(first)) ^ set(wording(second))
    if amounts_differ(first, second) or any(len(word) > _LONGEST_WORD for word in unshared):
        return differ
    if _signs_differ(first, second) or narrows(first, second) or narrows(second, first):
        return differ
    if terms(first) and terms(first) == terms(second):
        return differ if WORDS.count_negations(first) != WORDS.count_negations(second) else None
    if _is_name(first) and _is_name(second) and not terms(first) & terms(second):
        return None if _abbreviates(first, second) or _abbreviates(second, first) else differ
    return None


def narrows(longer: str, shorter: str) -> bool:
    """Whether one says what the other does, but with a limit or a condition."""
    return bool(RULES.limits(longer)) and not RULES.limits(shorter) and terms(shorter) <= terms(longer)


def _signs_differ(first: str, second: str) -> bool:
    """As between C and C++, or A and A-."""
    return wording(first) != wording(second) and re.findall(r"\w+", first.lower()) == re.findall(r"\w+", second.lower())


def _is_name(text: str) -> bool:
    return any(map(RULES.is_name, WORD.findall(text)))


def _abbreviates(short: str, long: str) -> bool:
    letters = "".join(WORD.findall(short))
    return letters.isupper() and letters[0] in [word[0] for word in long.split()]
