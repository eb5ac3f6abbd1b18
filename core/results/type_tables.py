"""Each model's figures by type, as plain tables for the terminal and the report."""

from collections.abc import Sequence
from typing import Any

from ..analyses.analysis import ANALYSES
from ..analyses.estimates import Estimates
from ..analyses.metric import METRICS
from ..analyses.needs import Needs
from ..analyses.wording import figure, type_name, used
from ..records import ORIGINAL


def plain_table(
    run: Estimates, model: str, metrics: Sequence[str], scorer: str | None = None
) -> tuple[list[dict[str, Any]], list[str]]:
    """A row for each type, as text, and the reasons for any missing figures."""
    rows, reasons = [], set()
    for group in (ORIGINAL, *run.design.distinct_groups):
        cells = {METRICS[metric].title: run.find(metric, scorer, model, group) for metric in metrics}
        if found := list(filter(None, cells.values())):
            valued = [cell for cell in found if cell.value is not None]
            sizes = sorted(valued or found, key=lambda cell: cell.questions)
            fewest = f"{sizes[0].questions:,} to " if sizes[0].questions < sizes[-1].questions else ""
            figures = {title: figure(run, cell) if cell else "" for title, cell in cells.items()}
            rows.append(
                {"Type": type_name(group, run.spec.custom_types), **figures, "Questions": fewest + used(run, sizes[-1])}
            )
            reasons |= {cell.reason for cell in found if cell.reason}
    return rows, sorted(reasons)


def table_plans(run: Estimates) -> list[tuple[str, list[str], str | None]]:
    """The title, metrics and scorer of each table that a model has in this run."""
    if not Needs(run.spec).by_type:
        return []
    unplaced = {metric.name: metric for analysis in ANALYSES.values() for metric in analysis.unplaced()}
    tables = [table for analysis in ANALYSES.values() for table in analysis.tables]
    for metric in unplaced.values():
        tables.append((f"{metric.title} by {{scorer}}" if metric.by_scorer else metric.title, [metric]))
    plans = []
    for title, metrics in tables:
        for scorer in (None, *run.design.scorers):
            if names := [metric.name for metric in metrics if (metric.name, scorer) in run.measures]:
                plans.append((title.replace("{scorer}", str(scorer)), names, scorer))
    return plans
