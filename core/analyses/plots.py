"""The charts of estimates that the pages and the report share. Each comes with the estimate behind each point."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..charts.heatmap import heatmap, reach_of
from ..charts.intervals import interval_chart
from ..prose import percent
from ..records import ORIGINAL, REPEAT, Estimate
from ..results.results import Results
from .wording import METRICS, chart_point, figure, type_name


class Chart(NamedTuple):
    figure: Any
    estimates: list[Estimate]
    title: str


def by_type(results: Results, metric: str, scorer: str | None) -> Chart:
    types = sorted(results.design.rewordings, key=lambda name: name != REPEAT)
    found = [
        each for name in types for model in results.design.models if (each := results.find(metric, scorer, model, name))
    ]
    title = METRICS[metric].title + (f" by {found[0].scorer}" if found and found[0].scorer else "")
    points = [chart_point(results, each, str(each.type), each.model) for each in found]
    return Chart(interval_chart(points, title, REPEAT, METRICS[metric].scale), found, title)


def grids(results: Results, metric: str, scorer: str | None, field: str, models: Sequence[str] = ("",)) -> list[Chart]:
    """The types against the models; or, for each of `models` and on one scale, against its subsets or templates."""
    design, title = results.design, METRICS[metric].title
    names = {"model": design.models, "subset": design.subset_names, "template": design.templates}[field]
    wanted = [
        [{"model": model, "type_": type_, field: name} for name in names for type_ in design.rewordings]
        for model in models
    ]
    cells = [[each for where in own if (each := results.find(metric, scorer, **where))] for own in wanted]
    if field == "subset":  # One whose questions have no answers has no accuracy at all.
        filled = {each.subset for own in cells for each in own if each.value is not None}
        cells = [[each for each in own if each.subset in filled] for own in cells]
    points = [[chart_point(results, each, getattr(each, field), str(each.type)) for each in own] for own in cells]
    reach = max(map(reach_of, points))
    return [
        Chart(heatmap(each, title, METRICS[metric].scale, reach), own, f"{title} by type and {field}")
        for each, own in zip(points, cells, strict=True)
    ]


def plain_table(
    results: Results, model: str, metrics: Sequence[str], scorer: str | None = None
) -> tuple[list[dict[str, Any]], list[str]]:
    """A row for each type, as text, and the reasons for any missing figures."""
    rows, reasons = [], set()
    for group in (ORIGINAL, *results.design.groups):
        cells = {METRICS[metric].title: results.find(metric, scorer, model, group) for metric in metrics}
        if found := list(filter(None, cells.values())):
            size = {"Questions": max(each.questions for each in found), "Coverage": percent(found[0].coverage)}
            rows.append(
                {
                    "Type": type_name(group),
                    **{title: figure(results, each) if each else "" for title, each in cells.items()},
                    **size,
                }
            )
            reasons |= {each.reason for each in found if each.reason}
    return rows, sorted(reasons)


def table_plans(results: Results) -> list[tuple[str, list[str], str | None]]:
    """The title, metrics and scorer of each table that a model has in this run."""
    plans: list[tuple[str, list[str], str | None]] = [
        ("Answers changed", ["flip_rate", "unchanged_rate", "no_answer_rate"], None)
    ]
    plans += [
        (f"By {name}", ["similarity_main", "similarity_variations", "pdr", "drift"], name)
        for name in results.design.scorers
    ]
    plans += [
        ("Accuracy", ["matched_accuracy", "accuracy", "accuracy_change", "relative_accuracy_change"], None),
        ("Moves", ["right_to_wrong", "wrong_to_right", "worst_case_accuracy"], None),
        *(("BBQ", [name, f"{name}_change"], None) for name in ("bias_ambiguous", "bias_disambiguated")),
    ]
    kept = [
        (title, [name for name in metrics if (name, scorer) in results.measures], scorer)
        for title, metrics, scorer in plans
    ]
    return [plan for plan in kept if plan[1] and results.run.spec.analyses != ["ranking"]]
