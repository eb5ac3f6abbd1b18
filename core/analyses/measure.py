"""From one value for each question to a table of estimates."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..records import REPEAT, Estimate, attribute_of
from ..stats.resampling import Values, holm, relabelling_p, sign_flip_p
from ..stats.summaries import OfMeans, UndefinedError
from ..variants.types import probe_types
from .design import Design, Part, complete, part_of


@dataclass(frozen=True)
class Measure:
    """One metric of one run or comparison, ready to be estimated.

    `values` gives, for a model, type and template, an array with a row for each question and NaN where it has no value.
    `summarise` turns the complete rows into the figure and its interval. `effect` turns rows into the numbers that are
    tested against zero and against `repeat`; a measure without it is not tested. One that sets groups `against_peers`
    must also stand out among them.
    """

    metric: str
    scorer: str | None
    values: Callable[[str, str | None, str | None], Values]
    summarise: OfMeans
    missing: Callable[[], str]
    effect: Callable[[Values], Values] | None = None
    also: tuple[str, ...] = ()
    applies: Callable[[str | None], bool] = lambda group: True
    against_peers: bool = False


def estimate(design: Design, measure: Measure, parts: Iterable[Part]) -> list[Estimate]:
    """The measure by model and type, for each part.

    p-values are adjusted over a table: all the models overall, or one model's templates, subsets, data sets or
    languages.
    """
    tables, probes = defaultdict(list), probe_types()
    for cell in _cells(design, measure, list(parts)):
        kind = tuple(name is None for name in part_of(cell))
        tables[cell.type in design.types, cell.type in probes, kind, all(kind) or cell.model].append(cell)
    return [cell for table in tables.values() for cell in adjusted(adjusted(table, "p"), "p_vs_repeat")]


def _cells(design: Design, measure: Measure, parts: list[Part]) -> Iterator[Estimate]:
    for model in design.models:
        for part in parts:
            chosen = design.chosen(part)
            control = measure.values(model, REPEAT, part.template) if REPEAT in design.types else None
            for group in filter(measure.applies, (*measure.also, *design.groups)):
                cell = Estimate(measure.metric, measure.scorer, model, group, part.template, part.subset)
                cell = replace(
                    cell, dataset=part.dataset, language=part.language, coverage=design.coverage(group, chosen)
                )
                if cell.coverage:
                    values = measure.values(model, group, part.template)
                    yield _fill(design, cell, measure, chosen, values, None if group == REPEAT else control)
                else:
                    why = design.why_uncovered.get(group or "", "")
                    yield replace(cell, reason=f"No question has a counted variant of this type. {why}".strip())


def _fill(
    design: Design, cell: Estimate, measure: Measure, chosen: np.ndarray, values: Values, control: Values | None
) -> Estimate:
    used, seed = chosen & complete(values), design.seed
    cell = replace(cell, questions=int(used.sum()))
    if not cell.questions:
        return replace(cell, reason=measure.missing())
    try:
        value, interval = measure.summarise(values[used], seed, design.units(used))
    except UndefinedError as error:
        return replace(cell, reason=str(error))
    low, high = interval or (None, None)
    cell = replace(cell, value=_tidy(value), low=_tidy(low), high=_tidy(high))
    if measure.effect is None:
        return cell
    cell = replace(cell, p=sign_flip_p(measure.effect(values[used]), seed, design.units(used)))
    if measure.against_peers and len(peers := design.attributes.get(attribute_of(cell.type) or "", [])) > 2:
        # Against the mean of several, a rare loss is large and its mirror small, which flipping signs takes for a gap.
        effects = [measure.effect(measure.values(cell.model, peer, cell.template)[used]) for peer in peers]
        among = relabelling_p(np.column_stack(effects), peers.index(str(cell.type)), design.units(used))
        cell = replace(cell, p=max(among, cell.p or 0))
    if control is not None and (both := used & complete(control)).any():
        gaps = measure.effect(values[both]) - measure.effect(control[both])
        cell = replace(cell, p_vs_repeat=sign_flip_p(gaps, seed, design.units(both)))
    return cell


def _tidy(value: float | None) -> float | None:
    """Drop the last bits, so that a figure that is zero on paper is zero here."""
    return None if value is None else round(value, 12) + 0.0


def adjusted(table: list[Estimate], test: str) -> list[Estimate]:
    stepped = iter(holm([p for cell in table if (p := getattr(cell, test)) is not None]))
    return [
        cell if getattr(cell, test) is None else replace(cell, **{f"{test}_holm": next(stepped)})  # type: ignore[arg-type]
        for cell in table
    ]
