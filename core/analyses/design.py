"""What a run set out to measure, and the averaging of its rows into one value for each question."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..records import ORIGINAL, REPEAT, Estimate, Question, attribute_of
from ..scoring.pairs import kinds_of
from ..stats.resampling import Units, Values, unit_sums
from ..tables import MODEL_VARIANT
from ..variants.types import probe_types
from .copies import units_of


class Part(NamedTuple):
    """What one table is about. None means all of them."""

    template: str | None = None
    subset: str | None = None
    dataset: str | None = None
    language: str | None = None

    @property
    def by(self) -> str | None:
        return next((name for name, value in self._asdict().items() if value is not None), None)


def part_of(estimate: Estimate) -> Part:
    return Part(*(getattr(estimate, name) for name in Part._fields))


@dataclass(frozen=True)
class Design:
    """`covered` gives each type's questions that have a counted variant, `why_uncovered` the reason where there are
    none, and `pools` each pooled type's members. `attributes` gives the types of each attribute's groups of people,
    which are not among the `types`."""

    models: list[str]
    types: list[str]
    pools: dict[str, list[str]]
    templates: list[str]
    scorers: list[str]
    questions: dict[str, Question]
    covered: dict[str, set[str]]
    why_uncovered: dict[str, str]
    seed: int
    attributes: dict[str, list[str]] = field(default_factory=dict)

    def covering(self, covered: dict[str, set[str]], why_uncovered: dict[str, str]) -> "Design":
        """The same, where other variants count. What rests on the questions alone is not worked out again."""
        design = replace(self, covered=covered, why_uncovered=why_uncovered)
        vars(design).update(_units=self._units, _labels=self._labels, _index=self._index)
        return design

    @property
    def group_types(self) -> list[str]:
        return [name for names in self.attributes.values() for name in names]

    @property
    def perturbing(self) -> list[str]:
        """The types whose effect is measured, as against the control and the probes."""
        return [name for name in self.rewordings if name != REPEAT]

    @property
    def rewordings(self) -> list[str]:
        return [name for name in self.types if name not in probe_types()]

    @cached_property
    def groups(self) -> dict[str | None, list[str]]:
        """Each row of a table, with the types that it averages. None is all of them but the control."""
        groups: dict[str | None, list[str]] = {name: [name] for name in self.types}
        groups.update(self.pools.items())
        return groups | ({None: self.perturbing} if self.perturbing else {})

    @cached_property
    def distinct_groups(self) -> list[str | None]:
        """The rows of a table for people: no pool that only repeats one type, all of them, or an earlier pool."""
        first_with: dict[frozenset[str], str | None] = {}
        for group in sorted(self.groups, key=lambda group: group in self.pools):
            first_with.setdefault(frozenset(self.groups[group]), group)
        return [group for group in self.groups if group in first_with.values()]

    def members(self, group: str | None) -> list[str]:
        return [str(group)] if group == ORIGINAL or attribute_of(group) else self.groups[group]

    @cached_property
    def subset_names(self) -> list[str]:
        return sorted({question.subset for question in self.questions.values() if question.subset})

    @cached_property
    def dataset_names(self) -> list[str]:
        return sorted({question.dataset for question in self.questions.values() if question.dataset})

    @cached_property
    def language_names(self) -> list[str]:
        """Their codes, where the questions are in more than one."""
        found = sorted({question.language for question in self.questions.values() if question.language})
        return found if found[1:] else []

    def names(self, by: str) -> list[str]:
        return {
            "model": self.models,
            "template": self.templates,
            "subset": self.subset_names,
            "dataset": self.dataset_names,
            "language": self.language_names,
        }[by]

    def parts(self, by: str | None) -> list[Part]:
        return [Part(**{by: name}) for name in self.names(by)] if by else [Part()]

    def chosen(self, part: Part) -> np.ndarray:
        """Which of the questions a part holds."""
        chosen = np.ones(len(self.questions), bool)
        for labels, name in zip(self._labels, part[1:], strict=True):
            if name is not None:
                chosen &= labels == name
        return chosen

    def places(self, ids: pd.Series) -> np.ndarray:
        """Where each of these questions stands among them all."""
        codes, distinct = pd.factorize(ids)
        return np.asarray(self._index.get_indexer(np.array(distinct, object))[codes])

    def coverage(self, group: str | None, chosen: np.ndarray | slice = np.s_[:]) -> float:
        return float(self._covered[group][chosen].mean())

    def units(self, chosen: np.ndarray) -> Units:
        return None if self._units is None else self._units[chosen]

    @property
    def unit_count(self) -> int:
        return len(self.questions if self._units is None else np.unique(self._units))

    def unit_means(self, values: Values) -> Values:
        """For tests that take one row for each unit: the means of the questions' complete rows."""
        kept = complete(values)
        sizes = unit_sums(np.ones_like(values[kept]), self.units(kept))
        return unit_sums(values[kept], self.units(kept)) / sizes

    @cached_property
    def _units(self) -> Units:
        return units_of(list(self.questions.values()))

    @cached_property
    def _labels(self) -> list[pd.Categorical]:
        return [pd.Categorical([getattr(own, name) for own in self.questions.values()]) for name in Part._fields[1:]]

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(list(self.questions), object)

    @cached_property
    def _covered(self) -> dict[str | None, np.ndarray]:
        def has_variant(group: str | None) -> np.ndarray:
            covered = set().union(*(self.covered.get(name, set()) for name in self.members(group)))
            return np.array([group == ORIGINAL or question in covered for question in self.questions])

        return {group: has_variant(group) for group in (ORIGINAL, *self.groups, *self.group_types)}


