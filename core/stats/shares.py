"""A rate over questions, with its interval."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..prose import counted, percent
from ..records import Bounded
from .bounded import RATE_BOUNDS, bound_quantiles, mean_interval
from .resampling import ALPHA, Units, Values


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


def weighted_share(values: pd.Series, questions: pd.Series, weights: pd.Series, missing: str) -> Share:
    """Averaged within each question first, which then counts by the mean of its weights. A NaN does not count."""
    known = values.notna().to_numpy()
    if not known.any():
        return Share(reason=missing)
    units, own = pd.factorize(questions.to_numpy()[known], sort=True)[0], weights.to_numpy(float)[known]
    totals = np.bincount(units, own)
    means = np.bincount(units, own * values[known].to_numpy(float)) / totals
    sizes, level = totals / np.bincount(units), np.array(1 - ALPHA / 2)
    low, high = -bound_quantiles(-means, 0.0, level, None, sizes), bound_quantiles(means, 1.0, level, None, sizes)
    return Share(float(np.average(means, weights=sizes)), float(low) + 0.0, float(high), int(known.sum()), len(means))
