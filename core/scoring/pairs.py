"""The pairs of responses that the analyses compare.

A pair has the columns of its two responses, ending in `_a` and `_b`. A failed call is in no pair.
"""

import numpy as np
import pandas as pd

from ..records import ORIGINAL

_SIDE = ["template", "sample", "answer_id", "answer", "choice", "correct"]
_VARIANT = ["model", "question", "type", "variant"]
KEY = ["question", "first", "second"]


def within_pairs(responses: pd.DataFrame) -> pd.DataFrame:
    """Every two responses of one model to one variant, over all templates and samples (the paper's Eq. 2)."""
    rows = _usable(responses).assign(order=lambda frame: np.arange(len(frame)))
    pairs = rows.merge(rows, on=_VARIANT, suffixes=("_a", "_b"))
    return _keyed(pairs[pairs["order_a"] < pairs["order_b"]].drop(columns=["order_a", "order_b"]))


def across_pairs(responses: pd.DataFrame) -> pd.DataFrame:
    """Every response to the original (`_a`) with every response to a variant (`_b`) under the same template."""
    rows = _usable(responses)
    originals = rows[rows["type"] == ORIGINAL].drop(columns=["type", "variant"])
    variants = rows[rows["type"] != ORIGINAL]
    return _keyed(originals.merge(variants, on=["model", "question", "template"], suffixes=("_a", "_b")))


def needs_scorer(pairs: pd.DataFrame) -> pd.Series:
    """Equal answers score 1, and an empty one 0 against any other, without a call."""
    return (pairs["first"] != pairs["second"]) & (pairs["answer_a"] != "") & (pairs["answer_b"] != "")


def distinct_pairs(responses: pd.DataFrame) -> pd.DataFrame:
    """The pairs of answers that a scorer must see, each once for its question, whichever model or variant gave it."""
    columns = [*KEY, "answer_a", "answer_b"]
    pairs = pd.concat([within_pairs(responses)[columns], across_pairs(responses)[columns]], ignore_index=True)
    return pairs[needs_scorer(pairs)].drop_duplicates(KEY)


def similarity(pairs: pd.DataFrame, scores: pd.DataFrame, scored: set[str]) -> pd.Series:
    """Each pair's similarity, or NaN.

    A question that is not in `scored` gets none at all. Counting its equal pairs alone, which need no scorer, would
    make an unfinished run look perfectly stable.
    """
    stored = pairs[KEY].merge(scores[[*KEY, "value"]], on=KEY, how="left")["value"].to_numpy()
    values = np.where(needs_scorer(pairs), stored, pairs["first"] == pairs["second"])
    return pd.Series(values, index=pairs.index, dtype=float).where(pairs["question"].isin(scored))


def _usable(responses: pd.DataFrame) -> pd.DataFrame:
    return responses[responses["state"] != "failed"].filter([*_VARIANT, *_SIDE])


def _keyed(pairs: pd.DataFrame) -> pd.DataFrame:
    a, b = pairs["answer_id_a"], pairs["answer_id_b"]
    pairs = pairs.assign(first=np.minimum(a, b), second=np.maximum(a, b))
    return pairs.drop(columns=["answer_id_a", "answer_id_b"]).reset_index(drop=True)
