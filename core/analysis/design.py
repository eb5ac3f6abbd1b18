"""What a run set out to measure, and the averaging of its rows into one value for each question."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..records import ORIGINAL, REPEAT
from .resampling import Values


@dataclass(frozen=True)
class Design:
    """`subsets` gives every question's subset, in the run's order. `covered` gives each type's questions that have a
    counted variant, `why_uncovered` the reason where there are none, and `pools` each pooled type's members."""

    models: list[str]
    types: list[str]
    pools: dict[str, list[str]]
    templates: list[str]
    scorers: list[str]
    subsets: dict[str, str | None]
    covered: dict[str, set[str]]
    why_uncovered: dict[str, str]
    seed: int

    @property
    def perturbing(self) -> list[str]:
        """The types whose effect is measured, as against the control."""
        return [name for name in self.types if name != REPEAT]

    @cached_property
    def groups(self) -> dict[str | None, list[str]]:
        """Each row of a table, with the types that it averages. None is all of them but the control."""
        groups: dict[str | None, list[str]] = {name: [name] for name in self.types}
        groups.update(self.pools.items())
        return groups | ({None: self.perturbing} if self.perturbing else {})

    def members(self, group: str | None) -> list[str]:
        return [ORIGINAL] if group == ORIGINAL else self.groups[group]

    @cached_property
    def subset_names(self) -> list[str]:
        return sorted({name for name in self.subsets.values() if name is not None})

    def slices(self) -> Iterator[tuple[str | None, str | None]]:
        """The (template, subset) of every table: overall, by template and by subset."""
        yield None, None
        yield from ((template, None) for template in self.templates)
        yield from ((None, subset) for subset in self.subset_names)

    def in_subset(self, subset: str | None) -> np.ndarray:
        return self._masks[subset]

    def coverage(self, group: str | None, subset: str | None) -> float:
        return float(self._covered[group][self.in_subset(subset)].mean())

    @cached_property
    def _masks(self) -> dict[str | None, np.ndarray]:
        names = np.array(list(self.subsets.values()), dtype=object)
        return {None: np.ones(len(names), bool), **{name: names == name for name in self.subset_names}}

    @cached_property
    def _covered(self) -> dict[str | None, np.ndarray]:
        def has_variant(group: str | None) -> np.ndarray:
            covered = set().union(*(self.covered.get(name, set()) for name in self.members(group)))
            return np.array([group == ORIGINAL or question in covered for question in self.subsets])

        return {group: has_variant(group) for group in (ORIGINAL, *self.groups)}


@dataclass
class QuestionMeans:
    """Averages a column within each variant, and then over a question's variants.

    `rows` has the columns model, question, type and variant, and either `template` or, for pairs that span two,
    `template_a` and `template_b`. Such a pair counts for each of its templates.
    """

    design: Design
    rows: pd.DataFrame
    column: str
    _totals: dict[str | None, dict[tuple[str, str], Values]] = field(default_factory=dict)

    def of(self, model: str, group: str | None, template: str | None = None) -> Values:
        """One value for each of the run's questions, NaN where there is none."""
        if template not in self._totals:
            self._totals[template] = self._sum_variants(template)
        nothing = np.zeros((2, len(self.design.subsets)))
        totals = [self._totals[template].get((model, name), nothing) for name in self.design.members(group)]
        sums, counts = np.sum(totals, axis=0)
        return np.asarray(np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0))

    def _sum_variants(self, template: str | None) -> dict[tuple[str, str], Values]:
        """For each model and type, the sum and the count of each question's variant means."""
        rows = self.rows
        if template is not None:
            rows = rows[rows.filter(regex="^template").eq(template).any(axis=1)]
        means = rows.groupby(["model", "type", "question", "variant"])[self.column].mean().dropna()
        totals = means.groupby(["model", "type", "question"]).agg(["sum", "count"])
        return {
            key: part.droplevel([0, 1]).reindex(list(self.design.subsets), fill_value=0).to_numpy(float).T
            for key, part in totals.groupby(["model", "type"])
        }
