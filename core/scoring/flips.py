"""Whether an answer changed."""

import re
import unicodedata
from decimal import Decimal

from ..words import WORD, is_negation, word_class

JUDGE_THRESHOLD = 0.5
COSINE_THRESHOLD = 0.8
_VALUES = dict(
    zip(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
        "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred".split(),
        [*range(20), *range(20, 101, 10)],
        strict=True,
    )
)
_NUMBER_WORDS = word_class("numbers") - {"percent"}
_NUMBER = re.compile(r"(?:(?<![\w.])[-−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?")


def normalise(answer: str) -> str:
    """An answer without its letter case, spacing and end punctuation."""
    return " ".join(unicodedata.normalize("NFC", answer).casefold().split()).rstrip(" .!?,;:…。")


def flipped(first: str, second: str, scorer: str, similarity: float) -> bool:
    """Two free-text answers differ if they are unequal once normalised, and the scorer tells them apart.

    A cosine misses small words, so without a judge another number or negation is a flip too.
    """
    if normalise(first) == normalise(second):
        return False
    if scorer == "judge":
        return similarity < JUDGE_THRESHOLD
    return similarity < COSINE_THRESHOLD or numbers(first) != numbers(second) or _negates(first) != _negates(second)


def numbers(text: str) -> set[Decimal | str]:
    """The numbers in a text by value, so that "1,000" is "1000" and "four" is "4"."""
    figures = {Decimal(found.replace(",", "").replace("−", "-")) for found in _NUMBER.findall(text)}
    words = [word for word in WORD.findall(text.lower()) if word in _NUMBER_WORDS]
    return {*figures, *(Decimal(_VALUES[word]) if word in _VALUES else word for word in words)}


def _negates(text: str) -> int:
    """How many negations a text has. The "No," of "No, it is not" repeats the one that follows."""
    words = [word for word in WORD.findall(text) if is_negation(word)]
    return len(words) - (len(words) > 1 and bool(re.match(r"no[,.!]", text, re.IGNORECASE)))
