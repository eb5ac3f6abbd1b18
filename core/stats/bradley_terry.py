"""Bradley–Terry strengths by Newton's method, for a stack of win matrices at once."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .resampling import Values

# The precision of a normal prior with a standard deviation of about 3.2, which is 550 Elo points.
PRIOR = 0.1
LONGEST_STEP, MOST_STEPS = 2.0, 200


def number_models(first: pd.Series, second: pd.Series) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    """The models in alphabetical order, and each vote's two as indices."""
    (codes_a, names_a), (codes_b, names_b) = pd.factorize(first), pd.factorize(second)
    names = names_a.union(names_b).sort_values()
    return list(names), names.get_indexer(names_a)[codes_a], names.get_indexer(names_b)[codes_b]


def tally(size: int, first: NDArray[np.intp], second: NDArray[np.intp], outcome: Values) -> Values:
    """How often each row's model beat each column's. An outcome is 1 if the first won, and a tie is half a win each."""
    cells = first * size + second
    won, played = (np.bincount(cells, weights, size * size).reshape(size, size) for weights in (outcome, None))
    return np.asarray(won + (played - won).T)


def needs_prior(wins: Values) -> NDArray[np.bool_]:
    """The likelihood has no peak where some models never lost to the rest, or never beat them."""
    reached = (wins > 0) | np.eye(wins.shape[-1], dtype=bool)
    for _ in range(wins.shape[-1].bit_length()):
        if reached.all():
            break
        steps = reached.astype(np.float32)
        reached = steps @ steps > 0
    return np.asarray(~reached.all(axis=(-1, -2)))


def fit(wins: Values, start: Values | None = None, tolerance: float = 1e-9) -> Values:
    """Natural-log strengths, centred on zero. The weak prior is used only where there would be none without it."""
    count, size = wins.shape[:2]
    prior, games, won = PRIOR * needs_prior(wins), wins + wins.swapaxes(1, 2), wins.sum(2)
    strengths = np.zeros((count, size)) + (0 if start is None else start)
    left, diagonal = np.arange(count), np.arange(size)
    for _ in range(MOST_STEPS):
        chances = _chances(strengths[left])
        expected = games * chances
        slope = won - expected.sum(2) - prior[:, None] * strengths[left]
        spread = expected * chances.swapaxes(1, 2)
        # Adding a constant to every strength changes nothing, so a term that holds their sum still is added.
        curvature = 1 / size - spread
        curvature[:, diagonal, diagonal] += spread.sum(2) + prior[:, None] + 1e-12
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        length = np.abs(step).max(1)
        strengths[left] += step / np.maximum(length / LONGEST_STEP, 1)[:, None]
        if not (moving := length > tolerance).all():
            left, games, won, prior = left[moving], games[moving], won[moving], prior[moving]
            if not len(left):
                break
    return np.asarray(strengths - strengths.mean(1, keepdims=True))


def standard_errors(wins: Values, strengths: Values) -> Values:
    """Each model's, from the likelihood's curvature, with the other models taken as known."""
    chances = _chances(strengths)
    return np.asarray((((wins + wins.T) * chances * chances.T).sum(1) + PRIOR) ** -0.5)


def _chances(strengths: Values) -> Values:
    powers = np.exp(strengths)
    return np.asarray(powers[..., :, None] / (powers[..., :, None] + powers[..., None, :]))
