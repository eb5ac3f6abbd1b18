"""The questions and replies behind a figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from ..analyses.metric import METRICS
from ..analyses.observations import Observations
from ..records import ORIGINAL, REPEAT, Estimate, Question, Variant, attribute_of
from .flip_count import counts_flips, has_flipped, is_behind, questions_used
from .results import Results


@dataclass(frozen=True)
class Case:
    """One question's part in a figure. `values` holds what was averaged, by name, and `summary` puts it into words.

    `flipped` says whether any of its pairs is one that the figure counts; or, where it counts none, moved a mark.
    """

    question: Question
    values: dict[str, float]
    summary: str
    harm: float
    flipped: bool


def cases(results: Results, estimate: Estimate) -> list[Case]:
    """Exactly the questions that the figure was computed from, the flipped and the worst first."""
    return list(_cases(results, estimate))


def _cases(results: Results, estimate: Estimate) -> Iterator[Case]:
    metric = METRICS[estimate.metric]
    values, used = questions_used(results, estimate)
    has_moved = has_flipped(results, estimate)[used]
    rows, kinds = np.unique(values.reshape(len(values), -1)[used], axis=0, return_inverse=True)
    explained = [metric.explain(row) for row in rows.tolist()]
    # A gap in a group's favour is shown by the questions that favour it.
    turn = -1 if metric.two_sided and (estimate.value or 0) > 0 else 1
    harms = np.array([own.harm for own in explained])[kinds.ravel()]
    questions = list(compress(results.questions.values(), used))
    keys = [-turn * harms, ~has_moved] if counts_flips(metric) else [~has_moved, -turn * harms]
    for at in np.lexsort(keys):  # By the last key first.
        own = explained[kinds.flat[at]]
        yield Case(questions[at], own.values, own.summary, own.harm, bool(has_moved[at]))


def replies(results: Results, estimate: Estimate, question: Question) -> list[tuple[Variant, pd.DataFrame]]:
    """Each counted variant of the figure's type with its pairs of replies, the most changed first.

    A group of people stands beside the one other group that it differs from most.
    """
    pairs = METRICS[estimate.metric].evidence.pairs(results.of_question(question.id))
    pairs = pairs[is_behind(pairs, results.design, estimate)]
    order = pairs["template"].astype("str").map(results.design.templates.index)
    is_quiet = (_telling(estimate, pairs)[0] == 0) & counts_flips(METRICS[estimate.metric])
    pairs = pairs.assign(quiet=is_quiet, order=order).sort_values(["quiet", "order", "sample_a", "sample_b"])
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


def _unsteady(run: Observations, metric: str, scorer: str | None, model: str) -> pd.DataFrame:
    again = run.across[(run.across["model"] == model) & (run.across["type"] == REPEAT)]
    return again[METRICS[metric].evidence.telling(again, scorer or "")[0] > 0]


def _telling(estimate: Estimate, pairs: pd.DataFrame) -> pd.DataFrame:
    keys = METRICS[estimate.metric].evidence.telling(pairs, estimate.scorer or "")
    return pd.concat(keys, axis=1, ignore_index=True).fillna(0)
