"""A rate over questions, with its interval."""

from dataclasses import dataclass, replace

import pandas as pd

from ..prose import counted, percent
from ..records import Bounded
from .bounded import RATE_BOUNDS, mean_interval
from .resampling import Units, Values


@dataclass(frozen=True)
class Share(Bounded):
    """`count` is the number of votes, variants or flips behind it."""

    count: int = 0
    questions: int = 0
    reason: str | None = None

    def complement(self) -> "Share":
        value, low, high = (None if bound is None else 1 - bound for bound in (self.value, self.high, self.low))
        return replace(self, value=value, low=low, high=high)

    def __str__(self) -> str:
        if self.value is None:
            return self.reason or "–"
        return f"{percent(self.value)} ({self.interval(percent)}; {counted(self.questions, 'question')})"


def share_of(values: Values, count: int, units: Units = None) -> Share:
    """From one value for each question."""
    return Share(float(values.mean()), *mean_interval(values, RATE_BOUNDS, units), count, len(values))


def share(values: pd.Series, questions: pd.Series, missing: str) -> Share:
    """Averaged within each question first. A NaN does not count."""
    known = values.notna().to_numpy()
    means = values[known].astype(float).groupby(questions.to_numpy()[known]).mean().to_numpy()
    return share_of(means, int(known.sum())) if len(means) else Share(reason=missing)
