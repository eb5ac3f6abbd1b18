"""A run's estimates. Each table is worked out when first asked for, since a page shows few of them."""

from collections.abc import Sequence
from functools import cached_property

from ..records import REPEAT, Estimate
from ..stats.resampling import ALPHA
from .design import Part, part_of
from .measure import Measure, estimate
from .metric import METRICS, Metric
from .observations import Observations

MeasureKey = tuple[str, str | None]  # A metric and its scorer.


class Estimates(Observations):
    @cached_property
    def measures(self) -> dict[MeasureKey, Measure]:
        """Each scorer's metrics, and then the others."""
        metrics = [metric for metric in self._metrics if not metric.cases]
        return {
            (metric.name, scorer): metric.measure(self, scorer)
            for scorer in (*self.design.scorers, None)
            for metric in metrics
            if metric.by_scorer == bool(scorer)
        }

    @cached_property
    def all_measures(self) -> dict[MeasureKey, Measure]:
        """With those of the metrics that have cases."""
        split = [(metric, case) for metric in self._metrics if metric.cases for case in metric.cases(self)]
        return self.measures | {(metric.name, case): metric.measure(self, case) for metric, case in split}

    @cached_property
    def _metrics(self) -> list[Metric]:
        analyses = (None, *self.spec.analyses)
        return [metric for metric in METRICS.values() if metric.analysis in analyses and metric.available(self)]

    def table(self, key: MeasureKey, by: str | None = None) -> list[Estimate]:
        """A measure overall, or by template, subset, data set or language."""
        return list(self.derived(_table, key, by).values())

    def find(
        self,
        metric: str,
        scorer: str | None,
        model: str,
        type_: str | None,
        template: str | None = None,
        subset: str | None = None,
        dataset: str | None = None,
        language: str | None = None,
    ) -> Estimate | None:
        """One estimate. The scorer is ignored for a metric that has none."""
        part = Part(template, subset, dataset, language)
        key = (metric, scorer) if (metric, scorer) in self.all_measures else (metric, None)
        return self.derived(_table, key, part.by).get((model, type_, *part)) if key in self.all_measures else None

    def known(self, metric: Metric, types: Sequence[str], model: str | None = None) -> list[Estimate]:
        """Those of a metric's estimates for these types that have a value, for one model or for all."""
        models = [model] if model else self.design.models
        found = (self.find(metric.name, None, name, type_) for name in models for type_ in types)
        return [estimate for estimate in found if estimate and estimate.value is not None]

    def test_of(self, estimate: Estimate) -> tuple[float | None, float | None]:
        """Its p, plain and adjusted: against `repeat`, or against zero where that control has no such figure."""
        if REPEAT in self.design.types and not METRICS[estimate.metric].two_sided:
            return estimate.p_vs_repeat, estimate.p_vs_repeat_holm
        return estimate.p, estimate.p_holm

    def is_significant(self, estimate: Estimate) -> bool:
        """Beyond noise, by the adjusted test. No star stands beside an interval that holds zero."""
        _, p = self.test_of(estimate)
        return p is not None and p < ALPHA and estimate.excludes(0)


def _table(run: Estimates, key: MeasureKey, by: str | None) -> dict[tuple[str | None, ...], Estimate]:
    cells = estimate(run.design, run.all_measures[key], run.design.parts(by))
    return {(cell.model, cell.type, *part_of(cell)): cell for cell in cells}
