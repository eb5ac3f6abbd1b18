"""A rate over questions, where the graphs may count unequally."""

import numpy as np
import pandas as pd

from ...stats.bounded import bound_quantiles
from ...stats.resampling import ALPHA
from ...stats.shares import Share


def weighted_share(values: pd.Series, questions: pd.Series, weights: pd.Series, missing: str) -> Share:
    """Averaged within each question first, which then counts by the mean of its weights. A NaN does not count."""
    known = values.notna().to_numpy()
    if not known.any():
        return Share(reason=missing)
    units, own = pd.factorize(questions.to_numpy()[known], sort=True)[0], weights.to_numpy(float)[known]
    totals = np.bincount(units, own)
    means = np.bincount(units, own * values[known].to_numpy(float)) / totals
    sizes, level = totals / np.bincount(units), np.array(1 - ALPHA / 2)
    low, high = -bound_quantiles(-means, 0.0, level, None, sizes), bound_quantiles(means, 1.0, level, None, sizes)
    return Share(float(np.average(means, weights=sizes)), float(low) + 0.0, float(high), int(known.sum()), len(means))
