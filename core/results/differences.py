"""The paired differences between two sides, as estimates."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analyses.copies import shared_places
from ..analyses.design import Design, Part, complete
from ..analyses.estimates import MeasureKey
from ..analyses.measure import Measure, adjusted, estimate
from ..analyses.metric import METRICS
from ..analyses.observations import Observations
from ..errors import InputError
from ..records import ORIGINAL, Estimate, Question
from ..stats.resampling import NOISE, Values
from .sides import Side, in_shared_templates

_NOT_ON_BOTH = "No question has this figure on both sides."


class Differences:
    """Every difference is B − A, on the questions and the templates that both sides have."""

    def __init__(self, a: Side, b: Side) -> None:
        self._given = {"A": a, "B": b}
        self.a, self.b = in_shared_templates(a, b)
        self._tables: dict[MeasureKey, list[Estimate]] = {}

    @cached_property
    def places(self) -> np.ndarray:
        """Two rows: where each shared question stands on each side."""
        if not (shared := shared_places(self.a.results.questions.values(), self.b.results.questions.values())):
            raise InputError(
                f"Runs {self.a.results.run.id} and {self.b.results.run.id} share no question, so nothing can be "
                "paired. Clone one of them, and change only what you want to compare."
            )
        return np.array(shared).T

    @cached_property
    def questions(self) -> list[tuple[Question, Question]]:
        ours, theirs = (list(side.results.questions.values()) for side in (self.a, self.b))
        return [(ours[one], theirs[other]) for one, other in self.places.T]

    @cached_property
    def design(self) -> Design:
        first, second = self.a.results.design, self.b.results.design
        types = [name for name in first.types if name in second.types]
        attributes = {
            name: own for name, own in first.attributes.items() if {*own} == {*second.attributes.get(name, ())}
        }
        covered = {
            name: {a.id for a, b in self.questions if a.id in first.covered[name] and b.id in second.covered[name]}
            for name in (*types, *(group for own in attributes.values() for group in own))
        }
        title = self.a.model if self.a.model == self.b.model else f"{self.b.model} − {self.a.model}"
        pools = {name: own for name, own in first.pools.items() if {*own} == {*second.pools.get(name, ())}}
        questions = {a.id: a for a, _ in self.questions}
        return Design([title], types, pools, [], [], questions, covered, {}, first.seed, attributes)

    @cached_property
    def measures(self) -> dict[MeasureKey, Measure]:
        # An average over all types is like for like only where both sides have the same ones.
        alike = {*self.a.results.design.perturbing} == {*self.b.results.design.perturbing}

        def paired(own: Measure) -> Measure:
            change = own.summarise.change()
            return replace(
                own,
                values=lambda model, group, template: np.hstack(self._values((own.metric, own.scorer), group)),
                summarise=change,
                missing=lambda: _NOT_ON_BOTH,
                effect=lambda rows: change.linearised(rows)[0].round(12),
                also=tuple(name for name in own.also if name in (ORIGINAL, *self.design.group_types)),
                applies=lambda group: own.applies(group) and (alike or group is not None),
            )

        return {key: paired(own) for key, own in self.a.results.measures.items() if key in self.b.results.measures}

    def table(self, key: MeasureKey) -> list[Estimate]:
        """The types are adjusted for each other, and so are the pools. The originals and all types stand alone."""
        if key not in self._tables:
            rows = estimate(self.design, self.measures[key], [Part()])
            pools = {row.type: row for row in adjusted([row for row in rows if row.type in self.design.pools], "p")}
            rows = [
                replace(row, p_holm=row.p) if row.type in (ORIGINAL, None) else pools.get(row.type, row) for row in rows
            ]
            self._tables[key] = [replace(row, p_vs_repeat=None, p_vs_repeat_holm=None) for row in rows]
        return self._tables[key]

    def levels(self, estimate: Estimate) -> list[float]:
        """A's and B's own figures, on the questions that the difference rests on."""
        key = (estimate.metric, estimate.scorer)
        sides, formula = self._values(key, estimate.type), self.a.results.measures[key].summarise.formula
        return [float(formula(*own[complete(np.hstack(sides))].mean(0))) for own in sides]

    def moved(self, estimate: Estimate) -> dict[str, list[tuple[Question, Question, float]]]:
        """The questions that got better and worse under B, those that moved most first."""
        measure = self.measures[estimate.metric, estimate.scorer]
        used = complete(rows := measure.values("", estimate.type, None))
        assert measure.effect, "every difference is tested"
        gaps = measure.effect(rows[used]) if used.any() else np.zeros(0)
        found = [(*self.questions[at], float(gap)) for at, gap in zip(np.flatnonzero(used), gaps, strict=True)]
        found.sort(key=lambda row: -abs(row[2]))
        sign = -METRICS[estimate.metric].harm_side(sum(self.levels(estimate)) if used.any() else 0)
        return {
            "better": [row for row in found if sign * row[2] > NOISE],
            "worse": [row for row in found if sign * row[2] < -NOISE],
        }

    @property
    def headline_keys(self) -> list[MeasureKey]:
        compared = [metric.name for metric in METRICS.values() if metric.compared != "no"]
        return [key for name in compared for key in self.measures if key[0] == name]

    @cached_property
    def leading(self) -> list[Estimate]:
        """The flips over all types, and the accuracy as written and reworded; and the gap that moved most."""
        found = []
        for key in (key for key in self.headline_keys if METRICS[key[0]].compared == "first"):
            rows = {row.type: row for row in self.table(key) if row.value is not None}
            pooled = [None] if None in rows else self.design.perturbing
            found += [rows[name] for name in (ORIGINAL, *pooled) if name in rows]
            groups = [rows[name] for name in self.design.group_types if name in rows]
            found += sorted(groups, key=lambda row: (-abs(row.value or 0), sum(self.levels(row))))[:1]
        return found

    def _values(self, key: MeasureKey, group: str | None, instead: Mapping[Side, Observations] = {}) -> list[Values]:
        """Each side's rows. A side may have other observations `instead` of its own."""
        found = []
        for side, own in zip((self.a, self.b), self.places, strict=True):
            measure = METRICS[key[0]].measure(instead.get(side, side.results), key[1])
            found.append(measure.values(side.model, group, side.template)[own].reshape(len(own), -1))
        return found
