"""Bradley–Terry fits to many resamples of the same pairs of models.

Among many models most pairs never meet, and solving for a Newton step takes the cube of their number. So the work is
done on the pairs that met, by a truncated Newton method: each step is found by conjugate gradients with Jacobi's
preconditioner. Every array has a column for each resample.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .bradley_terry import LONGEST_STEP, MOST_STEPS, PRIOR, fit
from .resampling import Values

# Up to this many models, solving for each step directly is the quicker.
_MOST_FOR_DIRECT = 20
# A fit ends with a step this short. What error is left is about its square.
_TOLERANCE = 1e-4
_LOOSEST, _TIGHTEST = 0.1, 1e-4

_Rough = NDArray[np.float32]
_Bits = NDArray[np.uint8]


@dataclass(frozen=True)
class Pairs:
    """The pairs that met, among models that are numbered from 0 up to `size`. Each model is in some pair."""

    size: int
    first: NDArray[np.intp]
    second: NDArray[np.intp]

    @cached_property
    def gaps(self) -> sparse.csr_array:
        """The incidence matrix, which gives each pair its first model's value less its second's."""
        count = len(self.first)
        cells = (np.tile(np.arange(count), 2), np.concatenate([self.first, self.second]))
        return sparse.csr_array((np.repeat(np.array([1, -1], np.float32), count), cells), shape=(count, self.size))

    @cached_property
    def net(self) -> sparse.csc_array:
        """Gives each model the sum over the pairs in which it is first, less that over those in which it is second."""
        return self.gaps.T

    @cached_property
    def total(self) -> sparse.csc_array:
        """Gives each model the sum over its pairs."""
        return abs(self.net)

    @cached_property
    def arcs_by_head(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """Of the pairs forward and then backward: their order by where they lead, where each then comes from, and
        where those that lead to each model start."""
        tails, heads = np.concatenate([self.first, self.second]), np.concatenate([self.second, self.first])
        order = np.argsort(heads)
        return order, tails[order], np.searchsorted(heads[order], np.arange(self.size))


def refit(pairs: Pairs, won: Values, lost: Values, start: Values) -> Values:
    """What `fit` gives, with a row for each resample. `won` and `lost` are those of each pair's first model."""
    if pairs.size > _MOST_FOR_DIRECT:
        return _newton(pairs, won, lost, start).T
    wins = np.zeros((won.shape[1], pairs.size, pairs.size))
    wins[:, pairs.first, pairs.second], wins[:, pairs.second, pairs.first] = won.T, lost.T
    return fit(wins, start, _TOLERANCE)


def _newton(pairs: Pairs, won: Values, lost: Values, start: Values) -> Values:
    prior = np.where(_needs_prior(pairs, won, lost), PRIOR, 0.0)
    games, net_wins = won + lost, pairs.net @ won
    strengths = np.repeat(start[:, None], won.shape[1], axis=1)
    left, length = np.arange(won.shape[1]), np.ones(won.shape[1])
    for _ in range(MOST_STEPS):
        own = np.take(strengths, left, axis=1)
        powers = np.exp(own)
        firsts = np.take(powers, pairs.first, axis=0)
        chances = firsts / (firsts + np.take(powers, pairs.second, axis=0))
        expected = games * chances
        slope = net_wins - pairs.net @ expected - prior * own
        spread = expected * (1 - chances)
        # Far from the peak, a rough step does as well as an exact one.
        step = _conjugate_gradients(pairs, spread, prior, slope, np.clip(length**2, _TIGHTEST, _LOOSEST))
        length = np.abs(step).max(0)
        strengths[:, left] = own + step / np.maximum(length / LONGEST_STEP, 1)
        if not (moving := length > _TOLERANCE).any():
            break
        if not moving.all():
            left, prior, length = left[moving], prior[moving], length[moving]
            games, net_wins = games.compress(moving, axis=1), net_wins.compress(moving, axis=1)
    return np.asarray(strengths - strengths.mean(0))


def _conjugate_gradients(pairs: Pairs, spread: Values, prior: Values, slope: Values, accuracy: Values) -> _Rough:
    """The Newton step that sums to zero, to a relative `accuracy`. Single precision will do for a step, since the next
    slope is exact again."""
    weights, ridge = spread.astype(np.float32), prior.astype(np.float32)
    residual = (slope - slope.mean(0)).astype(np.float32)
    diagonal = pairs.total @ weights + ridge + 1e-12

    def preconditioned() -> tuple[_Rough, _Rough]:
        scaled = residual / diagonal
        scaled -= scaled.mean(0)
        return scaled, _dots(residual, scaled)

    step: _Rough = np.zeros_like(residual)
    direction, error = preconditioned()
    goal = np.maximum(error * accuracy**2, 1e-24)
    for _ in range(2 * pairs.size):
        if not (unsolved := error > goal).any():
            break
        curved = pairs.net @ (weights * (pairs.gaps @ direction)) + ridge * direction
        length = _ratios(error, _dots(direction, curved), unsolved)
        step += length * direction
        residual -= length * curved
        scaled, new_error = preconditioned()
        direction = scaled + _ratios(new_error, error, unsolved) * direction
        error = new_error
    return step


def _dots(first: _Rough, second: _Rough) -> _Rough:
    return np.asarray(np.einsum("ij,ij->j", first, second))


def _ratios(above: _Rough, below: _Rough, wanted: NDArray[np.bool_]) -> _Rough:
    return np.asarray(np.divide(above, below, out=np.zeros_like(above), where=wanted & (below > 0)))


def _needs_prior(pairs: Pairs, won: Values, lost: Values) -> NDArray[np.bool_]:
    """Whether the wins fail to lead from every model to every other. Each resample is followed in one bit."""
    wins, losses = np.packbits(won > 0, axis=1), np.packbits(lost > 0, axis=1)
    linked = _reached(pairs, wins, losses) & _reached(pairs, losses, wins)
    return np.asarray(np.unpackbits(np.bitwise_and.reduce(linked), count=won.shape[1]) == 0)


def _reached(pairs: Pairs, forward: _Bits, backward: _Bits) -> _Bits:
    """The models that breadth-first search reaches from the first. `forward` leads from a pair's first model to its
    second, and `backward` the other way."""
    order, tails, starts = pairs.arcs_by_head
    arcs = np.take(np.vstack([forward, backward]), order, axis=0)
    reached = np.zeros((pairs.size, arcs.shape[1]), np.uint8)
    reached[0] = 0xFF
    while True:
        further = reached | np.bitwise_or.reduceat(np.take(reached, tails, axis=0) & arcs, starts)
        if np.array_equal(further, reached):
            return reached
        reached = further
