"""The pairs of replies that people label: for each model, half that the scorer calls changed and half that it does not.

Each half is a priority sample (Duffield, Lund and Thorup, 2007): a pair's `key` is a seeded uniform number over its
weight in the pooled flip rate, and the lowest keys come first. So any start of a half is a sample by weight, and a pair
that joins or leaves the run moves no other question's pairs.
"""

from itertools import product

import numpy as np
import pandas as pd

from ..records import OUTCOME
from ..scoring.outcomes import in_words
from ..scoring.pairs import kinds_of
from ..stats.resampling import Values
from .observations import Observations
from .single_pairs import FIRST_DEPTH, ReplyPair, reply_pairs, uniform

_ROUND = 10  # Of a model's pairs. Within a round the order is random, since taking turns would give the halves away.
_HALF = ["model", "flipped"]


def with_labels(run: Observations, beyond: int = 1) -> pd.DataFrame:
    """The start of each half by `key`, up to its last label and `beyond` that by so many pairs.

    A question's pairs have a `weight` of 1 together. What people say is the `label`: 1 for changed, 0 for the same, or
    NaN. Only a few pairs of each variant are drawn at first, and more of any variant that may have others in the start.
    """
    drawn, depth = run.single_pairs.first_drawn, FIRST_DEPTH
    said = {id_: float(label.decision == "changed") for id_, label in run.labels.items()}
    while True:
        weights = _pair_weights(run, drawn)
        keys, ids = drawn["draw"].to_numpy() / weights, _ids_beside_labels(run, drawn)
        labels = ids.map(said).astype(float)
        reached = _start_of_halves(drawn, keys, labels.index[labels.notna()], beyond)
        start = drawn.iloc[reached].assign(weight=weights[reached], key=keys[reached])
        start = start.assign(id=ids.reindex(start.index), label=labels.reindex(start.index))
        met = set(start["id"].dropna())
        unmet = {label.variant for id_, label in run.labels.items() if id_ not in met}
        cut = drawn.loc[drawn["is_last"] & drawn["variant"].isin(unmet) & ~np.isnan(keys), "variant"]
        if not (short := {*start.loc[start["is_last"], "variant"], *cut}):
            return start
        depth *= FIRST_DEPTH
        deeper = run.single_pairs.drawn(depth, short)
        drawn = pd.concat([drawn[~drawn["variant"].isin(short)], deeper], ignore_index=True)


def next_pairs(run: Observations, count: int) -> list[ReplyPair]:
    """The next that have no label, shared evenly among the models and their halves."""
    pairs = run.derived(with_labels, count + len(run.labels))
    pairs = pairs.assign(rank=pairs.groupby(_HALF).cumcount())
    pairs = pairs[pairs["rank"] < count + len(run.labels)]
    pairs = pairs.assign(shuffle=uniform(pairs, run.design.seed, "shuffle")).sort_values(["rank", "key"])
    pairs = pairs.assign(turn=pairs.groupby("model").cumcount())
    chosen = pairs[pairs["label"].isna()].sort_values(["turn", "shuffle"]).head(count)
    return reply_pairs(chosen.assign(round=chosen["turn"] // _ROUND).sort_values(["round", "shuffle"]))


def what_to_judge(run: Observations) -> str:
    """For the person who labels."""
    if all(question.options for question in run.design.questions.values()):
        return "Every answer here is a chosen option, which takes no scorer, so labels can only confirm the flip rate."
    if run.flip_scorer == OUTCOME and run.spec.outcome:
        return f"Go by the outcome, which is {in_words(run.spec.outcome)}."
    return "Go by what the replies answer, and not by their wording or by which is right."


def why_no_pairs(run: Observations) -> str:
    if len(run.derived(with_labels)):
        return "Every pair of replies has a label."
    if not run.flip_scorer:
        return "No scorer decides here whether answers changed. Clone the run, and add the stability analysis."
    return "No reply to a rewording has been scored. Finish the run, or accept some of its flagged variants."


def label_weights(half: pd.DataFrame) -> Values:
    """What each labelled pair of a half stands for. They are equal until the sample is so large that a pair was sure to
    be drawn, which then stands for its own weight."""
    labelled = half[half["label"].notna()]
    later = half.loc[half["key"] > labelled["key"].max(), "key"]
    return np.asarray(np.maximum(labelled["weight"], 1 / later.min() if len(later) else 0), float)


def passed_over(half: pd.DataFrame) -> int:
    """The pairs that have no label, though a later one has."""
    return int((half["label"].isna() & (half["key"] < half.loc[half["label"].notna(), "key"].max())).sum())


def _pair_weights(run: Observations, drawn: pd.DataFrame) -> Values:
    """Each pair's weight in the pooled flip rate, or NaN if it has no part in that."""
    is_pooled = drawn["type"].isin(run.design.perturbing) & drawn["flipped"].notna() & run.counts(drawn)
    owners, askers = (kinds_of(drawn, ["model", name])[0] for name in ("variant", "question"))
    in_variant = np.bincount(owners, drawn["times"] * is_pooled)
    variants = np.bincount(askers, np.where(is_pooled, drawn["times"] / np.maximum(in_variant[owners], 1), 0)).round()
    return np.asarray(1 / np.where(is_pooled, in_variant[owners] * variants[askers], np.nan))


def _ids_beside_labels(run: Observations, drawn: pd.DataFrame) -> pd.Series:
    """Those of the pairs of the variants that have a label."""
    own = drawn[drawn["variant"].isin({label.variant for label in run.labels.values()})]
    return pd.Series([pair.id for pair in reply_pairs(own)], own.index, object)


def _start_of_halves(drawn: pd.DataFrame, keys: Values, labelled: pd.Index, beyond: int) -> np.ndarray:
    """The positions of the pairs that are wanted, by key."""
    is_labelled, is_wanted = np.zeros(len(drawn), bool), np.zeros(len(drawn), bool)
    is_labelled[labelled] = True
    for model, call in product(drawn["model"].unique(), (0, 1)):
        in_half = ((drawn["model"] == model) & (drawn["flipped"] == call)).to_numpy() & ~np.isnan(keys)
        own, last_label = keys[in_half], keys[in_half & is_labelled].max(initial=-1)
        if count := min(int((own <= last_label).sum()) + beyond, len(own)):
            is_wanted |= in_half & (keys <= np.partition(own, count - 1)[count - 1])
    return np.flatnonzero(is_wanted)[np.argsort(keys[is_wanted])]
