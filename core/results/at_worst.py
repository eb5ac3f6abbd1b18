"""A run's pairs, with the worst assumed of each that is missing. Calls do not fail at random: a content filter, for
one, fails the variants."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import pandas as pd

from ..analyses.observations import Observations, Revision
from ..records import ORIGINAL, REPEAT
from ..scoring.pairs import across_pairs, baseline_pairs, distinct_replies, within_pairs
from ..tables import similarity_column
from .counted import CountedRows

_LOST = "lost"


class AtWorst(Observations):
    """A pair is missing if a call for it failed, or if its model may have changed between its two replies.

    Less noise makes a larger excess, so a missing pair of `repeat` counts as unchanged, unless it is the
    `noise` that is in question.
    """

    def __init__(self, run: CountedRows, noise: bool) -> None:
        super().__init__()
        self._run, self._stored, self._noise = run, run.stored, noise
        self.spec, self.design, self.variants = run.spec, run.design, run.variants
        self.votes, self.flip_scorer, self.withheld = run.votes, run.flip_scorer, run.withheld

    @cached_property
    def revision(self) -> Revision[Observations] | None:  # type: ignore[override]
        if not self._run.revision:
            return None
        earlier, changed, is_changed = self._run.revision
        return Revision(earlier.derived(AtWorst, self._noise), changed.derived(AtWorst, self._noise), is_changed)

    @cached_property
    def responses(self) -> pd.DataFrame:
        return self._run.responses

    @cached_property
    def lost(self) -> pd.DataFrame:  # type: ignore[override]
        rows = self._stored.responses
        return self._run.of(rows[rows["state"] == "failed"])

    @cached_property
    def across(self) -> pd.DataFrame:
        lost = self._stored.tables.across(self._lost(across_pairs(self._stored.to_pair(self._rows))))
        pairs = self._with_lost(self._run.across, lost)
        has_key = pairs["question"].isin([id_ for id_, asked in self.design.questions.items() if asked.has_answer])
        return pairs.assign(
            flipped=pairs["flipped"].fillna(((pairs["type"] != REPEAT) | self._noise).astype(float)),
            correct_a=pairs["correct_a"].fillna(1).where(has_key),
            correct_b=pairs["correct_b"].fillna(0).where(has_key),
        )

    @cached_property
    def within(self) -> pd.DataFrame:
        lost = self._stored.tables.within(self._lost(within_pairs(distinct_replies(self._rows))))
        pairs = self._with_lost(self._run.within, lost)
        worst = (pairs["type"] == ORIGINAL).astype(float)
        return pairs.fillna({similarity_column(scorer): worst for scorer in self.design.scorers})

    @cached_property
    def since_baseline(self) -> pd.DataFrame:
        pairs = baseline_pairs(self._stored.baseline_answers, self._stored.to_pair(self._rows))
        lost = self._stored.tables.across(self._lost(pairs))
        return self._with_lost(self._run.since_baseline, lost).fillna({"flipped": 1.0})

    @cached_property
    def _rows(self) -> pd.DataFrame:
        """The responses to the questions that have lost any."""
        rows = self._run.of(self._stored.responses)
        is_lost = (rows["state"] == "failed") | self._is_late(rows)
        state = pd.Categorical.from_codes(is_lost.astype(int), ["answered", _LOST])
        rows = rows.assign(state=state, correct=rows["correct"].mask(is_lost))
        return rows[rows["question"].isin(rows.loc[is_lost, "question"].unique())]

    def _lost(self, batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        lost = (pairs[(pairs["state_a"] == _LOST) | (pairs["state_b"] == _LOST)] for pairs in batches)
        return self._stored.tables.unscored(lost)

    def _with_lost(self, known: pd.DataFrame, lost: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([known[~self._is_late(known)], lost], ignore_index=True)

    def _is_late(self, table: pd.DataFrame) -> pd.Series:
        is_late = pd.Series(False, table.index)
        for model, variants in self._stored.asked_late.items():
            is_late |= (table["model"] == model) & table["variant"].isin(variants)
        return is_late
