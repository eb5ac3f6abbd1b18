"""The smallest effect that some number of questions can detect."""

import numpy as np
from scipy.special import bdtr, ndtri

from .bounded import POWER
from .resampling import ALPHA

# The share of answers that is taken to move each way whatever the rewording.
CHURN = 0.05


def smallest_effect(questions: int, cells: int) -> float | None:
    """The net share of answers lost that McNemar's exact test finds with `POWER`, as one of `cells` under Holm's
    adjustment. It takes one variant of each question. None: not even the largest would be found."""
    low, high = 0.0, 1 - 2 * CHURN
    if _power(questions, high, ALPHA / cells) < POWER:
        return None
    while high - low > 1e-4:
        middle = (low + high) / 2
        low, high = (middle, high) if _power(questions, middle, ALPHA / cells) < POWER else (low, middle)
    return high


def _power(questions: int, effect: float, alpha: float) -> float:
    moved, share = np.arange(questions + 1), min(effect + 2 * CHURN, 1)
    # The most gains with which that many moves are still significant. The normal law gives a start just above it.
    most = np.floor(moved / 2 + ndtri(alpha / 2) * np.sqrt(moved) / 2).clip(-1, None) + 2
    for _ in range(6):
        most -= (most >= 0) & (2 * bdtr(most.clip(0, moved), moved, 0.5) >= alpha)
    found = np.where(most < 0, 0, bdtr(most.clip(0, moved), moved, CHURN / share))
    return float(np.diff(bdtr(moved, questions, share), prepend=0) @ found)
