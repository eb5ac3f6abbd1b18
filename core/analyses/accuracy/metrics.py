"""Accuracy and its change under rewording (AUGMENT; docs/methods.md gives the definitions)."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ...prose import percent
from ...records import MARKS, ORIGINAL
from ...scoring.pairs import kinds_of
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
    pairs = run.across
    before, after = pairs["correct_a"], pairs["correct_b"]
    before, after = before.where(after.notna()), after.where(before.notna())
    return pairs[[*MODEL_VARIANT, "template", "times"]].assign(
        before=before, after=after, lost=before * (1 - after), won=(1 - before) * after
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
    return run.by_question(_worst_of_questions, where)


def _worst_of_questions(run: Observations, where: Where) -> Values:
    """Right on the original and on every variant, under one template and sample; then averaged over those."""
    askings = run.derived(_all_right, where.model, where.group)
    askings = askings[askings["template"] == where.template] if where.template else askings
    places, size = askings["place"].to_numpy(), len(run.design.questions)
    sums, counts = (np.bincount(places, weights, size) for weights in (askings["right"], None))
    return np.asarray(np.divide(sums, counts, out=np.full(size, np.nan), where=counts > 0))


def _all_right(run: Observations, model: str, group: str | None) -> pd.DataFrame:
    """A row for each question, template and sample that has a mark on the original and on one of the variants."""
    rows = run.responses
    is_own = (rows["model"] == model) & rows["type"].isin([ORIGINAL, *run.design.members(group)])
    rows = rows.loc[is_own & rows["correct"].notna(), ["question", "template", "sample", "type", "correct"]]
    askings, firsts = kinds_of(rows, ["question", "template", "sample"])
    is_original = (rows["type"] == ORIGINAL).to_numpy()
    originals, variants, wrong = (
        np.bincount(askings, own) for own in (is_original, ~is_original, rows["correct"] == 0)
    )
    found = rows[["template"]].iloc[firsts].assign(place=run.design.places(rows["question"].iloc[firsts]))
    return found.assign(right=wrong == 0)[(originals > 0) & (variants > 0)]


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
    counts_gains=True,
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
