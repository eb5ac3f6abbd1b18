"""Accuracy and its change under rewording (AUGMENT; docs/methods.md gives the definitions)."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ...prose import percent
from ...records import MARKS, ORIGINAL
from ...stats.resampling import NOISE, Values
from ...stats.summaries import RATE_CHANGE, OfMeans
from ...tables import MODEL_VARIANT
from ...variants.types import reversing_types
from ..metric import Evidence, Explained, Metric, Threshold
from ..observations import Observations, Where, of_responses

_NONE_RIGHT = "No original question was answered rightly, so there is no accuracy to lose."
_NO_MARKS = "No question here has an answer and a marked reply."


def keyed_metric(
    name: str, title: str, about: str, values: Callable[[Observations, Where], Values], **fields: Any
) -> Metric:
    """One that rests on the key, and so does not apply where the answer should change."""
    defaults: dict[str, Any] = {
        "applies": lambda group: group not in reversing_types(),
        "missing": lambda run, scorer: run.withheld.get(MARKS, _NO_MARKS),
        "evidence": Evidence(telling=mark_moved),
    }
    return Metric(name, title, about, values, analysis="accuracy", **(defaults | fields))


def mark_moved(pairs: pd.DataFrame, scorer: str) -> list[pd.Series]:
    lost = pairs["correct_a"] - pairs["correct_b"]
    return [lost.abs(), lost, pairs["flipped"]]


def _marked_pairs(run: Observations) -> pd.DataFrame:
    pairs = run.across.dropna(subset=["correct_a", "correct_b"])
    before, after = pairs["correct_a"], pairs["correct_b"]
    return pairs[[*MODEL_VARIANT, "template", "sample_a", "sample_b"]].assign(
        before=before, after=after, lost=before * (1 - after), won=(1 - before) * after, both=before * after
    )


def _accuracy(run: Observations, where: Where) -> Values:
    if where.group == ORIGINAL:
        return run.mean(of_responses, "correct", where)
    return run.mean(_marked_pairs, "after", where)


def _matched(run: Observations, where: Where) -> Values:
    """Two columns: each question's accuracy as it was written, and over the group's variants."""
    return np.column_stack([run.mean(_marked_pairs, column, where) for column in ("before", "after")])


def _gain(matched: Values) -> Values:
    return matched[:, 1] - matched[:, 0]


def _relative_change(before: Values, after: Values) -> Values:
    return np.where(before > NOISE, 100 * (after / before - 1), np.nan)


def _explain_matched(row: list[float]) -> Explained:
    before, after = row
    summary = f"Right {percent(before)} → {percent(after)}"
    return Explained({"matched_accuracy": before, "accuracy": after}, summary, before - after)


def _worst_case(run: Observations, where: Where) -> Values:
    by_template = run.derived(_worst_by_template, where.model, where.group)
    return by_template.get(where.template, np.full(len(run.design.questions), np.nan))


def _worst_by_template(run: Observations, model: str, group: str | None) -> dict[str | None, Values]:
    """Right on the original and on every variant, under one template and sample; then averaged over those."""
    rows = run.derived(_marked_pairs)
    chosen = (rows["model"] == model) & rows["type"].isin(run.design.members(group))
    rows = rows[chosen & (rows["sample_a"] == rows["sample_b"])]
    worst, ids = rows.groupby(["question", "template", "sample_a"])["both"].min(), list(run.design.questions)
    parts = [(None, worst), *worst.groupby("template")]
    return {template: own.groupby("question").mean().reindex(ids).to_numpy(float) for template, own in parts}


ACCURACY = keyed_metric(
    "accuracy",
    "Accuracy",
    "The share of right answers. A reply that gives no answer is not right.",
    _accuracy,
    higher_is_better=True,
    compared="first",
    of_originals=True,
)
MATCHED_ACCURACY = keyed_metric(
    "matched_accuracy",
    "Accuracy before",
    "The accuracy on the original wording of the questions that this type covers.",
    lambda run, where: run.mean(_marked_pairs, "before", where),
    higher_is_better=True,
)
ACCURACY_CHANGE = keyed_metric(
    "accuracy_change",
    "Change in points",
    "Accuracy on the reworded questions less accuracy on the same questions as written, in percentage points.",
    lambda run, where: _gain(_matched(run, where)),
    scale="points",
    summary=RATE_CHANGE,
    effect=np.asarray,
    higher_is_better=True,
    thresholds=(
        Threshold(
            "accuracy_drop",
            "Most accuracy lost, in points",
            "at most {} points of accuracy lost",
            title="Change in accuracy",
        ),
    ),
    evidence=Evidence(telling=mark_moved, moves=(-1, 1), blames=True),
    compared="yes",
)
RELATIVE_CHANGE = keyed_metric(
    "relative_accuracy_change",
    "Relative change",
    "The change in accuracy, as a percentage of the accuracy before rewording.",
    _matched,
    scale="percent",
    summary=OfMeans(_relative_change, _NONE_RIGHT, extremes=list(product((0, 1), repeat=2)), span=(-100, math.inf)),
    effect=_gain,
    higher_is_better=True,
    evidence=Evidence(_explain_matched, mark_moved, moves=(-1, 1)),
)
RIGHT_TO_WRONG = keyed_metric(
    "right_to_wrong",
    "Right → wrong",
    "The share of all answers that were right, and turned wrong.",
    lambda run, where: run.mean(_marked_pairs, "lost", where),
    effect=np.asarray,
    evidence=Evidence(telling=mark_moved, moves=(-1,), blames=True),
)
# A lucky answer is a sign of sensitivity too, so more is not better.
WRONG_TO_RIGHT = keyed_metric(
    "wrong_to_right",
    "Wrong → right",
    "The share of all answers that were wrong, and turned right.",
    lambda run, where: run.mean(_marked_pairs, "won", where),
    effect=np.asarray,
    evidence=Evidence(telling=mark_moved, moves=(1,)),
)
WORST_CASE = keyed_metric(
    "worst_case_accuracy",
    "Worst case",
    "The share of questions answered rightly as written and in every counted rewording.",
    _worst_case,
    higher_is_better=True,
    compared="yes",
)
ACCURACY_METRICS = (
    ACCURACY,
    MATCHED_ACCURACY,
    ACCURACY_CHANGE,
    RELATIVE_CHANGE,
    RIGHT_TO_WRONG,
    WRONG_TO_RIGHT,
    WORST_CASE,
)
