"""The charts of estimates that the pages and the report share. Each comes with the estimate behind each point."""

from collections.abc import Iterator, Sequence

from ..charts.heatmap import heatmap, reach_of
from ..charts.intervals import interval_chart
from ..charts.points import with_unit
from ..records import REPEAT, Estimate
from .analysis import Chart
from .estimates import Estimates
from .metric import METRICS, Metric
from .wording import chart_point, colour_legend, part_name, type_name

_WORSE = {"above": "higher", "below": "lower", "either": "further from zero"}


def by_type(run: Estimates, metric: str, scorer: str | None) -> Chart:
    cells = (run.find(metric, scorer, model, name) for name in _types(run, metric) for model in run.design.models)
    found = [cell for cell in cells if cell]
    title = METRICS[metric].titled(found[0].scorer if found else None)
    points = [chart_point(run, estimate, _name(run, estimate), estimate.model) for estimate in found]
    shown = METRICS[metric]
    axis = with_unit(title, shown.scale) + ("" if shown.counts_gains else f" ({_WORSE[shown.harm]} is worse)")
    figure = interval_chart(points, axis, type_name(REPEAT), shown.scale) if found else None
    return Chart(figure, found, title)


def grids(run: Estimates, metric: str, scorer: str | None, field: str, models: Sequence[str] = ("",)) -> list[Chart]:
    """The types against the models; or, for each of `models` and on one scale, against its subsets, templates or
    languages."""
    design, title = run.design, METRICS[metric].title
    wanted = [{"type_": type_, field: name} for name in design.names(field) for type_ in _types(run, metric)]
    found = [[run.find(metric, scorer, **({"model": model} | where)) for where in wanted] for model in models]
    cells = [[cell for cell in own if cell] for own in found]
    if field == "subset":  # One whose questions have no answers has no accuracy at all.
        filled = {cell.subset for own in cells for cell in own if cell.value is not None}
        cells = [[cell for cell in own if cell.subset in filled] for own in cells]
    points = [
        [chart_point(run, cell, part_name(cell) or getattr(cell, field), _name(run, cell)) for cell in own]
        for own in cells
    ]
    reach, shown = max(map(reach_of, points)), METRICS[metric]
    figures = [heatmap(grid, title, shown.scale, reach, harm=shown.harm) if grid else None for grid in points]
    name = f"{title} by {'group' if shown.of_groups else 'type'} and {field}"
    return [Chart(figure, own, name, colour_legend(shown)) for figure, own in zip(figures, cells, strict=True)]


def by_language(run: Estimates, metric: str) -> Iterator[Chart]:
    """For each model, where the questions are in several languages."""
    if not run.design.language_names:
        return
    models = run.design.models
    for model, chart in zip(models, grids(run, metric, None, "language", models), strict=True):
        yield chart._replace(title=f"{chart.title}: {model}")


def widest_first(run: Estimates, metric: Metric) -> list[str]:
    """The attributes, by the figure of their groups that is furthest from zero. One beyond noise outranks any other."""

    def width(attribute: str) -> tuple[bool, float]:
        cells = run.known(metric, run.design.attributes[attribute])
        return max(((run.is_significant(cell), abs(cell.value or 0)) for cell in cells), default=(False, 0))

    return sorted(run.design.attributes, key=width, reverse=True)


def _name(run: Estimates, estimate: Estimate) -> str:
    return type_name(estimate.type, run.spec.custom_types)


def _types(run: Estimates, metric: str) -> list[str]:
    """The control comes first, or else the groups that differ most."""
    if METRICS[metric].of_groups:
        return [group for name in widest_first(run, METRICS[metric]) for group in run.design.attributes[name]]
    return sorted(run.design.rewordings, key=lambda name: name != REPEAT)
