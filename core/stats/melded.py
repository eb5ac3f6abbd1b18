"""Intervals for a figure that is worked out from several rates (melding: Fay, Proschan and Brittain, 2015).

Each rate's bounds have a Beta law, as in `bounded`. The figure's upper bound is a quantile of its value under those
laws, with each rate at whichever bound raises it, and the lower likewise.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..records import Bounded
from .bounded import bound_quantiles
from .resampling import ALPHA, Units, Values

# Evenly spread levels for up to three rates, in place of random draws: the multiples of irrational steps.
_LEVELS = (0.5 + np.outer(1.2207440846 ** -np.arange(1.0, 4), np.arange(4096))) % 1


class Rate(NamedTuple):
    """The weighted mean of values from 0 to 1. With no values it is `assumed`, and could be anything."""

    values: Values
    units: Units = None
    weights: Values | None = None
    assumed: float = 0.0

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights)) if len(self.values) else self.assumed


def melded(formulas: Sequence[Callable[..., Values]], rates: Sequence[Rate]) -> list[Bounded]:
    """Each formula takes the rates, and is monotone in each. Where it has no value it gives NaN."""
    bounds = [_bounds(rate, levels) for rate, levels in zip(rates, _LEVELS, strict=False)]
    found = []
    for formula in formulas:
        with np.errstate(invalid="ignore"):
            value = float(formula(*np.array([rate.mean for rate in rates])))
            corners = np.array([formula(*corner) for corner in product(*bounds)])
        low = float(np.quantile(np.fmin.reduce(corners), ALPHA / 2))
        high = float(np.quantile(np.fmax.reduce(corners), 1 - ALPHA / 2))
        found.append(Bounded() if np.isnan(value) else Bounded(value, min(low, value), max(high, value)))
    return found


def _bounds(rate: Rate, levels: Values) -> tuple[Values, Values]:
    if not len(rate.values):
        return np.zeros_like(levels), np.ones_like(levels)
    lower = -bound_quantiles(-rate.values, 0, 1 - levels, rate.units, rate.weights)
    return lower + 0.0, bound_quantiles(rate.values, 1, levels, rate.units, rate.weights)
