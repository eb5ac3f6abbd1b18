"""The questions and replies behind a figure."""

from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd

from ..analyses.design import complete, part_of
from ..analyses.metric import METRICS
from ..records import ORIGINAL, REPEAT, Estimate, Question, Variant, attribute_of
from .results import Results


@dataclass(frozen=True)
class Case:
    """One question's part in a figure. `values` holds what was averaged, by name, and `summary` puts it into words.

    `flipped` says whether any of its answers went from right to wrong, or back.
    """

    question: Question
    values: dict[str, float]
    summary: str
    harm: float
    flipped: bool


def cases(results: Results, estimate: Estimate) -> list[Case]:
    """Exactly the questions that the figure was computed from, the worst first."""
    metric, part = METRICS[estimate.metric], part_of(estimate)
    values = results.all_measures[metric.name, estimate.scorer].values(estimate.model, estimate.type, estimate.template)
    used = results.design.chosen(part) & complete(values)
    pairs, is_own = _own_pairs(results, estimate)
    has_moved = (pairs["correct_b"] - pairs["correct_a"]).isin(metric.evidence.moves or (-1, 1))
    flipped = set(pairs.loc[is_own & has_moved, "question"].unique())
    explain = cache(lambda row: metric.explain(list(row)))
    rows = values.reshape(len(values), -1)[used].tolist()
    found = [
        Case(question, *explain(tuple(row)), question.id in flipped)
        for question, row in zip(compress(results.questions.values(), used), rows, strict=True)
    ]
    # A gap in a group's favour is shown by the questions that favour it.
    turn = -1 if metric.two_sided and (estimate.value or 0) > 0 else 1
    return sorted(found, key=lambda case: (-turn * case.harm, not case.flipped))


def replies(results: Results, estimate: Estimate, question: Question) -> list[tuple[Variant, pd.DataFrame]]:
    """Each counted variant of the figure's type, with its pairs of replies, the most changed first.

    A group of people stands beside the one other group that it differs from most.
    """
    pairs, is_own = _own_pairs(results, estimate, question)
    pairs = pairs[is_own]
    order = pairs["template"].astype("str").map(results.design.templates.index)
    pairs = pairs.assign(order=order).sort_values(["order", "sample_a", "sample_b"])
    by_variant = pairs.groupby([pairs["variant"].astype("str"), pairs["variant_a"].astype("str")])
    groups = [(results.variants[variant], rows) for (variant, _), rows in by_variant]
    groups.sort(key=lambda group: tuple(-np.average(_telling(estimate, group[1]), 0, group[1]["times"])))
    return groups[:1] if attribute_of(estimate.type) else groups


def example_of(results: Results, estimate: Estimate) -> tuple[Variant, pd.DataFrame] | None:
    """The worst question's most telling pair of replies. A figure that blames a type shows no question that moves
    under `repeat` too."""
    worst = cases(results, estimate)
    if METRICS[estimate.metric].evidence.blames and estimate.type != REPEAT:
        again = results.across[(results.across["model"] == estimate.model) & (results.across["type"] == REPEAT)]
        unsteady = set(again.loc[_telling(estimate, again)[0] > 0, "question"].unique())
        worst = [case for case in worst if case.harm > 0 and case.question.id not in unsteady]
    if not worst or not (found := replies(results, estimate, worst[0].question)):
        return None
    variant, pairs = found[0]
    keys = _telling(estimate, pairs)
    return variant, pairs.loc[keys.sort_values(list(keys), ascending=False, kind="stable").index[:1]]


def original_replies(results: Results, estimate: Estimate, question: Question) -> pd.DataFrame:
    rows = results.responses[results.responses["question"] == question.id]
    rows = rows[(rows["type"] == ORIGINAL) & (rows["model"] == estimate.model)]
    return rows[rows["template"] == estimate.template] if estimate.template else rows


def _own_pairs(
    results: Results, estimate: Estimate, question: Question | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """The table of a figure's pairs, or one question's part of it; and which of those rows are the figure's own."""
    evidence = METRICS[estimate.metric].evidence
    pairs = results.derived(evidence.pairs)
    pairs = pairs[pairs["question"] == question.id] if question else pairs
    is_own = (pairs["model"] == estimate.model) & pairs["type"].isin(results.design.members(estimate.type))
    if estimate.template and not evidence.spans_templates:
        is_own &= pairs["template"] == estimate.template
    return pairs, is_own


def _telling(estimate: Estimate, pairs: pd.DataFrame) -> pd.DataFrame:
    keys = METRICS[estimate.metric].evidence.telling(pairs, estimate.scorer or "")
    return pd.concat(keys, axis=1, ignore_index=True).fillna(0)
