"""How many questions and pairs of replies flipped, for a figure that is a share of pairs or a difference of two."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..analyses.design import Design, complete, part_of
from ..analyses.estimates import Estimates
from ..analyses.metric import METRICS, Metric
from ..analyses.observations import Observations
from ..analyses.stability.flips import EXCESS_FLIP_RATE
from ..analyses.wording import writer
from ..prose import counted
from ..records import REPEAT, Coordinates, Estimate
from ..stats.resampling import Values

# What a scored pair did. Where a figure rests on marks, it is twice the first mark plus the second.
_HELD, _FLIPPED = 0, 1
_BOTH_WRONG, _WON, _LOST, _BOTH_RIGHT = range(4)
_BY_MOVE = {-1: _LOST, 1: _WON}
_WAYS = {_LOST: "from right to wrong", _WON: "from wrong to right"}
_WEIGHTS = (
    "The figure differs because it weighs all questions alike, and all the variants of a question, whereas some have "
    "more pairs than others."
)


class FlipCount(NamedTuple):
    """`questions` says how many questions flipped, and `pairs` how the figure follows, where that needs saying."""

    questions: str
    pairs: str


def counts_flips(metric: Metric) -> bool:
    return bool(metric.rests_on_flips or metric.evidence.moves or metric.evidence.event)


def questions_used(run: Estimates, estimate: Estimate) -> tuple[Values, np.ndarray]:
    """Every question's values, and which of the questions the figure was computed from."""
    measure = run.all_measures[estimate.metric, estimate.scorer]
    values = measure.values(estimate.model, estimate.type, estimate.template)
    return values, run.design.chosen(part_of(estimate)) & complete(values)


def is_behind(pairs: pd.DataFrame, design: Design, figure: Coordinates) -> pd.Series:
    """Which of these pairs are behind a figure."""
    is_own = (pairs["model"] == figure.model) & pairs["type"].isin(design.members(figure.type))
    if figure.template and not METRICS[figure.metric].evidence.spans_templates:
        is_own &= pairs["template"] == figure.template
    return is_own


def has_flipped(run: Estimates, estimate: Estimate) -> np.ndarray:
    """For each question, whether any of its pairs flipped. For a figure that counts none, whether a mark moved."""
    return np.asarray(sum(_tally(run, estimate, kind) for kind in _flips(METRICS[estimate.metric]))) > 0


def flip_count(run: Estimates, estimate: Estimate) -> FlipCount | None:
    metric = METRICS[estimate.metric]
    if not counts_flips(metric) or estimate.value is None:
        return None
    _, used = questions_used(run, estimate)

    def totals(figure: Estimate) -> list[int]:
        kinds = (_BOTH_WRONG, _WON, _LOST, _BOTH_RIGHT) if metric.evidence.moves else (_HELD, _FLIPPED)
        return [int(_tally(run, figure, kind)[used].sum()) for kind in kinds]

    own, did = totals(estimate), metric.evidence.event or "flipped"
    size = counted(sum(own), "pair")
    if len(metric.evidence.moves) > 1:
        said = f"Of {size} of replies, {own[_LOST]:,} went {_WAYS[_LOST]} and {own[_WON]:,} {_WAYS[_WON]}"
        share = (own[_WON] - own[_LOST]) / sum(own)
        if metric.scale == "percent":
            said += f", where {own[_LOST] + own[_BOTH_RIGHT]:,} had been right"
            share = 100 * (own[_WON] - own[_LOST]) / (own[_LOST] + own[_BOTH_RIGHT])
    else:
        (kind,) = _flips(metric)
        did += f" {_WAYS[kind]}" if metric.evidence.moves else ""
        said, share = f"Of {size} of replies, {own[kind]:,} {did}", own[kind] / sum(own)
    if metric is EXCESS_FLIP_RATE:
        again = totals(replace(estimate, type=REPEAT))
        said += f", and on asking twice {again[_FLIPPED]:,} of {sum(again):,}"
        share -= again[_FLIPPED] / sum(again)

    write, flipped = writer(run, estimate), int(has_flipped(run, estimate)[used].sum())
    questions = f"{flipped:,} of {counted(estimate.questions, 'question')} {did}"
    questions += " at least once." if flipped and sum(own) > estimate.questions else "."
    if metric.scale == "rate" and sum(own) == estimate.questions:
        return FlipCount(questions, "")
    found = write(round(share, 12))
    pairs = f"{said}. That makes {found}{' points' if metric.scale == 'points' else ''}."
    return FlipCount(questions, pairs if found == write(estimate.value) else f"{pairs} {_WEIGHTS}")


def _by_marks(metric: Metric) -> bool:
    return bool(metric.evidence.moves) or not counts_flips(metric)


def _flips(metric: Metric) -> list[int]:
    """The kinds of pair that it counts."""
    return [_BY_MOVE[move] for move in metric.evidence.moves or _BY_MOVE] if _by_marks(metric) else [_FLIPPED]


def _tally(run: Estimates, estimate: Estimate, kind: int) -> Values:
    figure = Coordinates(estimate.metric, estimate.scorer, estimate.model, estimate.type, estimate.template, None)
    return run.tally(_pairs_of_kind, figure, kind)


def _pairs_of_kind(run: Observations, figure: Coordinates, kind: int) -> pd.DataFrame:
    metric = METRICS[figure.metric]
    pairs = run.derived(metric.evidence.pairs)
    if _by_marks(metric):
        kinds = 2 * pairs["correct_a"] + pairs["correct_b"]
    else:
        kinds = metric.evidence.telling(pairs, figure.scorer or "")[0]
    return pairs.loc[(kinds == kind) & is_behind(pairs, run.design, figure), ["question", "times"]]
