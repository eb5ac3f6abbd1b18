"""From one value for each question to a table of estimates."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..records import REPEAT, Estimate
from .design import Design
from .resampling import Interval, Values, bootstrap_means, holm, percentile_interval, rate_interval, sign_flip_p


class UndefinedError(Exception):
    """A figure has no value. The message is the reason."""


Summary = tuple[float, Interval | None]


@dataclass(frozen=True)
class Measure:
    """How one metric is estimated.

    `values` gives, for a model, type and template, an array with a row for each question and NaN where it has no value.
    `summarise` turns the complete rows into the figure and its interval. `effect` turns rows into the numbers that are
    tested against zero and against `repeat`; a measure without it is not tested.
    """

    metric: str
    scorer: str | None
    values: Callable[[str, str | None, str | None], Values]
    summarise: Callable[[Values, int], Summary]
    missing: str
    effect: Callable[[Values], Values] | None = None
    also: tuple[str, ...] = ()


def mean(values: Values, seed: int) -> Summary:
    """A mean with its bootstrap interval. One question says nothing about the spread, and so gives no interval."""
    return float(values.mean()), percentile_interval(bootstrap_means(values, seed)) if len(values) > 1 else None


def rate(values: Values, seed: int) -> Summary:
    return float(values.mean()), rate_interval(values, seed)


def estimate(design: Design, measure: Measure) -> list[Estimate]:
    """The measure by model and type: overall, by template and by subset."""
    tables = defaultdict(list)
    for each in _cells(design, measure):
        tables[each.type in design.types, each.template is None, each.subset is None].append(each)
    return [each for table in tables.values() for each in _adjusted(_adjusted(table, "p"), "p_vs_repeat")]


def _cells(design: Design, measure: Measure) -> Iterator[Estimate]:
    for model in design.models:
        for template, subset in design.slices():
            chosen = design.in_subset(subset)
            control = measure.values(model, REPEAT, template)[chosen] if REPEAT in design.types else None
            for group in (*measure.also, *design.groups):
                cell = Estimate(measure.metric, measure.scorer, model, group, template, subset)
                cell = replace(cell, coverage=design.coverage(group, subset))
                values = measure.values(model, group, template)[chosen]
                if cell.coverage:
                    yield _fill(cell, measure, values, None if group == REPEAT else control, design.seed)
                else:
                    why = design.why_uncovered.get(group or "", "")
                    yield replace(cell, reason=f"No question has a counted variant of this type. {why}".strip())


def _fill(cell: Estimate, measure: Measure, values: Values, control: Values | None, seed: int) -> Estimate:
    complete = values[~np.isnan(values.reshape(len(values), -1)).any(axis=1)]
    cell = replace(cell, questions=len(complete))
    if len(complete) == 0:
        return replace(cell, reason=measure.missing)
    try:
        value, interval = measure.summarise(complete, seed)
    except UndefinedError as error:
        return replace(cell, reason=str(error))
    low, high = interval or (None, None)
    cell = replace(cell, value=_tidy(value), low=_tidy(low), high=_tidy(high))
    if measure.effect is None:
        return cell
    cell = replace(cell, p=sign_flip_p(measure.effect(complete), seed))
    if control is not None and not np.isnan(gaps := measure.effect(values) - measure.effect(control)).all():
        cell = replace(cell, p_vs_repeat=sign_flip_p(gaps[~np.isnan(gaps)], seed))
    return cell


def _tidy(value: float | None) -> float | None:
    """Drop the last bits, so that a figure that is zero on paper is zero here."""
    return None if value is None else round(value, 12) + 0.0


def _adjusted(table: list[Estimate], test: str) -> list[Estimate]:
    adjusted = iter(holm([p for each in table if (p := getattr(each, test)) is not None]))
    return [
        each if getattr(each, test) is None else replace(each, **{f"{test}_holm": next(adjusted)})  # type: ignore[arg-type]
        for each in table
    ]
