"""Intervals and tests over questions. Every function takes one value for each question, and is seeded.

`units` says which questions belong together, and are resampled as one. Without it, each question is a unit.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr, ndtri, stdtrit

ALPHA = 0.05
ROUNDS = 2000
FLIPS = 2**14
# Beyond this many units, drawing every one of them costs much and changes nothing that is shown.
MANY, _OUTLYING = 400, 100
_GRID = 12  # Steps to 1.
_USUAL_COLUMNS = 16  # Tables up to this wide share their normal draws.
# Sums of equal similarities in another order differ by less than this, and are the same.
NOISE = 1e-9

Values = NDArray[np.float64]
Units = NDArray[np.int64] | None
Interval = tuple[float, float]


def bootstrap_means(values: Values, seed: int, units: Units = None) -> Values:
    """The mean of each resample of the units. They are sorted first, so their order never matters."""
    rows = unit_sums(np.column_stack([values, np.ones(len(values))]), units)
    rows = rows[np.lexsort(np.round(rows, 9).T)]
    totals = _draws(len(rows), seed) @ rows if len(rows) <= MANY else _totals_of_many(rows, seed)
    return np.asarray(totals[:, :-1] / totals[:, -1:]).reshape(ROUNDS, *values.shape[1:])


def _totals_of_many(rows: Values, seed: int) -> Values:
    """Only the most outlying rows are drawn one by one. The sum of the many others is drawn from its normal law."""
    centred = np.round(rows - rows.mean(0), 12)
    order = np.argsort(-((centred / np.maximum(centred.std(0), NOISE)) ** 2).sum(1).round(6), kind="stable")
    outlying, others = centred[order[:_OUTLYING]], centred[order[_OUTLYING:]]
    variances, axes = np.linalg.eigh(others.T @ others)
    counts, normals = _draws_of_many(seed, max(rows.shape[1], _USUAL_COLUMNS))
    spread = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    return np.asarray(rows.sum(0) + counts @ outlying + normals[:, : rows.shape[1]] @ spread)


def count_units(values: Values, units: Units) -> int:
    return len(values if units is None else np.unique(units))


def unit_sums(values: Values, units: Units) -> Values:
    if units is None:
        return values
    is_used = np.bincount(units) > 0
    sums = np.zeros((len(is_used), *values.shape[1:]))
    np.add.at(sums, units, values)
    return sums[is_used]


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


def sign_flip_p(differences: Values, seed: int, units: Units = None) -> float:
    """The two-sided p that paired differences are centred on zero.

    Where the non-zero differences are all of one size, this is McNemar's exact test. It is also exact up to 14 of them,
    or when they share a sign. It is sampled up to `MANY`, and beyond that follows the sum's normal law.
    """
    differences = unit_sums(differences, units)
    moved = np.sort(differences[np.abs(differences) > NOISE])
    if len(moved) == 0 or moved[0] > 0 or moved[-1] < 0:
        return min(1.0, 2.0 ** (1 - min(len(moved), 1000)))
    if np.ptp(np.abs(moved)) <= NOISE:
        return min(1.0, 2 * float(bdtr(min(np.sum(moved > 0), np.sum(moved < 0)), len(moved), 0.5)))
    if len(moved) > MANY:
        return float(2 * ndtr(-max(abs(moved.sum()) - np.abs(moved).min(), 0) / np.linalg.norm(moved)))
    sums = moved @ (_every_flip(len(moved)) if 2 ** len(moved) <= FLIPS else _flips(seed)[: len(moved)])
    return float(np.mean(np.abs(sums) >= abs(moved.sum()) - NOISE))


def relabelling_p(values: Values, column: int, units: Units = None) -> float:
    """The two-sided p that one column's sum is no different from what a column drawn anew in each unit would give.

    Unlike the sign-flip test, it does not take the values to be symmetric. It is exact on a grid, up to `MANY` units
    whose columns differ, and beyond that follows the sum's normal law.
    """
    rows = unit_sums(values, units)
    rows = np.rint((rows - rows.min(axis=1, keepdims=True)) * _GRID).astype(np.int64)
    if not len(rows := rows[rows.any(axis=1)]):
        return 1.0
    rows //= np.gcd.reduce(rows, axis=None)
    seen = rows[:, column].sum()
    if len(rows) > MANY:
        return float(2 * ndtr(-max(abs(seen - rows.mean(axis=1).sum()) - 0.5, 0) / rows.var(axis=1).sum() ** 0.5))
    law = reduce(np.convolve, (np.bincount(row) / len(row) for row in rows))
    return min(1.0, 2 * float(min(law[: seen + 1].sum(), law[seen:].sum())))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment. statsmodels has one, but it collects garbage on every call, which takes up to 0.3 s."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in stepped[np.argsort(order)]]


def random_source(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


@lru_cache(maxsize=128)
def _draws(size: int, seed: int) -> NDArray[np.uint8]:
    """How often each of `size` questions is drawn, in each round."""
    drawn = random_source(seed).integers(size, size=(ROUNDS, size)) + size * np.arange(ROUNDS)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(ROUNDS, size).astype(np.uint8)


@lru_cache(maxsize=2)
def _draws_of_many(seed: int, columns: int) -> tuple[Values, Values]:
    source = random_source(seed)
    return (source.poisson(1, (ROUNDS, _OUTLYING)) - 1).astype(np.float64), source.normal(size=(ROUNDS, columns))


@lru_cache(maxsize=16)
def _every_flip(size: int) -> Values:
    return np.asarray(2.0 * (np.arange(2**size) >> np.arange(size)[:, None] & 1) - 1)


@lru_cache(maxsize=1)
def _flips(seed: int) -> Values:
    """A sample of signs for each difference. It includes the observed ones."""
    signs = 2.0 * random_source(seed).integers(2, size=(MANY, FLIPS), dtype=np.uint8) - 1
    signs[:, 0] = 1
    return signs
