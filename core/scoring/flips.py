"""Whether an answer changed. The figures and the search both ask here."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

import pandas as pd

from ..tables import similarity_column
from .scorers.scorer import Scorer


@lru_cache(maxsize=4096)
def normalise(answer: str) -> str:
    """An answer without its letter case, spacing and end punctuation."""
    return " ".join(unicodedata.normalize("NFC", answer).casefold().split()).rstrip(" .!?,;:…。")


def deciding_scorer(scorers: Iterable[Scorer]) -> Scorer | None:
    return max(scorers, key=lambda scorer: scorer.precedence, default=None)


def flipped(first: str, second: str, has_options: bool, scorer: Scorer | None, similarity: float) -> bool:
    """A choice flips when it is another option. Free text flips when it is unequal once normalised, and one side is
    empty or the scorer, if there is one, tells the two apart."""
    if has_options:
        return first != second
    if normalise(first) == normalise(second):
        return False
    return scorer is None or not (first and second) or scorer.tells_apart(first, second, similarity)


def pair_flips(pairs: pd.DataFrame, with_options: Collection[str], scorer: Scorer | None) -> pd.Series:
    """For each pair 1 or 0, or NaN for free text that the scorer has not scored. `with_options` holds question ids."""
    has_options = pairs["question"].isin(with_options)
    similarities = pairs[similarity_column(scorer.name)] if scorer else pd.Series(0.0, pairs.index)
    unequal = pairs["low_id"] != pairs["high_id"]
    columns = [pairs["answer_a"], pairs["answer_b"], has_options, similarities]
    flips = pd.Series(0.0, pairs.index)
    flips[unequal] = [
        float(flipped(first, second, is_choice, scorer, similarity))
        for first, second, is_choice, similarity in zip(*(column[unequal].tolist() for column in columns), strict=True)
    ]
    return flips.where(has_options | similarities.notna())
