"""The pairs of replies that people label: for each model, half that the scorer calls changed and half that it does not.

Each half is a priority sample (Duffield, Lund and Thorup, 2007): a pair's `key` is a seeded uniform number over its
weight in the pooled flip rate, and the lowest keys come first. So any start of a half is a sample by weight, and a pair
that joins or leaves the run moves no other question's pairs.
"""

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
    while True:
        pairs = _labelled(run, _keyed(run, drawn))
        halves, _ = kinds_of(pairs, _HALF)
        rank = pd.Series(halves, pairs.index).groupby(halves).cumcount()
        last_label = rank.where(pairs["label"].notna(), -1).groupby(halves).transform("max")
        start = pairs[rank <= last_label + beyond]
        met = set(start["id"].dropna())
        unmet = {label.variant for id_, label in run.labels.items() if id_ not in met}
        cut = pairs.loc[pairs["is_last"] & pairs["variant"].isin(unmet), "variant"]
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
    if len(run.derived(_weights)):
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


def _weights(run: Observations) -> pd.Series:
    """By model and variant, the weight of each of its pairs in the pooled flip rate."""
    pairs = run.across[["model", "question", "variant", "times"]]
    pairs = pairs[run.across["type"].isin(run.design.perturbing) & run.across["flipped"].notna()]
    sizes = pairs.groupby(["model", "question", "variant"])["times"].sum()
    variants = sizes.groupby(["model", "question"]).transform("size")
    return (1 / (sizes * variants)).droplevel("question")


def _keyed(run: Observations, drawn: pd.DataFrame) -> pd.DataFrame:
    """Those that are behind the pooled flip rate, by `key`."""
    weight = run.derived(_weights).reindex(pd.MultiIndex.from_frame(drawn[["model", "variant"]])).to_numpy()
    is_pooled = ~np.isnan(weight) & drawn["flipped"].notna() & drawn["template"].isin(run.design.templates)
    return drawn.assign(weight=weight, key=drawn["draw"] / weight)[is_pooled].sort_values("key")


def _labelled(run: Observations, pairs: pd.DataFrame) -> pd.DataFrame:
    own = pairs[pairs["variant"].isin({label.variant for label in run.labels.values()})]
    ids = pd.Series([pair.id for pair in reply_pairs(own)], own.index, object)
    said = {id_: float(label.decision == "changed") for id_, label in run.labels.items()}
    return pairs.assign(id=ids, label=ids.map(said).astype(float))
