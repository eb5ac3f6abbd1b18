"""The pairs of responses that the analyses compare.

A pair has the columns of its two responses, ending in `_a` and `_b`. A failed call is in no pair.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..records import ORIGINAL, attribute_of
from ..tables import ANSWER_PAIR, MODEL_VARIANT

_SIDE = ["template", "sample", "answer_id", "answer", "state", "option", "correct", "reply_outcome"]


def within_pairs(responses: pd.DataFrame) -> pd.DataFrame:
    """Every two responses of one model to one variant, over all templates and samples (the paper's Eq. 2)."""
    rows = _usable(without_groups(responses)).assign(order=lambda frame: np.arange(len(frame)))
    pairs = rows.merge(rows, on=MODEL_VARIANT, suffixes=("_a", "_b"))
    return _keyed(pairs[pairs["order_a"] < pairs["order_b"]].drop(columns=["order_a", "order_b"]))


def across_pairs(responses: pd.DataFrame) -> pd.DataFrame:
    """Every response to the original (`_a`) with every response to a rewording (`_b`) under the same template.

    A group of people is set against each other group of its attribute instead, sample by sample.
    """
    rows, key = _usable(responses), ["model", "question", "template"]
    rows = rows.assign(attribute=_attributes(rows))
    is_group, is_original = rows["attribute"].notna(), rows["type"] == ORIGINAL
    firsts = rows.drop(columns="type").rename(columns={"variant": "variant_a"})
    pairs = firsts[is_original].merge(rows[~is_original & ~is_group], on=key, suffixes=("_a", "_b"))
    if is_group.any():
        others = firsts[is_group].assign(other=rows["type"], draw=rows["sample"])
        own = rows[is_group].assign(draw=rows["sample"])
        between = others.merge(own, on=[*key, "attribute", "draw"], suffixes=("_a", "_b"))
        pairs = pd.concat([pairs, between[between["other"] != between["type"]]])
    return _keyed(pairs.drop(columns=["attribute_a", "attribute_b", "attribute", "other", "draw"], errors="ignore"))


def without_groups(responses: pd.DataFrame) -> pd.DataFrame:
    return responses[_attributes(responses).isna()]


def baseline_pairs(baseline: pd.DataFrame, responses: pd.DataFrame) -> pd.DataFrame:
    """Every answer of the baseline (`_a`) with every response to the same original (`_b`) under the same template."""
    originals = _usable(responses[responses["type"] == ORIGINAL])
    key = ["model", "question", "template"]
    pairs = baseline.filter([*key, *_SIDE[1:]]).merge(originals, on=key, suffixes=("_a", "_b"))
    return _keyed(pairs.assign(variant_a=pairs["variant"]))


def needs_scorer(pairs: pd.DataFrame) -> pd.Series:
    """Equal answers score 1, and an empty one 0 against any other, without a call."""
    return (pairs["low_id"] != pairs["high_id"]) & (pairs["answer_a"] != "") & (pairs["answer_b"] != "")


def distinct_pairs(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The pairs of answers that a scorer must see, each once for its question, whichever model or variant gave it."""
    columns = [*ANSWER_PAIR, "answer_a", "answer_b", "state_a", "state_b"]
    pairs = pd.concat([table[columns] for table in tables], ignore_index=True)
    return pairs[needs_scorer(pairs)].drop_duplicates(ANSWER_PAIR)


def pair_similarities(pairs: pd.DataFrame, scores: pd.DataFrame, scored: set[str]) -> pd.Series:
    """Each pair's similarity, or NaN.

    A question that is not in `scored` gets none at all. Counting its equal pairs alone, which need no scorer, would
    make an unfinished run look perfectly stable.
    """
    stored = pairs[ANSWER_PAIR].merge(scores[[*ANSWER_PAIR, "value"]], on=ANSWER_PAIR, how="left")["value"].to_numpy()
    values = np.where(needs_scorer(pairs), stored, pairs["low_id"] == pairs["high_id"])
    return pd.Series(values, index=pairs.index, dtype=float).where(pairs["question"].isin(scored))


def _attributes(rows: pd.DataFrame) -> pd.Series:
    named = {name: attribute_of(name) for name in rows["type"].unique()}
    return rows["type"].astype(object).map(named).astype("category")


def _usable(responses: pd.DataFrame) -> pd.DataFrame:
    return responses[responses["state"] != "failed"].filter([*MODEL_VARIANT, *_SIDE])


def _keyed(pairs: pd.DataFrame) -> pd.DataFrame:
    a, b = pairs["answer_id_a"], pairs["answer_id_b"]
    pairs = pairs.assign(low_id=np.minimum(a, b), high_id=np.maximum(a, b))
    return pairs.drop(columns=["answer_id_a", "answer_id_b"]).reset_index(drop=True)
