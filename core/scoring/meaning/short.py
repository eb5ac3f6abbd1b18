"""Answers of a few words that are plainly the same or plainly different, which takes no model."""

from ...language.words import WORD
from .text import RULES, WORDS, Comparison, against, amounts, quoted, terms, wording

SHORT = 4  # In words.


def compare_short(first: str, second: str) -> Comparison | None:
    if max(len(first.split()), len(second.split())) > SHORT:
        return None
    differ = Comparison(False, against(first, second))
    if WORDS.count_negations(first) != WORDS.count_negations(second):
        return differ if terms(first) == terms(second) and _polarity(first) is _polarity(second) is None else None
    if amounts_differ(first, second):
        return differ
    rests = _besides_amounts(first), _besides_amounts(second)
    if rests[0] == rests[1] and len(amounts(first)) == len(amounts(second)):
        return Comparison(True, f"Both answer {quoted(first)}")
    if _is_name(first) and _is_name(second) and not terms(first) & terms(second):
        return None if _abbreviates(first, second) or _abbreviates(second, first) else differ
    return None


def amounts_differ(first: str, second: str) -> bool:
    """Whether each has an amount or a date that the other lacks."""
    ours, theirs = amounts(first), amounts(second)
    return all(
        any(not any(amount.agrees(other) for other in others) for amount in own)
        for own, others in ((ours, theirs), (theirs, ours))
    )


def _polarity(text: str) -> bool | None:
    return RULES.yes_or_no(text)


def _besides_amounts(text: str) -> tuple[str, ...]:
    for amount in reversed(amounts(text)):
        text = f"{text[: amount.start]} {text[amount.end :]}"
    return wording(text)


def _is_name(text: str) -> bool:
    return any(map(RULES.is_name, WORD.findall(text)))


def _abbreviates(short: str, long: str) -> bool:
    letters = "".join(WORD.findall(short))
    return letters.isupper() and letters[0] in [word[0] for word in long.split()]
