"""Accuracy and its change under rewording (AUGMENT; docs/methods.md gives the definitions)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...records import ORIGINAL, Estimate
from ...stats.resampling import NOISE, Values
from ..design import Design, QuestionMeans
from ..measure import Measure, OfMeans, mean, rate

_NONE_RIGHT = "No original question was answered rightly, so there is no accuracy to lose."


@dataclass
class Accuracy:
    """`responses` has `correct`, from 0 to 1 and NaN where unknown. `across` has it for both sides of each pair.

    `missing` is the reason to give where no question has a value.
    """

    design: Design
    responses: pd.DataFrame
    across: pd.DataFrame
    missing: str
    _worst: dict[tuple[str, str | None], dict[str | None, Values]] = field(default_factory=dict)

    def matched(self, model: str, group: str | None, template: str | None) -> Values:
        """Two columns: each question's accuracy as it was written, and over the group's variants."""
        return np.column_stack([self._means[name].of(model, group, template) for name in ("before", "after")])

    def accuracy(self, model: str, group: str | None, template: str | None) -> Values:
        return self._means[ORIGINAL if group == ORIGINAL else "after"].of(model, group, template)

    def change(self, model: str, group: str | None, template: str | None) -> Values:
        return _gain(self.matched(model, group, template))

    def worst_case(self, model: str, group: str | None, template: str | None) -> Values:
        """Right on the original and on every variant, under one template and sample; then averaged over those."""
        if (model, group) not in self._worst:
            rows = self._pairs[self._pairs["sample_a"] == self._pairs["sample_b"]]
            rows = rows[(rows["model"] == model) & rows["type"].isin(self.design.members(group))]
            worst, ids = rows.groupby(["question", "template", "sample_a"])["both"].min(), list(self.design.questions)
            parts = [(None, worst), *worst.groupby("template")]
            self._worst[model, group] = {
                name: own.groupby("question").mean().reindex(ids).to_numpy(float) for name, own in parts
            }
        return np.asarray(self._worst[model, group].get(template, np.full(len(self.design.questions), np.nan)))

    @cached_property
    def measures(self) -> list[Measure]:
        relative = OfMeans(
            lambda before, after: np.where(before > NOISE, 100 * (after / before - 1), np.nan), _NONE_RIGHT
        )
        return [
            Measure("accuracy", None, self.accuracy, rate, self.missing, also=(ORIGINAL,)),
            Measure("matched_accuracy", None, self._means["before"].of, rate, self.missing),
            Measure("accuracy_change", None, self.change, mean, self.missing, np.asarray),
            Measure("relative_accuracy_change", None, self.matched, relative, self.missing, _gain),
            Measure("right_to_wrong", None, self._means["lost"].of, rate, self.missing, np.asarray),
            Measure("wrong_to_right", None, self._means["won"].of, rate, self.missing, np.asarray),
            Measure("worst_case_accuracy", None, self.worst_case, rate, self.missing),
        ]

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        pairs = self.across.dropna(subset=["correct_a", "correct_b"])
        before, after = pairs["correct_a"], pairs["correct_b"]
        keys = pairs[["model", "question", "type", "variant", "template", "sample_a", "sample_b"]]
        return keys.assign(
            before=before, after=after, lost=before * (1 - after), won=(1 - before) * after, both=before * after
        )

    @cached_property
    def _means(self) -> dict[str, QuestionMeans]:
        paired = {name: QuestionMeans(self.design, self._pairs, name) for name in ("before", "after", "lost", "won")}
        return paired | {ORIGINAL: QuestionMeans(self.design, self.responses, "correct")}


def hides(pooled: Estimate, cell: Estimate, pooled_is_significant: bool) -> bool:
    """Whether a pooled figure shows no effect, or one that falls short of the whole of the cell's interval."""
    if pooled.value is None or cell.value is None or cell.low is None or cell.high is None:
        return False
    if (pooled.value, pooled.questions) == (cell.value, cell.questions):  # The pool is this cell alone.
        return False
    return not pooled_is_significant or (pooled.value > cell.high if cell.value < 0 else pooled.value < cell.low)


def _gain(matched: Values) -> Values:
    return matched[:, 1] - matched[:, 0]
