"""The limits that a run has set on its metrics."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import InputError, shorten, suggest
from ..prose import exact
from ..records import ORIGINAL, REPEAT, attribute_of
from ..spec import Spec, Thresholds
from ..variants.types import probe_types
from .metric import METRICS, Metric, Threshold


class Limit(NamedTuple):
    """A threshold with its value, which is the most harm allowed."""

    metric: Metric
    threshold: Threshold
    most: float

    @property
    def level(self) -> float:
        """On the metric's own scale, on which harm may be negative."""
        return self.metric.harm_sign * self.most

    @property
    def written(self) -> str:
        unit = {"rate": "%", "points": " points"}.get(self.metric.scale, "")
        return _one_point("±" * self.metric.two_sided + exact(self.metric.points * self.level) + unit)

    @property
    def sides(self) -> tuple[int, ...]:
        """The directions in which it can be passed."""
        return (1, -1) if self.metric.two_sided else (self.metric.harm_sign,)

    def titled(self, scorer: str | None) -> str:
        return self.threshold.title or self.metric.titled(scorer)

    def holds_for(self, type_: str | None, pools: Iterable[str]) -> bool:
        if self.threshold.type:
            return type_ == self.threshold.type
        if self.metric.of_groups or attribute_of(type_):
            return self.metric.of_groups and bool(attribute_of(type_))
        return type_ not in (None, ORIGINAL, REPEAT, *probe_types(), *pools)

    def __str__(self) -> str:
        return _one_point(self.threshold.words.format(exact(self.metric.points * self.most)))


def _one_point(text: str) -> str:
    return re.sub(r"(?<![\d.])1 points", "1 point", text)


def thresholds() -> dict[str, tuple[Metric, Threshold]]:
    """By their keys in a run file."""
    return {threshold.key: (metric, threshold) for metric in METRICS.values() for threshold in metric.thresholds}


def limits_of(spec: Spec) -> list[Limit]:
    """With those that the given ones imply."""
    known, given = thresholds(), spec.thresholds.given
    for key in given.keys() - known.keys():
        raise InputError(
            f'thresholds: unknown key "{shorten(key)}". {suggest(key, [*known, *Thresholds.model_fields])}'
        )
    implied = {other: most for key in given for other, most in known[key][1].implies.items()}
    return [Limit(*known[key], (implied | given)[key]) for key in known if key in implied | given]


def check_limits(spec: Spec) -> None:
    for metric, threshold, _ in limits_of(spec):
        if threshold.key not in spec.thresholds.given:
            continue
        place = f"thresholds.{threshold.key}"
        if metric.analysis not in (None, *spec.analyses):
            raise InputError(f"{place}: the run has no {metric.analysis} analysis. Add it, or remove that limit.")
        if lack := threshold.lacks(spec):
            raise InputError(f"{place}: {lack}, or remove that limit.")


def limit_warnings(spec: Spec) -> Iterator[str]:
    return filter(None, (limit.threshold.warning(spec) for limit in limits_of(spec)))
