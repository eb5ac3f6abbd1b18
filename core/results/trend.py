"""The runs that share a baseline, with their figures as they stood when each ended."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from ..analyses.limits import Limit, limits_of
from ..analyses.metric import METRICS
from ..policy import policy
from ..records import Estimate
from ..store import baselines, runs
from ..store.baselines import Headline
from ..store.runs import Run
from ..store.workspace import Workspace
from ..variants.types import TYPES, pools
from .results import Results, load_results


def headline_of(results: Results) -> Headline:
    """It has every figure that could be limited, since a later run may set a limit that this one did not."""
    keys = [key for key in results.measures if METRICS[key[0]].thresholds]
    limits = {limit.threshold.key: limit.most for limit in limits_of(results.spec)}
    return Headline(results.verdict, limits, [cell for key in keys for cell in results.table(key)])


@dataclass(frozen=True)
class Trend:
    """Oldest first."""

    entries: list[tuple[Run, Headline]]

    def figures(self) -> list[tuple[Limit, str | None]]:
        """Each limit that any of the runs set, at its latest value, with each scorer of its metric."""
        found = {}
        for run, headline in self.entries:
            for limit in limits_of(run.spec):
                for cell in headline.estimates:
                    if cell.metric == limit.metric.name:
                        found[limit.threshold.key, cell.scorer] = (limit, cell.scorer)
        return list(found.values())

    def points(self, limit: Limit, scorer: str | None) -> Iterator[tuple[int, Estimate]]:
        """The estimates that a limit holds for, each with its run's place."""
        for place, (_, headline) in enumerate(self.entries):
            pooled = pools([name for name in TYPES if any(cell.type == name for cell in headline.estimates)], {})
            for cell in headline.estimates:
                is_own = (cell.metric, cell.scorer) == (limit.metric.name, scorer)
                if is_own and cell.value is not None and limit.holds_for(cell.type, pooled):
                    yield place, cell

    def run_rows(self) -> list[dict[str, Any]]:
        return [
            {"Run": run.id, "Started": run.started, "Name": run.spec.name, "Verdict": headline.verdict or "none"}
            for run, headline in self.entries
        ]

    def figure_rows(self, limit: Limit, scorer: str | None) -> list[dict[str, Any]]:
        """One for each of `points`."""
        rows = []
        for place, cell in self.points(limit, scorer):
            run, own = self.entries[place][0], self.limit_of(place, limit)
            number = partial(limit.metric.number, finer=limit.metric.finer(cell, [own.level] if own else []))
            figure = {"Figure": cell.in_words(number), "Limit": own.written if own else "none"}
            rows.append({"Run": run.id, "Model": cell.model, "Type": cell.type, **figure, "Questions": cell.questions})
        return rows

    def limit_of(self, place: int, limit: Limit) -> Limit | None:
        """As the run in that place set it."""
        most = self.entries[place][1].limits.get(limit.threshold.key)
        return limit._replace(most=most) if most else None

    def to_json(self) -> dict[str, Any]:
        return {
            "runs": [
                {
                    "run": run.id,
                    "name": run.spec.name,
                    "at": datetime.fromtimestamp(run.created, UTC).isoformat("T", "milliseconds"),
                    "verdict": headline.verdict,
                    "limits": headline.limits,
                    "estimates": list(map(asdict, headline.estimates)),
                }
                for run, headline in self.entries
            ]
        }


def members_of(workspace: Workspace, run: Run) -> list[Run]:
    """A run without a baseline is taken as that of those that name it."""
    return runs.with_baseline(workspace, run.spec.baseline or run.id)


def trend_of(workspace: Workspace, members: Sequence[Run]) -> Trend:
    """A finished run whose figures were never stored gets them now. One that has never finished is left out."""
    found = baselines.load_headlines(workspace, [run.id for run in members])
    for run in members:
        if run.id not in found and run.status == "done":
            found[run.id] = headline_of(load_results(workspace, run))
            if not policy().read_only:
                baselines.save_headline(workspace, run.id, found[run.id])
    return Trend([(run, found[run.id]) for run in members if run.id in found])
