"""A run's figures against their limits, as tables of types by models.

Each cell is one of the gates that the verdict is made from, and each gate has one cell, so the two cannot disagree.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..analyses.design import Part, part_of
from ..analyses.metric import METRICS
from ..analyses.wording import interval, part_name, type_name, written
from ..records import REPEAT, Estimate, Verdict
from .results import Results

SYMBOLS: dict[Verdict, str] = {"pass": "✓", "fail": "✗", "inconclusive": "?"}


class CardCell(NamedTuple):
    """`state` is None in a run without limits. `remark` says why it is inconclusive or has no figure, or adds to a
    failure."""

    estimate: Estimate
    figure: str
    interval: str
    limit: str
    state: Verdict | None
    remark: str

    @property
    def state_in_words(self) -> str:
        return f"{SYMBOLS[self.state]} {self.state}" if self.state else ""


class CardColumn(NamedTuple):
    """`limit` is empty in a run without limits."""

    model: str
    measure: str
    limit: str


class CardRow(NamedTuple):
    """A cell for each column, which is None where that column holds no such figure to its limit."""

    label: str
    cells: list[CardCell | None]


class CardTable(NamedTuple):
    columns: list[CardColumn]
    rows: list[CardRow]

    @property
    def cells(self) -> list[CardCell]:
        return [cell for row in self.rows for cell in row.cells if cell]


class _Place(NamedTuple):
    """A row. The checked flip rate has one of its own, under the limit that it fails."""

    type: str | None
    part: Part
    stand_in: str | None


def scorecard(results: Results, most_columns: int = 6) -> list[CardTable]:
    """A table for each measure, with a column for each model.

    Measures of the same types share a table while it has room, and too many models are dealt evenly over several.
    """
    measures: dict[tuple[str, str], dict[CardColumn, dict[_Place, CardCell]]] = defaultdict(lambda: defaultdict(dict))
    for measure, place, cell in _gated(results) if results.gates else _ungated(results):
        measures[measure, cell.limit][CardColumn(cell.estimate.model, measure, cell.limit)][place] = cell
    tables: list[dict[CardColumn, dict[_Place, CardCell]]] = []
    for columns in measures.values():
        alike = (table for table in tables if _types(table) == _types(columns))
        if shared := next((table for table in alike if len(table) + len(columns) <= most_columns), None):
            shared |= columns
            continue
        listed = list(columns.items())
        width = math.ceil(len(listed) / math.ceil(len(listed) / most_columns))
        tables += [dict(listed[start : start + width]) for start in range(0, len(listed), width)]
    tables.sort(key=lambda columns: _types(columns) == {REPEAT})  # The control follows what it is the control of.
    return [_table(results, columns) for columns in tables]


def _gated(results: Results) -> Iterator[tuple[str, _Place, CardCell]]:
    for gate in results.gates:
        limit, estimate = gate.limit, gate.estimate
        stand_in = None if estimate.metric == limit.metric.name else METRICS[estimate.metric].title
        bound = f"within {limit.written}" if limit.metric.two_sided else f"at most {limit.written}"
        if limit.metric.higher_is_better:
            bound = f"no lower than {limit.written}"
        cell = _cell(results, estimate, bound, gate.verdict, gate.reason or gate.note)
        yield limit.titled(estimate.scorer), _Place(estimate.type, part_of(estimate), stand_in), cell


def _ungated(results: Results) -> Iterator[tuple[str, _Place, CardCell]]:
    """Each analysis's main figure."""
    types = [*results.design.rewordings, *results.design.group_types]
    for title, metric in filter(None, (analysis.overview for analysis in results.analyses)):
        measure = f"{title}, in points" if metric.scale == "points" else title
        for model in results.design.models:
            for estimate in filter(None, (results.find(metric.name, None, model, name) for name in types)):
                yield measure, _Place(estimate.type, Part(), None), _cell(results, estimate, "", None, estimate.reason)


def _cell(results: Results, estimate: Estimate, limit: str, state: Verdict | None, remark: str | None) -> CardCell:
    bounds = "" if estimate.value is None else interval(results, estimate)
    return CardCell(estimate, written(results, estimate), bounds, limit, state, remark or "")


def _types(columns: dict[CardColumn, dict[_Place, CardCell]]) -> set[str | None]:
    return {place.type for cells in columns.values() for place in cells if not place.stand_in}


def _table(results: Results, columns: dict[CardColumn, dict[_Place, CardCell]]) -> CardTable:
    """A subset's row follows that of its type."""
    found = {place: cell.estimate for cells in columns.values() for place, cell in cells.items()}
    types = [place.type for place in found]
    places = sorted(found, key=lambda place: (types.index(place.type), bool(place.part.by)))
    rows = [
        CardRow(_label(results, place, found[place]), [cells.get(place) for cells in columns.values()])
        for place in places
    ]
    return CardTable(list(columns), rows)


def _label(results: Results, place: _Place, estimate: Estimate) -> str:
    label = type_name(place.type, results.spec.custom_types)
    if part := part_name(estimate):
        return f"{label}, in {part}"
    return f"{label}: {place.stand_in.lower()}" if place.stand_in else label
