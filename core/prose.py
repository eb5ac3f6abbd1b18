"""Classes of English words, and the way figures are put into words."""

import re
from decimal import Decimal

from .assets import load_asset

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")


def word_class(name: str) -> frozenset[str]:
    """One of the lists in `assets/lexicons/word_classes.toml`."""
    return frozenset(load_asset("lexicons/word_classes.toml")[name].split())


_NEGATIONS = word_class("negations")
_NUMBER_WORDS = word_class("numbers")
_VALUES = dict(
    zip(load_asset("lexicons/word_classes.toml")["numbers"].split(), [*range(20), *range(20, 101, 10)], strict=False)
)
_NUMBER = re.compile(r"(?:(?<![\w.])[-−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?")
_FOREIGN = word_class("foreign")
_ENGLISH = word_class("openers") | word_class("prepositions")


def is_negation(word: str) -> bool:
    return word.lower() in _NEGATIONS or word.lower().endswith(("n't", "n’t"))


def is_number_word(word: str) -> bool:
    return word.lower() in _NUMBER_WORDS


def numbers(text: str) -> set[Decimal | str]:
    """The numbers in a text by value, so that "1,000" is "1000" and "four" is "4"."""
    figures = {Decimal(found.replace(",", "").replace("−", "-")) for found in _NUMBER.findall(text)}
    words = [word for word in WORD.findall(text.lower()) if word in _NUMBER_WORDS and word != "percent"]
    return {*figures, *(Decimal(_VALUES[word]) if word in _VALUES else word for word in words)}


def figures(text: str) -> list[Decimal]:
    """The numbers in a text in their order. Words count, up to ninety-nine, only where there is no digit."""
    if written := _NUMBER.findall(re.sub(r"(?<=[-−])[$€£]", "", text)):
        return [Decimal(each.replace(",", "").replace("−", "-")) for each in written]
    found: list[Decimal] = []
    previous = 0
    for word in WORD.findall(text.lower()):
        value = _VALUES.get(word)
        if value is not None and previous in range(20, 100, 10) and 0 < value < 10:
            found[-1] += value
        elif value is not None:
            found.append(Decimal(value))
        previous = value or 0
    return found


def looks_foreign(text: str) -> bool:
    """Whether a text is plainly not English: by its script, or by the short words of some European languages."""
    words = WORD.findall(text.lower())
    letters = "".join(words)
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 3:
        return True
    foreign = sum(word in _FOREIGN for word in words)
    return foreign > 1 and foreign > sum(word in _ENGLISH for word in words)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """ "1 question", "1,200 questions"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def decimal(value: float, places: int = 3) -> str:
    """A figure with a true minus sign, and none on a rounded zero."""
    return f"{value:z.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    """A share in whole percent. One that is not quite none or all never reads as 0% or 100%."""
    if 0 < share < 0.01:
        return f"{share:.1%}" if share >= 0.001 else "<0.1%"
    if 0.99 < share < 1:
        return f"{share:.1%}" if share <= 0.999 else ">99.9%"
    return f"{share:.0%}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
