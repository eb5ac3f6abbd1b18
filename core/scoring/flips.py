"""Whether an answer changed. The figures and the search both ask here."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache

import numpy as np
import pandas as pd

from ..records import OUTCOME
from ..spec import Spec
from ..tables import similarity_column
from .scorers import SCORERS
from .scorers.outcome import OutcomeScorer
from .scorers.scorer import Scorer


@lru_cache(maxsize=4096)
def normalise(answer: str) -> str:
    """An answer without its letter case, spacing and end punctuation."""
    return " ".join(unicodedata.normalize("NFC", answer).casefold().split()).rstrip(" .!?,;:…。")


def deciding_scorer(spec: Spec) -> Scorer:
    """The one that `flips_by` names; else the declared outcome; else a judge that is listed and named; else meaning."""
    if spec.flips_by == OUTCOME or (spec.flips_by == "auto" and spec.outcome):
        return OutcomeScorer()
    if spec.flips_by == "auto":
        return SCORERS["judge" if "judge" in spec.scorers and spec.judge else "meaning"]
    return SCORERS.named(spec.flips_by, "flips_by")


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
    if scorer and scorer.name == OUTCOME:
        before, after = pairs["reply_outcome_a"].astype(object), pairs["reply_outcome_b"].astype(object)
        by_outcome = (before != after).astype(float).where(before.notna() & after.notna())
        return by_outcome.mask(has_options, (pairs["low_id"] != pairs["high_id"]).astype(float))
    similarities = pairs[similarity_column(scorer.name)] if scorer else pd.Series(0.0, pairs.index)
    unequal = pairs["low_id"] != pairs["high_id"]
    columns = [_shared(pairs["answer_a"]), _shared(pairs["answer_b"]), has_options, similarities]
    flips = pd.Series(0.0, pairs.index)
    flips[unequal] = [
        float(flipped(first, second, is_choice, scorer, similarity))
        for first, second, is_choice, similarity in zip(*(column[unequal].tolist() for column in columns), strict=True)
    ]
    return flips.where(has_options | similarities.notna())


def _shared(answers: pd.Series) -> pd.Series:
    """With one string for each distinct answer, however many pairs it is in."""
    codes, texts = pd.factorize(answers)
    return pd.Series(np.array(texts, object)[codes], answers.index, object)