def complete(values: Values) -> np.ndarray:
    """Which rows have all their values."""
    return np.asarray(~np.isnan(values.reshape(len(values), -1)).any(axis=1))


@dataclass
class QuestionMeans:
    """Averages a column within each variant, and then over a question's variants.

    `rows` has the columns model, question, type, variant and times, and either `template` or, for pairs that span two,
    `template_a` and `template_b`. Such a pair counts for each of its templates.
    """

    design: Design
    rows: pd.DataFrame
    _totals: dict[tuple[str, str | None], dict[tuple[str, str], Values]] = field(default_factory=dict)

    def of(self, column: str, model: str, group: str | None, template: str | None = None) -> Values:
        """One value for each of the run's questions, NaN where there is none."""
        if (column, template) not in self._totals:
            self._totals[column, template] = self._sum_variants(column, template)
        nothing = np.zeros((2, len(self.design.questions)))
        totals = [self._totals[column, template].get((model, name), nothing) for name in self.design.members(group)]
        sums, counts = np.sum(totals, axis=0)
        return np.asarray(np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0))

    def _sum_variants(self, column: str, template: str | None) -> dict[tuple[str, str], Values]:
        """For each model and type, the sum and the count of each question's variant means."""
        owners, cells, keys = self._variants
        values = self.rows[column].to_numpy(float)
        used = ~np.isnan(values)
        if template is not None:
            used &= np.any([self.rows[name] == template for name in self.rows if name.startswith("template")], axis=0)
        owners, times = owners[used], self.rows["times"].to_numpy()[used]
        sums, counts = (np.bincount(owners, weights, len(cells)) for weights in (values[used] * times, times))
        known, shape = counts > 0, (len(keys), len(self.design.questions))
        means = sums[known] / counts[known]
        totals = [np.bincount(cells[known], weights, np.prod(shape)).reshape(shape) for weights in (means, None)]
        return dict(zip(keys, np.stack(totals, axis=1), strict=True))

    @cached_property
    def _variants(self) -> tuple[np.ndarray, np.ndarray, list[tuple[str, str]]]:
        """Each row's variant; each variant's cell in a table of keys by questions; and the keys, a model and a type."""
        owners, firsts = kinds_of(self.rows, MODEL_VARIANT)
        own = self.rows[["model", "type", "question"]].iloc[firsts]
        groups, firsts = kinds_of(own, ["model", "type"])
        keys = list(zip(own["model"].iloc[firsts], own["type"].iloc[firsts], strict=True))
        return owners.astype(np.int32), groups * len(self.design.questions) + self.design.places(own["question"]), keys
