"""A run's pairs, with the worst assumed of each that is missing. Calls do not fail at random: a content filter, for
one, fails the variants."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from ..analyses.observations import Observations
from ..records import ORIGINAL, REPEAT
from ..scoring.pairs import across_pairs, baseline_pairs, within_pairs
from ..tables import similarity_column
from .stored import StoredRun

_LOST = "lost"


class AtWorst(Observations):
    """A pair is missing if a call for it failed, or if its model may have changed between its two replies.

    Less noise makes a larger excess, so a missing pair of `repeat` counts as unchanged, unless it is the
    `noise` that is in question. `counted` keeps the rows of a table that enter the figures.
    """

    def __init__(
        self, run: Observations, stored: StoredRun, counted: Callable[[pd.DataFrame], pd.DataFrame], noise: bool
    ) -> None:
        super().__init__()
        self._run, self._stored, self._noise = run, stored, noise
        self.spec, self.design, self.responses = run.spec, run.design, run.responses
        self.votes, self.flip_scorer, self.withheld = run.votes, run.flip_scorer, run.withheld
        rows = counted(stored.responses)
        self.variants, self.lost = run.variants, rows[rows["state"] == "failed"]
        is_lost = (rows["state"] == "failed") | self._is_late(rows)
        rows = rows.assign(state=np.where(is_lost, _LOST, "answered"), correct=rows["correct"].mask(is_lost))
        self._rows = rows[rows["question"].isin(rows.loc[is_lost, "question"])]

    @cached_property
    def across(self) -> pd.DataFrame:
        pairs = self._with_lost(self._run.across, across_pairs(self._rows))
        has_key = pairs["question"].isin([id_ for id_, asked in self.design.questions.items() if asked.has_answer])
        return pairs.assign(
            flipped=pairs["flipped"].fillna(((pairs["type"] != REPEAT) | self._noise).astype(float)),
            correct_a=pairs["correct_a"].fillna(1).where(has_key),
            correct_b=pairs["correct_b"].fillna(0).where(has_key),
        )

    @cached_property
    def within(self) -> pd.DataFrame:
        pairs = self._with_lost(self._run.within, within_pairs(self._rows))
        worst = (pairs["type"] == ORIGINAL).astype(float)
        return pairs.fillna({similarity_column(scorer): worst for scorer in self.design.scorers})

    @cached_property
    def since_baseline(self) -> pd.DataFrame:
        pairs = baseline_pairs(self._stored.baseline_answers, self._rows)
        return self._with_lost(self._run.since_baseline, pairs).fillna({"flipped": 1.0})

    def _with_lost(self, known: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
        lost = pairs[(pairs["state_a"] == _LOST) | (pairs["state_b"] == _LOST)]
        return pd.concat([known[~self._is_late(known)], lost.filter(known.columns)], ignore_index=True)

    def _is_late(self, table: pd.DataFrame) -> pd.Series:
        is_late = pd.Series(False, table.index)
        for model, variants in self._stored.asked_late.items():
            is_late |= (table["model"] == model) & table["variant"].isin(variants)
        return is_late
