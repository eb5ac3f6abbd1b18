"""Whether two texts conflict in their amounts and dates."""

from collections.abc import Sequence

from ..quantities import Quantity
from ..quantities.units import CURRENCIES, DURATIONS, conversion
from .text import Agreement, against, amounts, besides_amounts, wording


def compare_in_place(first: str, second: str) -> Agreement | None:
    """For two texts that are equal but for their amounts, each of which is then set against the one in its place."""
    ours, theirs = amounts(first), amounts(second)
    if len(ours) != len(theirs) or wording(besides_amounts(first)) != wording(besides_amounts(second)):
        return None
    for amount, other in zip(ours, theirs, strict=True):
        if not amount.agrees(other):
            return Agreement(False, against(_written(amount, first), _written(other, second)))
    return Agreement(True, "The same values")


def respelt(sentence: str, others: Sequence[str]) -> str:
    """With its amounts written as the others write them, since the models take "two weeks" and "14 days" to differ."""
    spellings = [(amount, _written(amount, other)) for other in others for amount in amounts(other)]
    for amount in reversed(amounts(sentence)):
        equal = [written for other, written in spellings if _are_equal(amount, other)]
        if equal and _written(amount, sentence) not in equal:
            sentence = sentence[: amount.start] + equal[0] + sentence[amount.end :]
    return sentence


def amounts_differ(first: str, second: str) -> bool:
    """Whether each has an amount or a date that the other lacks."""
    return bool(_lacking(first, [second]) and _lacking(second, [first]))


def rival_amounts(one: str, other: str, ours: Sequence[str], theirs: Sequence[str]) -> str | None:
    """Two amounts of one kind, from a sentence of each reply, neither of which is anywhere in the other reply."""
    for amount in _lacking(one, theirs):
        for rival in _lacking(other, ours):
            if _are_of_a_kind(amount, rival):
                return against(_written(amount, one), _written(rival, other))
    return None


def _lacking(sentence: str, others: Sequence[str]) -> list[Quantity]:
    theirs = [amount for other in others for amount in amounts(other)]
    return [amount for amount in amounts(sentence) if not any(amount.agrees(other) for other in theirs)]


def _are_equal(one: Quantity, other: Quantity) -> bool:
    """They agree, and neither states a unit or a part of a date that the other leaves out."""
    ours, theirs = ((bool(each.unit), each.ordinal, each.date and each.date.parts) for each in (one, other))
    return ours == theirs and one.agrees(other)


def _are_of_a_kind(one: Quantity, other: Quantity) -> bool:
    """A price is no rival to a date or a weight."""
    if type(one.value) is not type(other.value):
        return False
    is_one_measure = any({one.unit, other.unit} <= kind for kind in (CURRENCIES, DURATIONS))
    return one.value == other.value or is_one_measure or bool(conversion(one.unit, other.unit))


def _written(amount: Quantity, text: str) -> str:
    return text[amount.start : amount.end]
