"""Whether an answer changed."""

import re
import unicodedata

from ..words import WORD, is_negation, numbers

JUDGE_THRESHOLD = 0.5
COSINE_THRESHOLD = 0.8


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


def _negates(text: str) -> int:
    """How many negations a text has. The "No," of "No, it is not" repeats the one that follows."""
    words = [word for word in WORD.findall(text) if is_negation(word)]
    return len(words) - (len(words) > 1 and bool(re.match(r"no[,.!]", text, re.IGNORECASE)))
