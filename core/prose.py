"""The way that numbers are put into words."""

from collections.abc import Iterable, Sequence
from itertools import product

_MOST_PLACES = 6


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """ "1 question", "1,200 questions"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def agreeing(number: int, singular: str, plural: str) -> str:
    """The words that go with a number: "1 of 4 fails", "2 of 4 fail"."""
    return singular if number == 1 else plural


def listed(items: Sequence[str]) -> str:
    """ "a", "a and b", "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def questions_in_groups(questions: int, groups: int) -> str:
    """The groups are named only where some questions share one."""
    return counted(questions, "question") + (f" in {counted(groups, 'related group')}" if groups < questions else "")


def decimal(value: float, places: int = 3) -> str:
    """A figure with a true minus sign, and none on a rounded zero."""
    return f"{value:z.{places}f}".replace("-", "−")


def signed(value: float, places: int) -> str:
    return ("+" if round(value, places) > 0 else "") + decimal(value, places)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def percent(share: float, places: int = 0) -> str:
    """By default in whole percent. A share that is not quite none or all never reads as 0% or 100%."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        places = max(places, 1)
    least = 10 ** -(places + 2)
    if 0 < share < least:
        return f"<{least:.{places}%}"
    return f">{1 - least:.{places}%}" if 1 - least < share < 1 else f"{share:.{places}%}"


def exact(value: float) -> str:
    """A number that a person gave, with all its digits."""
    return decimal(value, 8).rstrip("0").rstrip(".")


def places_apart(values: Iterable[float], marks: Iterable[float], places: int) -> int:
    """The fewest decimal places, from `places` up, at which no value rounds onto a mark that it differs from."""
    pairs = [(value, mark) for value, mark in product(values, marks) if abs(value - mark) > 1e-9]
    while places < _MOST_PLACES and any(round(value, places) == round(mark, places) for value, mark in pairs):
        places += 1
    return places


def percent_beside(share: float, mark: float) -> str:
    """A share, finely enough to show on which side of another it lies."""
    return percent(share, places_apart([100 * share], [100 * mark], 0))


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
