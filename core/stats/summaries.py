"""From one row of values for each question to a figure and its interval."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .resampling import Interval, Units, Values, bootstrap_means, count_units, percentile_interval, rate_interval


class UndefinedError(Exception):
    """A figure has no value. The message is the reason."""


Summary = tuple[float, Interval | None]


@dataclass(frozen=True)
class OfMeans:
    """A figure worked out from the columns' means, and anew in each resample. `formula` gives NaN where it has none.

    One unit says nothing about the spread, and gives no interval. Nor does a figure that many resamples lack.
    """

    formula: Callable[..., Values]
    undefined: str = ""

    def __call__(self, values: Values, seed: int, units: Units) -> Summary:
        rows = values.reshape(len(values), -1)
        with np.errstate(all="ignore"):
            value = float(self.formula(*rows.mean(axis=0)))
            resampled = self.formula(*bootstrap_means(rows, seed, units).T)
        if not np.isfinite(value):
            raise UndefinedError(self.undefined)
        defined = np.isfinite(resampled)
        if count_units(rows, units) < 2 or defined.mean() < 0.975:
            return value, None
        return value, percentile_interval(resampled[defined], units)


class _Rate(OfMeans):
    def __call__(self, values: Values, seed: int, units: Units) -> Summary:
        return float(values.mean()), rate_interval(values, seed, units)


MEAN, RATE = OfMeans(np.asarray), _Rate(np.asarray)
