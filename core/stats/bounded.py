"""Intervals for a mean of values in known bounds, which hold for rare events too.

The upper bound is Gaffke's (2005): add one value at the top of the range, and take a quantile of the mean under
Dirichlet(1, …, 1) weights. That law is replaced here by the Beta law with the same two moments, which needs no draws.
On values of 0 and 1 the result is Clopper and Pearson's interval. A unit of several questions is one value, weighted
by its size, and the added value takes the largest size.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv

from .resampling import ALPHA, NOISE, Interval, Units, Values, random_source, unit_sums

RATE_BOUNDS = (0.0, 1.0)
POWER = 0.8
MOST_ADVISED = 20_000  # Questions. A figure that needs more than this lies on its limit for any practical purpose.
_FUTURES = 1000
_GRID = 100


def mean_interval(values: Values, bounds: Interval, units: Units = None, alpha: float = ALPHA) -> Interval:
    return -upper_bound(-values, -bounds[0], units, alpha) + 0.0, upper_bound(values, bounds[1], units, alpha)


def upper_bound(values: Values, most: float, units: Units = None, alpha: float = ALPHA) -> float:
    """The top of the two-sided interval, for values that cannot exceed `most`."""
    return float(bound_quantiles(values, most, np.array(1 - alpha / 2), units))


def bound_quantiles(
    values: Values, most: float, levels: Values, units: Units = None, weights: Values | None = None
) -> Values:
    """The upper bound at each of these one-sided levels. A unit's size is the sum of its `weights`."""
    if most - values.min() <= NOISE:
        return np.full_like(levels, most)
    sample = _Scaled.of(values, most, units, weights)
    law = _beta_law(_terms(sample.means, sample.sizes).sum(0), len(sample.sizes), sample.sizes.max())
    return np.asarray(sample.least + (most - sample.least) * betaincinv(*law, levels))


def fewest_units(limit: float) -> int:
    """With fewer, even a flawless model's interval reaches past this limit on a rate."""
    return math.ceil(math.log(ALPHA / 2) / math.log(1 - limit) - NOISE)


def questions_to_clear(values: Values, most: float, limit: float, units: Units = None, seed: int = 0) -> int | None:
    """How many further questions bring the upper bound within a limit four times in five, if they are drawn from
    those seen so far. None: the mean is not within the limit, or only just."""
    if values.mean() >= limit - NOISE:
        return None
    sample = _Scaled.of(values, most, units)
    count, terms = len(sample.sizes), _terms(sample.means, sample.sizes)
    # Units of one size and nearly one value are drawn as one kind, so that the work does not grow with the run.
    _, owners, seen = np.unique(sample.sizes * 2 * _GRID + (sample.means * _GRID).round(), False, True, True)
    kinds = unit_sums(terms, owners) / seen[:, None]
    scaled_limit = min((limit - sample.least) / (most - sample.least), 1.0)

    def is_enough(added: int) -> bool:
        futures = terms.sum(0) + random_source(seed).multinomial(added, seen / count, _FUTURES) @ kinds
        cleared = betainc(*_beta_law(futures.T, count + added, sample.sizes.max()), scaled_limit) >= 1 - ALPHA / 2
        return bool(cleared.mean() >= POWER)

    too_few, enough = 0, math.ceil(MOST_ADVISED * count / len(values))
    if not is_enough(enough):
        return None
    while enough - too_few > max(1, enough // 200):
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return math.ceil(enough * len(values) / count)


@dataclass(frozen=True)
class _Scaled:
    """The units' means, scaled to run from 0 at the `least` of them to 1 at the top of the range."""

    means: Values
    sizes: Values
    least: float

    @classmethod
    def of(cls, values: Values, most: float, units: Units, weights: Values | None = None) -> "_Scaled":
        weights = np.ones(len(values)) if weights is None else weights
        sizes = unit_sums(weights, units)
        means = unit_sums(weights * values, units) / sizes
        least = float(means.min())
        return cls((means - least) / (most - least), sizes, least)


def _terms(means: Values, sizes: Values) -> Values:
    """For each unit, its part in the sums that the weighted mean and its variance need."""
    return np.column_stack([sizes, sizes * means, sizes**2, sizes**2 * means, (sizes * means) ** 2])


def _beta_law(sums: Values, count: int, largest: float) -> tuple[Values, Values]:
    """Its two parameters, from the sums of `count` units' terms. The value at 1 is added here."""
    weight, total, squares, first, second = sums
    mean = (total + largest) / (weight + largest)
    spread = np.maximum(second - 2 * mean * first + mean**2 * squares, 0) + (largest * (1 - mean)) ** 2
    variance = spread / (weight + largest) ** 2 * (count + 1) / (count + 2)
    strength = mean * (1 - mean) / variance - 1
    return mean * strength, (1 - mean) * strength
