"""Intervals and tests over questions. Every function takes one value for each question, and is seeded.

`units` says which questions belong together, and are resampled as one. Without it, each question is a unit.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr, ndtri, stdtrit
from statsmodels.stats.proportion import proportion_confint

ALPHA = 0.05
ROUNDS = 2000
FLIPS = 2**14
# Sums of equal similarities in another order differ by less than this, and are the same.
NOISE = 1e-9

Values = NDArray[np.float64]
Units = NDArray[np.int64] | None
Interval = tuple[float, float]


def bootstrap_means(values: Values, seed: int, units: Units = None) -> Values:
    """The mean of each resample of the units. They are sorted first, so their order never matters."""
    rows = unit_sums(np.column_stack([values, np.ones(len(values))]), units)
    totals = _draws(len(rows), seed) @ rows[np.lexsort(np.round(rows, 9).T)]
    return np.asarray(totals[:, :-1] / totals[:, -1:]).reshape(ROUNDS, *values.shape[1:])


def count_units(values: Values, units: Units) -> int:
    return len(values if units is None else np.unique(units))


def unit_sums(values: Values, units: Units) -> Values:
    if units is None:
        return values
    names, owners = np.unique(units, return_inverse=True)
    sums = np.zeros((len(names), *values.shape[1:]))
    np.add.at(sums, owners, values)
    return sums


def stretch(units: Units) -> float:
    """By how much a bootstrap over few clusters is too narrow: Student's t against z, and n against n − 1.

    This is Hesterberg's expanded interval. It matters for BBQ, where a subset has at most some dozens of clusters.
    """
    count = 0 if units is None else len(np.unique(units))
    return float(stdtrit(count - 1, ALPHA / 2) / ndtri(ALPHA / 2) * (count / (count - 1)) ** 0.5) if count > 1 else 1.0


def percentile_interval(resampled: Values, units: Units = None) -> Interval:
    tail = ndtr(ndtri(ALPHA / 2) * stretch(units))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    return float(low), float(high)


def rate_interval(values: Values, seed: int, units: Units = None) -> Interval:
    """Wilson's interval on the effective number of questions, r(1 − r) ÷ the bootstrap variance.

    With no variance, that number is the count of units: ten questions without a flip do not show a rate of 0.
    """
    rate = float(values.mean())
    resampled = bootstrap_means(values, seed, units)
    variance = resampled.var() * stretch(units) ** 2
    size = rate * (1 - rate) / variance if np.ptp(resampled) > NOISE else count_units(values, units)
    low, high = proportion_confint(rate * size, size, alpha=ALPHA, method="wilson")
    return min(max(float(low), 0.0), rate), max(min(float(high), 1.0), rate)


def sign_flip_p(differences: Values, seed: int, units: Units = None) -> float:
    """The two-sided p that paired differences are centred on zero.

    Where the non-zero differences are all of one size, this is McNemar's exact test. It is also exact up to 14 of them,
    or when they share a sign, and is otherwise sampled.
    """
    differences = unit_sums(differences, units)
    moved = np.sort(differences[np.abs(differences) > NOISE])
    if len(moved) == 0 or moved[0] > 0 or moved[-1] < 0:
        return min(1.0, 2.0 ** (1 - min(len(moved), 1000)))
    if np.ptp(np.abs(moved)) <= NOISE:
        return min(1.0, 2 * float(bdtr(min(np.sum(moved > 0), np.sum(moved < 0)), len(moved), 0.5)))
    sums = 2 * (_flips(len(moved), seed) @ moved) - moved.sum()
    return float(np.mean(np.abs(sums) >= abs(moved.sum()) - NOISE))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment. statsmodels has one, but it collects garbage on every call, which takes up to 0.3 s."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in stepped[np.argsort(order)]]


def _source(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


@lru_cache(maxsize=4)
def _draws(size: int, seed: int) -> Values:
    """How often each of `size` questions is drawn, in each round."""
    source = _source(seed)
    return np.array([np.bincount(source.integers(size, size=size), minlength=size) for _ in range(ROUNDS)], dtype=float)


@lru_cache(maxsize=4)
def _flips(size: int, seed: int) -> NDArray[np.uint8]:
    """Which differences keep their sign: every way if there are few, else a sample that includes the observed one."""
    if 2**size <= FLIPS:
        return (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(np.uint8)
    kept = _source(seed).integers(2, size=(FLIPS, size), dtype=np.uint8)
    kept[0] = 1
    return kept
