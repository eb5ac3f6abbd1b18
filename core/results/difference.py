"""One measure on two sides, as a measure of their difference."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..analyses.measure import Measure
from ..stats.resampling import Values
from ..stats.summaries import OfMeans

_STEP = 1e-6
_NOT_ON_BOTH = "No question has this figure on both sides."


def difference(measure: Measure, values: Callable[[str, str | None, str | None], Values]) -> Measure:
    """`values` gives side A's columns and then side B's. The figure is B − A, and each resample holds both sides."""
    formula = measure.summarise.formula

    def gap(*means: Values) -> Values:
        half = len(means) // 2
        return formula(*means[half:]) - formula(*means[:half])

    def by_question(rows: Values) -> Values:
        """Each question's own difference. For a ratio, it is linearised by the delta method."""
        centre, steps = rows.mean(0), _STEP * np.eye(rows.shape[1])
        with np.errstate(all="ignore"):
            slopes = np.nan_to_num((gap(*(centre + steps).T) - gap(*(centre - steps).T)) / (2 * _STEP)).round(7)
            return np.asarray(np.nan_to_num(gap(*centre) + (rows - centre) @ slopes).round(12))

    summarise = OfMeans(gap, measure.summarise.undefined)
    return replace(measure, values=values, summarise=summarise, missing=lambda: _NOT_ON_BOTH, effect=by_question)
