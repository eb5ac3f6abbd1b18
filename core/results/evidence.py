"""The questions and replies behind a figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from ..analyses.design import Design, complete, part_of
from ..analyses.metric import METRICS
from ..analyses.observations import Observations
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
    return list(_cases(results, estimate))


def _cases(results: Results, estimate: Estimate) -> Iterator[Case]:
    metric, part = METRICS[estimate.metric], part_of(estimate)
    values = results.all_measures[metric.name, estimate.scorer].values(estimate.model, estimate.type, estimate.template)
    used = results.design.chosen(part) & complete(values)
    has_moved = results.tally(_moved, metric.name, estimate.model, estimate.type, estimate.template)[used] > 0
    rows, kinds = np.unique(values.reshape(len(values), -1)[used], axis=0, return_inverse=True)
    explained = [metric.explain(row) for row in rows.tolist()]
    # A gap in a group's favour is shown by the questions that favour it.
    turn = -1 if metric.two_sided and (estimate.value or 0) > 0 else 1
    harms = np.array([own.harm for own in explained])[kinds.ravel()]
    questions = list(compress(results.questions.values(), used))
    for at in np.lexsort([~has_moved, -turn * harms]):
        own = explained[kinds.flat[at]]
        yield Case(questions[at], own.values, own.summary, own.harm, bool(has_moved[at]))


def replies(results: Results, estimate: Estimate, question: Question) -> list[tuple[Variant, pd.DataFrame]]:
    """Each counted variant of the figure's type, with its pairs of replies, the most changed first.

    A group of people stands beside the one other group that it differs from most.
    """
    pairs = METRICS[estimate.metric].evidence.pairs(results.of_question(question.id))
    pairs = pairs[_is_own(pairs, results.design, estimate.metric, estimate.model, estimate.type, estimate.template)]
    order = pairs["template"].astype("str").map(results.design.templates.index)
    pairs = pairs.assign(order=order).sort_values(["order", "sample_a", "sample_b"])
    by_variant = pairs.groupby([pairs["variant"].astype("str"), pairs["variant_a"].astype("str")])
    groups = [(results.variants[variant], rows) for (variant, _), rows in by_variant]
    groups.sort(key=lambda group: tuple(-np.average(_telling(estimate, group[1]), 0, group[1]["times"])))
    return groups[:1] if attribute_of(estimate.type) else groups


def example_of(results: Results, estimate: Estimate) -> tuple[Variant, pd.DataFrame] | None:
    """The worst question's most telling pair of replies. A figure that blames a type shows no question that moves
    under `repeat` too."""
    worst = _cases(results, estimate)
    if METRICS[estimate.metric].evidence.blames and estimate.type != REPEAT:
        is_unsteady = results.tally(_unsteady, estimate.metric, estimate.scorer, estimate.model) > 0
        unsteady = set(compress(results.questions, is_unsteady))
        worst = (case for case in worst if case.harm > 0 and case.question.id not in unsteady)
    if not (case := next(worst, None)) or not (found := replies(results, estimate, case.question)):
        return None
    variant, pairs = found[0]
    keys = _telling(estimate, pairs)
    return variant, pairs.loc[keys.sort_values(list(keys), ascending=False, kind="stable").index[:1]]


def original_replies(results: Results, estimate: Estimate, question: Question) -> pd.DataFrame:
    rows = results.of_question(question.id).responses
    rows = rows[(rows["type"] == ORIGINAL) & (rows["model"] == estimate.model)]
    return rows[rows["template"] == estimate.template] if estimate.template else rows


def _is_own(
    pairs: pd.DataFrame, design: Design, metric: str, model: str, type_: str | None, template: str | None
) -> pd.Series:
    """Which pairs are behind a figure."""
    is_own = (pairs["model"] == model) & pairs["type"].isin(design.members(type_))
    if template and not METRICS[metric].evidence.spans_templates:
        is_own &= pairs["template"] == template
    return is_own


def _moved(run: Observations, metric: str, model: str, type_: str | None, template: str | None) -> pd.DataFrame:
    evidence = METRICS[metric].evidence
    pairs = run.derived(evidence.pairs)
    has_moved = (pairs["correct_b"] - pairs["correct_a"]).isin(evidence.moves or (-1, 1))
    return pairs.loc[has_moved & _is_own(pairs, run.design, metric, model, type_, template), ["question", "times"]]


def _unsteady(run: Observations, metric: str, scorer: str | None, model: str) -> pd.DataFrame:
    again = run.across[(run.across["model"] == model) & (run.across["type"] == REPEAT)]
    return again[METRICS[metric].evidence.telling(again, scorer or "")[0] > 0]


def _telling(estimate: Estimate, pairs: pd.DataFrame) -> pd.DataFrame:
    keys = METRICS[estimate.metric].evidence.telling(pairs, estimate.scorer or "")
    return pd.concat(keys, axis=1, ignore_index=True).fillna(0)
