"""Cohen's κ between two people who each answer yes or no.

The usual normal interval has no width when they always agree. So, as in `bounded`, the units get Dirichlet weights, and
one more is added: of whichever kind lowers κ most for the lower bound, and raises it most for the upper. It may also be
half of each kind of agreement, or of disagreement, since κ moves only if both are there.
"""

import numpy as np

from ..records import Bounded
from .resampling import ALPHA, Units, Values, random_source, unit_sums

_DRAWS = 4000


def kappa(first: Values, second: Values, units: Units = None, seed: int = 0) -> Bounded:
    """The answers are 0 or 1. κ has no value where both people gave one answer throughout."""
    kinds = np.eye(4)
    tables = unit_sums(kinds[(2 * first + second).astype(int)], units)
    if np.isnan(value := float(_kappa(tables.sum(0)))):
        return Bounded()
    alike, counts = np.unique(tables, axis=0, return_counts=True)
    weights = random_source(seed).gamma([*counts, 1], size=(_DRAWS, len(counts) + 1))
    drawn, added = weights[:, :-1] @ alike, weights[:, -1:] * tables.sum(1).max()
    kappas = np.array([_kappa((drawn + added * kind).T) for kind in (*kinds, *(kinds + kinds[::-1])[:2] / 2)])
    low, high = np.quantile(kappas.min(0), ALPHA / 2), np.quantile(kappas.max(0), 1 - ALPHA / 2)
    return Bounded(value, min(float(low), value), max(float(high), value))


def _kappa(table: Values) -> Values:
    neither, second, first, both = table
    by_chance = (neither + second) * (second + both) + (neither + first) * (first + both)
    with np.errstate(invalid="ignore"):
        return np.asarray(2 * (neither * both - first * second) / by_chance)
