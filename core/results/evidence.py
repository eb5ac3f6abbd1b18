"""The questions and replies behind a figure."""

from dataclasses import dataclass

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
    pairs = _pairs(results, estimate)
    moves = metric.evidence.moves or (-1, 1)
    flipped = set(pairs.loc[(pairs["correct_b"] - pairs["correct_a"]).isin(moves), "question"])
    found = []
    for question, row in zip(np.array(list(results.questions.values()))[used], values[used], strict=True):
        found.append(Case(question, *metric.explain(np.atleast_1d(row).tolist()), question.id in flipped))
    # A gap in a group's favour is shown by the questions that favour it.
    turn = -1 if metric.two_sided and (estimate.value or 0) > 0 else 1
    return sorted(found, key=lambda case: (-turn * case.harm, not case.flipped))


def replies(results: Results, estimate: Estimate, question: Question) -> list[tuple[Variant, pd.DataFrame]]:
    """Each counted variant of the figure's type, with its pairs of replies, the most changed first.

    A group of people stands beside the one other group that it differs from most.
    """
    pairs = _pairs(results, estimate, question)
    order = pairs["template"].astype("str").map(results.design.templates.index)
    pairs = pairs.assign(order=order).sort_values(["order", "sample_a", "sample_b"])
    groups = [(results.variants[variant], rows) for (variant, _), rows in pairs.groupby(["variant", "variant_a"])]
    groups.sort(key=lambda group: tuple(-_telling(estimate, group[1]).mean()))
    return groups[:1] if attribute_of(estimate.type) else groups


def example_of(results: Results, estimate: Estimate) -> tuple[Variant, pd.DataFrame] | None:
    """The worst question's most telling pair of replies. A figure that blames a type shows no question that moves
    under `repeat` too."""
    worst = cases(results, estimate)
    if METRICS[estimate.metric].evidence.blames and estimate.type != REPEAT:
        again = results.across[(results.across["model"] == estimate.model) & (results.across["type"] == REPEAT)]
        unsteady = set(again.loc[_telling(estimate, again)[0] > 0, "question"])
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


def _pairs(results: Results, estimate: Estimate, question: Question | None = None) -> pd.DataFrame:
    pairs = METRICS[estimate.metric].evidence.pairs(results)
    pairs = pairs[pairs["question"] == question.id] if question else pairs
    pairs = pairs[(pairs["model"] == estimate.model) & pairs["type"].isin(results.design.members(estimate.type))]
    if estimate.template and not METRICS[estimate.metric].evidence.spans_templates:
        return pairs[pairs["template"] == estimate.template]
    return pairs


def _telling(estimate: Estimate, pairs: pd.DataFrame) -> pd.DataFrame:
    keys = METRICS[estimate.metric].evidence.telling(pairs, estimate.scorer or "")
    return pd.concat(keys, axis=1, ignore_index=True).fillna(0)
