"""The charts of estimates that the pages and the report share. Each comes with the estimate behind each point."""

from collections.abc import Sequence

from ..charts.heatmap import heatmap, reach_of
from ..charts.intervals import interval_chart
from ..records import REPEAT
from .analysis import Chart
from .estimates import Estimates
from .metric import METRICS
from .wording import chart_point


def by_type(run: Estimates, metric: str, scorer: str | None) -> Chart:
    types = sorted(run.design.rewordings, key=lambda name: name != REPEAT)
    found = [each for name in types for model in run.design.models if (each := run.find(metric, scorer, model, name))]
    title = METRICS[metric].titled(found[0].scorer if found else None)
    points = [chart_point(run, each, str(each.type), each.model) for each in found]
    return Chart(interval_chart(points, title, REPEAT, METRICS[metric].scale) if found else None, found, title)


def grids(run: Estimates, metric: str, scorer: str | None, field: str, models: Sequence[str] = ("",)) -> list[Chart]:
    """The types against the models; or, for each of `models` and on one scale, against its subsets or templates."""
    design, title = run.design, METRICS[metric].title
    wanted = [
        [{"model": model, "type_": type_, field: name} for name in design.names(field) for type_ in design.rewordings]
        for model in models
    ]
    cells = [[each for where in own if (each := run.find(metric, scorer, **where))] for own in wanted]
    if field == "subset":  # One whose questions have no answers has no accuracy at all.
        filled = {each.subset for own in cells for each in own if each.value is not None}
        cells = [[each for each in own if each.subset in filled] for own in cells]
    points = [[chart_point(run, each, getattr(each, field), str(each.type)) for each in own] for own in cells]
    reach = max(map(reach_of, points))
    return [
        Chart(heatmap(each, title, METRICS[metric].scale, reach) if own else None, own, f"{title} by type and {field}")
        for each, own in zip(points, cells, strict=True)
    ]
