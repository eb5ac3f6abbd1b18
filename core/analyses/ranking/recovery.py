"""How many graphs a majority vote needs to recover the true order: the paper's two theorems, and a simulation."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from ...stats.resampling import Values, random_source
from ...stats.shares import Share

# Models further apart than this are as good as never out of order while their neighbours are in order.
_WIDEST_GAP = 4
_TRIALS, _MOST_SIMULATED = 300, 400


class Enough(NamedTuple):
    """`right` is the share of wins that agree with the `all` ranking. The curves are chances, for each of `sizes`."""

    right: Share
    bounds: tuple[float, float] | None
    sizes: list[int]
    any_graphs: list[float]
    without_cycles: list[float]


def enough(right: Share, models: int, seed: int) -> Enough:
    p = (right.value or 0) - 0.5
    if (needed := bounds(models, p)) is None:
        return Enough(right, None, [], [], [])
    most = min(max(1.5 * needed[0], 9), _MOST_SIMULATED)
    # Odd numbers, since an even one can end in a draw.
    sizes = np.unique(np.linspace(0, most / 2, 25).astype(int) * 2 + 1).tolist()
    without_cycles = recovery_without_cycles(models, p, sizes, _TRIALS, seed)
    return Enough(right, needed, sizes, recovery(models, p, sizes).tolist(), without_cycles.tolist())


def bounds(models: int, p: float) -> tuple[float, float] | None:
    """Theorems 1 and 2: for any graphs, and for graphs without a 3-cycle. Each edge is right with probability ½ + p."""
    if not 0 < p < 0.5:
        return None
    plain = 4 * math.log(models) / math.log(1 / (1 - 4 * p * p))
    return plain, plain / 2


def recovery(models: int, p: float, sizes: list[int]) -> Values:
    """For each number of graphs, the chance that the vote gets every pair right. The pairs are independent."""
    return np.asarray(bdtrc(np.array(sizes) // 2, sizes, 0.5 + p) ** math.comb(models, 2))


def recovery_without_cycles(models: int, p: float, sizes: list[int], trials: int, seed: int) -> Values:
    """The same, by simulation. Such a graph is an order that follows Mallows's law, and is drawn by inserting one
    model after another."""
    random, phi = random_source(seed), (0.5 - p) / (0.5 + p)
    places = np.zeros((models, trials * max(sizes)), np.int16)
    for model in range(1, models):
        odds = np.cumsum(phi ** np.arange(model + 1))
        places[model] = model - np.searchsorted(odds / odds[-1], random.random(places.shape[1]))
        places[:model] += places[:model] >= places[model]
    orders, recovered = places.reshape(models, trials, -1), np.ones((trials, len(sizes)), bool)
    for gap in range(1, min(_WIDEST_GAP + 1, models)):
        right = (orders[:-gap] < orders[gap:]).cumsum(2, dtype=np.int16)[:, :, np.array(sizes) - 1]
        recovered &= (2 * right > np.array(sizes)).all(0)
    return np.asarray(recovered.mean(0))
