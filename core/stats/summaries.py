"""From one row of values for each question to a figure and its interval."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product

import numpy as np

from .bounded import RATE_BOUNDS, mean_interval
from .resampling import Interval, Units, Values, bootstrap_means, count_units, percentile_interval

_STEP = 1e-6


class UndefinedError(Exception):
    """A figure has no value. The message is the reason."""


Summary = tuple[float, Interval | None]


@dataclass(frozen=True)
class OfMeans:
    """A figure worked out from the columns' means. `formula` gives NaN where it has none.

    Where the `extremes` that a question's row can take are known, the interval is that for bounded values, cut to the
    figure's `span`. Otherwise it is the bootstrap's, which needs two units, and a figure in nearly every resample.
    """

    formula: Callable[..., Values]
    undefined: str = ""
    _: KW_ONLY
    extremes: Sequence[Sequence[float]] = ()
    span: Interval = (-math.inf, math.inf)
    linear: bool = False

    def __call__(self, values: Values, seed: int, units: Units) -> Summary:
        rows = values.reshape(len(values), -1)
        with np.errstate(all="ignore"):
            value = float(self.formula(*rows.mean(axis=0)))
        if not np.isfinite(value):
            raise UndefinedError(self.undefined)
        if not self.extremes:
            return value, self._bootstrap(rows, seed, units)
        by_question, bounds = self.linearised(rows)
        low, high = mean_interval(by_question, bounds, units)
        return value, (min(max(low, self.span[0]), value), max(min(high, self.span[1]), value))

    def linearised(self, values: Values) -> tuple[Values, Interval]:
        """A value for each question, whose mean is the figure; and the bounds of any further question's.

        A formula that is not linear is made so by the delta method. Without extremes, the bounds are −1 and 1, or
        wider where a question is.
        """
        rows = values.reshape(len(values), -1)
        centre, step = (np.zeros(rows.shape[1]), 1.0) if self.linear else (rows.mean(axis=0).round(12), _STEP)
        points = np.vstack([rows, *self.extremes])
        with np.errstate(all="ignore"):
            figure = self.formula(*centre)
            found = np.nan_to_num(figure + (self.formula(*(centre + step * (points - centre)).T) - figure) / step)
        reached = found if self.extremes else np.append(found, [-1, 1])
        return found[: len(rows)], (float(reached.min()), float(reached.max()))

    def change(self) -> "OfMeans":
        """For rows that hold two sides' columns: the second side's figure less the first's."""

        def gap(*means: Values) -> Values:
            half = len(means) // 2
            return self.formula(*means[half:]) - self.formula(*means[:half])

        extremes = [(*first, *second) for first, second in product(self.extremes, repeat=2)]
        width = self.span[1] - self.span[0]
        return OfMeans(gap, self.undefined, extremes=extremes, span=(-width, width), linear=self.linear)

    def _bootstrap(self, rows: Values, seed: int, units: Units) -> Interval | None:
        with np.errstate(all="ignore"):
            resampled = self.formula(*bootstrap_means(rows, seed, units).T)
        defined = np.isfinite(resampled)
        if count_units(rows, units) < 2 or defined.mean() < 0.975:
            return None
        return percentile_interval(resampled[defined], units)


MEAN = OfMeans(np.asarray, linear=True)
RATE = OfMeans(np.asarray, extremes=[(0,), (1,)], span=RATE_BOUNDS, linear=True)
RATE_CHANGE = OfMeans(np.asarray, extremes=[(-1,), (1,)], span=(-1, 1), linear=True)
