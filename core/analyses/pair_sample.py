"""The pairs of replies that people label: for each model, half that the scorer calls changed and half that it does not.

Each half is a priority sample (Duffield, Lund and Thorup, 2007): a pair's `key` is a seeded uniform number over its
weight in the pooled flip rate, and the lowest keys come first. So any start of a half is a sample by weight, and a pair
that joins or leaves the run moves no other question's pairs.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..records import OUTCOME, digest
from ..scoring.outcomes import in_words
from ..stats.resampling import Values
from .observations import Observations

_PLACE = ["model", "variant", "template", "sample_a", "sample_b"]
_ROUND = 10  # Of a model's pairs. Within a round the order is random, since taking turns would give the halves away.


class ReplyPair(NamedTuple):
    """A model's reply to a question as written, and its reply to a variant."""

    id: str
    model: str
    question: str
    variant: str
    first: str
    second: str

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "ReplyPair":
        """From a row of `ACROSS_PAIRS`. The id's letter keeps a spreadsheet from reading it as a number."""
        texts = row["answer_a"], row["answer_b"]
        id_ = "p" + digest(*(row[name] for name in _PLACE), *texts)[:15]
        return cls(id_, row["model"], row["question"], row["variant"], *texts)


def reply_pairs(rows: pd.DataFrame) -> list[ReplyPair]:
    return [ReplyPair.of(row) for row in rows.to_dict("records")]


def pooled_pairs(run: Observations) -> pd.DataFrame:
    """The pairs behind the pooled flip rate, by `key`. A question's pairs have a `weight` of 1 together."""
    pairs = run.across[run.across["type"].isin(run.design.perturbing) & run.across["flipped"].notna()]
    in_variant = pairs.groupby(["model", "variant"])["flipped"].transform("size")
    variants = (1 / in_variant).groupby([pairs["model"], pairs["question"]]).transform("sum").round()
    weight = 1 / (in_variant * variants)
    pairs = pairs.assign(weight=weight, key=_uniform(pairs, run.design.seed, "key") / weight)
    return pairs.sort_values("key")


def with_labels(run: Observations) -> pd.DataFrame:
    """`pooled_pairs`, with what people say as `label`: 1 for changed, 0 for the same, or NaN."""
    pairs = run.derived(pooled_pairs)
    own = pairs[pairs["variant"].isin({label.variant for label in run.labels.values()})]
    given = (run.labels.get(pair.id) for pair in reply_pairs(own))
    labels = [float(label.decision == "changed") if label else np.nan for label in given]
    return pairs.assign(label=pd.Series(labels, own.index, float))


def next_pairs(run: Observations, count: int) -> list[ReplyPair]:
    """The next that have no label, shared evenly among the models and their halves."""
    pairs = run.derived(with_labels)
    pairs = pairs.assign(rank=pairs.groupby(["model", "flipped"]).cumcount())
    pairs = pairs[pairs["rank"] < count + len(run.labels)]
    pairs = pairs.assign(shuffle=_uniform(pairs, run.design.seed, "shuffle")).sort_values(["rank", "key"])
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
    if len(run.derived(pooled_pairs)):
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


def _uniform(pairs: pd.DataFrame, seed: int, use: str) -> Values:
    hashes = pd.util.hash_pandas_object(pairs[_PLACE], index=False).to_numpy()
    return np.asarray(pd.util.hash_array(hashes ^ np.uint64(int(digest(seed, use)[:16], 16))) / 2.0**64)
