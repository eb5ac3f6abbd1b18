"""The pairs of responses that the analyses compare.

A pair has the columns of its two responses, ending in `_a` and `_b`. A failed call is in no pair. Pairs grow with the
square of the samples, so they come in batches, of which there is always one. A row stands for as many as its `times`.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ..records import ORIGINAL, attribute_of
from ..tables import ANSWER_PAIR, MODEL_VARIANT

PAIRS_AT_ONCE = 200_000
_SIDE = ["template", "sample", "answer_id", "answer", "state", "option", "correct", "reply_outcome"]
_ASKING = ["model", "question", "template"]


def distinct_replies(responses: pd.DataFrame) -> pd.DataFrame:
    """The first of a prompt's equal samples, standing for all of them. Groups of people keep every sample."""
    if not responses["sample"].any():
        return responses
    own_sample = responses["sample"].where(_attributes(responses).notna(), 0)
    alike = responses.filter(
        ["model", "variant", "template", "answer_id", "state", "option", "correct", "reply_outcome"]
    )
    return tallied(responses, [*alike, own_sample])


def tallied(table: pd.DataFrame, alike: Iterable[str | pd.Series], averaged: Iterable[str] = ()) -> pd.DataFrame:
    """The first of each set of rows that are `alike`, with the `times` of all, and the `averaged` columns' means."""
    kinds, firsts = kinds_of(table, alike)
    weights = table["times"].to_numpy(float)
    times = np.bincount(kinds, weights)
    means = {name: np.bincount(kinds, table[name].to_numpy(float) * weights) / times for name in averaged}
    return table.iloc[firsts].assign(times=times.astype(np.int32), **means)


def kinds_of(table: pd.DataFrame, alike: Iterable[str | pd.Series]) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row, which it shares with those that are `alike`; and each number's first row, in order."""
    kinds = np.zeros(len(table), np.int64)
    for key in alike:
        codes, seen = pd.factorize(table[key] if isinstance(key, str) else key, use_na_sentinel=False)
        if len(seen) > 1:
            kinds = pd.factorize(kinds * len(seen) + codes)[0]
    return kinds, np.flatnonzero(np.diff(np.maximum.accumulate(kinds), prepend=-1))


