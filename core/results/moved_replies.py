"""Of a question that moved between the two sides of a comparison, the reply on each side that shows it best."""

from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analyses.metric import METRICS
from ..analyses.observations import Observations, Where
from ..records import ORIGINAL, Estimate, Question, Variant
from .differences import Differences
from .evidence import original_replies, replies
from .sides import Side


class ShownReply(NamedTuple):
    """One pair of replies to a `variant`; or, with no variant, one reply to the question as written."""

    variant: Variant | None
    row: pd.DataFrame


class _Candidate(NamedTuple):
    shown: ShownReply
    wording: tuple[Any, ...]
    harm: float
    answer: str


def own_figure(side: Side, difference: Estimate) -> Estimate:
    """Which of a side's own figures a difference rests on."""
    return Estimate(difference.metric, difference.scorer, side.model, difference.type, side.template, None)


def moved_replies(
    comparison: Differences, difference: Estimate, questions: tuple[Question, Question]
) -> tuple[ShownReply, ShownReply] | None:
    """A's and B's, under the type and template in which the question moved furthest the way that it moved in all.

    They answer the same wording, if the sides share one.
    """
    sides = (comparison.a, comparison.b)
    rows = [side.results.of_question(question.id) for side, question in zip(sides, questions, strict=True)]

    def rise(type_: str | None, templates: tuple[str | None, ...]) -> float:
        places = zip(sides, rows, questions, templates, strict=True)
        before, after = (
            _harm(own, difference, question, side.model, type_, name) for side, own, question, name in places
        )
        return after - before

    way = np.sign(rise(difference.type, (sides[0].template, sides[1].template)))
    settings = product(comparison.design.members(difference.type), _matched_templates(*sides))
    type_, templates = max(settings, key=lambda setting: np.nan_to_num(way * rise(*setting), nan=-np.inf))
    candidates = [
        _candidates(side, replace(own_figure(side, difference), type=type_, template=name), question)
        for side, name, question in zip(sides, templates, questions, strict=True)
    ]

    def merit(both: tuple[_Candidate, ...]) -> tuple[bool, bool, float, bool]:
        first, second = both
        moved = way * (second.harm - first.harm)
        return moved > 0, first.wording == second.wording, moved, first.answer != second.answer

    best = max(product(*candidates), key=merit, default=None)
    return (best[0].shown, best[1].shown) if best else None


def _matched_templates(a: Side, b: Side) -> list[tuple[str, str]]:
    """Those of the same text, or else any two."""
    pairs = list(product(a.templates, b.templates))
    return [(one, other) for one, other in pairs if a.templates[one] == b.templates[other]] or pairs


def _harm(
    rows: Observations, figure: Estimate, question: Question, model: str, type_: str | None, template: str | None
) -> float:
    metric, (place,) = METRICS[figure.metric], rows.design.places(pd.Series([question.id]))
    values = np.atleast_1d(metric.values(rows, Where(figure.scorer, model, type_, template))[place])
    return np.nan if np.isnan(values).any() else metric.explain(values.tolist()).harm


def _candidates(side: Side, figure: Estimate, question: Question) -> list[_Candidate]:
    metric, found = METRICS[figure.metric], []
    if figure.type == ORIGINAL:
        rows = original_replies(side.results, figure, question)
        harms = -rows["correct"] if metric.higher_is_better else rows["no_answer"]
        for at, (harm, answer) in enumerate(zip(harms.fillna(0), rows["answer"], strict=True)):
            found.append(_Candidate(ShownReply(None, rows.iloc[[at]]), (), harm, answer))
        return found
    for variant, pairs in replies(side.results, figure, question):
        pairs = pairs[pairs["template"] == figure.template]
        harms = (
            -pairs["correct_b"] if metric.higher_is_better else metric.evidence.telling(pairs, figure.scorer or "")[0]
        )
        wording = (variant.text, variant.context, variant.order)
        for at, (harm, answer) in enumerate(zip(harms.fillna(0), pairs["answer_b"], strict=True)):
            found.append(_Candidate(ShownReply(variant, pairs.iloc[[at]]), wording, harm, answer))
    return found
