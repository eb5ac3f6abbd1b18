"""Whether an answer changed."""

import re
import unicodedata
from functools import lru_cache

from ..prose import WORD, is_negation, numbers

JUDGE_THRESHOLD = 0.5
COSINE_THRESHOLD = 0.8


@lru_cache(maxsize=4096)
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
    return similarity < COSINE_THRESHOLD or _small_words(first) != _small_words(second)


@lru_cache(maxsize=4096)
def _small_words(text: str) -> tuple[object, int]:
    """A text's numbers, and how many negations it has. The "No," of "No, it is not" repeats the one that follows."""
    words = [word for word in WORD.findall(text) if is_negation(word)]
    return numbers(text), len(words) - (len(words) > 1 and bool(re.match(r"no[,.!]", text, re.IGNORECASE)))