def within_pairs(responses: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Every two responses of one model to one variant, over all templates and samples (the paper's Eq. 2)."""
    rows = _usable(without_groups(responses))
    times = rows["times"].to_numpy(np.int32)
    for first, second in _matches(rows, rows, ["model", "variant"]):
        among_itself = times[first] * (times[first] - 1) // 2
        counts = np.where(first == second, among_itself, times[first] * times[second])
        kept = (first <= second) & (counts > 0)
        yield _paired(rows, first[kept], rows, second[kept]).assign(times=counts[kept])


def across_pairs(responses: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Every response to the original (`_a`) with every response to a rewording (`_b`) under the same template.

    A group of people is set against each other group of its attribute instead, sample by sample.
    """
    rows = _usable(responses)
    attributes, is_original = _attributes(rows), rows["type"] == ORIGINAL
    yield from _under_one_template(rows[is_original], rows[~is_original & attributes.isna()])
    groups = rows.assign(attribute=attributes)[attributes.notna()]
    types = pd.factorize(groups["type"])[0]
    for first, second in _matches(groups, groups, [*_ASKING, "attribute", "sample"]) if len(groups) else ():
        kept = types[first] != types[second]
        yield _one_template(_paired(groups, first[kept], groups, second[kept]))


def without_groups(responses: pd.DataFrame) -> pd.DataFrame:
    return responses[_attributes(responses).isna()]


def baseline_pairs(baseline: pd.DataFrame, responses: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Every answer of the baseline (`_a`) with every response to the same original (`_b`) under the same template."""
    for pairs in _under_one_template(baseline, _usable(responses[responses["type"] == ORIGINAL])):
        yield pairs.assign(variant_a=pairs["variant"])


def needs_scorer(pairs: pd.DataFrame) -> pd.Series:
    """Equal answers score 1, and an empty one 0 against any other, without a call."""
    return (pairs["low_id"] != pairs["high_id"]) & (pairs["answer_a"] != "") & (pairs["answer_b"] != "")


def distinct_pairs(batches: Iterable[pd.DataFrame], answers: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The pairs of these answers that a scorer must see, each once for its question, whichever model or variant gave
    it. Of a pair that has been given, only one number is kept."""
    known = pd.MultiIndex.from_frame(answers[["question", "answer_id"]].drop_duplicates())
    seen = np.array([-1])
    for batch in batches:
        pairs = batch.loc[needs_scorer(batch), [*ANSWER_PAIR, "answer_a", "answer_b", "state_a", "state_b"]]
        pairs = pairs.drop_duplicates(ANSWER_PAIR)
        low, high = (known.get_indexer(pd.MultiIndex.from_frame(pairs[["question", end]])) for end in ANSWER_PAIR[1:])
        numbers = low * len(known) + high
        is_new = seen[np.searchsorted(seen, numbers, side="right") - 1] != numbers
        seen = np.sort(np.concatenate([seen, numbers[is_new]]), kind="stable")
        yield pairs[is_new]


def pair_similarities(pairs: pd.DataFrame, scores: pd.DataFrame, scored: set[str]) -> pd.Series:
    """Each pair's similarity, or NaN.

    A question that is not in `scored` gets none at all. Counting its equal pairs alone, which need no scorer, would
    make an unfinished run look perfectly stable.
    """
    stored = pairs[ANSWER_PAIR].merge(scores[[*ANSWER_PAIR, "value"]], on=ANSWER_PAIR, how="left")["value"].to_numpy()
    values = np.where(needs_scorer(pairs), stored, pairs["low_id"] == pairs["high_id"])
    return pd.Series(values, index=pairs.index, dtype=float).where(pairs["question"].isin(scored))


def _attributes(rows: pd.DataFrame) -> pd.Series:
    codes, types = pd.factorize(rows["type"])
    return pd.Series(pd.Categorical([attribute_of(name) for name in types])[codes], rows.index)


def _usable(responses: pd.DataFrame) -> pd.DataFrame:
    return responses.filter([*MODEL_VARIANT, *_SIDE, "times"])[responses["state"] != "failed"]


def _under_one_template(firsts: pd.DataFrame, seconds: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for first, second in _matches(firsts, seconds, _ASKING):
        yield _one_template(_paired(firsts, first, seconds, second))


def _one_template(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.drop(columns="template_a").rename(columns={"template_b": "template"})


def _matches(firsts: pd.DataFrame, seconds: pd.DataFrame, key: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The positions of every two rows that agree on a key: an inner join, in the order of `firsts`."""
    kinds, _ = kinds_of(pd.concat([firsts[key], seconds[key]]), key)
    ours, theirs = kinds[: len(firsts)], kinds[len(firsts) :]
    order = np.argsort(theirs, kind="stable")
    starts, ends = (np.searchsorted(theirs[order], ours, side) for side in ("left", "right"))
    sizes = ends - starts
    batches = (sizes.cumsum() - sizes) // PAIRS_AT_ONCE
    for own in np.split(np.arange(len(firsts)), np.flatnonzero(np.diff(batches)) + 1):
        skipped = sizes[own].cumsum() - sizes[own]
        places = np.repeat(starts[own] - skipped, sizes[own]) + np.arange(sizes[own].sum())
        yield np.repeat(own, sizes[own]), order[places]


def _paired(firsts: pd.DataFrame, first: np.ndarray, seconds: pd.DataFrame, second: np.ndarray) -> pd.DataFrame:
    """The rows at these positions, side by side."""
    ids = firsts["answer_id"].to_numpy()[first], seconds["answer_id"].to_numpy()[second]
    times = firsts["times"].to_numpy(np.int32)[first] * seconds["times"].to_numpy(np.int32)[second]
    side, index = [name for name in _SIDE if name != "answer_id"], pd.RangeIndex(len(first))

    def taken(rows: pd.DataFrame, places: np.ndarray, names: list[str], ending: str) -> dict[str, pd.Series]:
        columns = {name + ending: rows[name] for name in names if name in rows}
        return {name: pd.Series(own.array.take(places), index, own.dtype, copy=False) for name, own in columns.items()}

    a = taken(firsts, first, [*side, "variant"], "_a")
    b = taken(seconds, second, MODEL_VARIANT, "") | taken(seconds, second, side, "_b")
    return pd.DataFrame(a | b | {"low_id": np.minimum(*ids), "high_id": np.maximum(*ids), "times": times}, copy=False)
