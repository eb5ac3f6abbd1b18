"""Two runs, models or templates on the same questions."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..analyses.copies import shared_places
from ..analyses.design import Design, Part, complete
from ..analyses.estimates import MeasureKey
from ..analyses.measure import Measure, adjusted, estimate
from ..analyses.metric import METRICS
from ..analyses.observations import Observations
from ..analyses.wording import cannot_tell
from ..errors import InputError
from ..prose import counted, places_apart, signed
from ..records import ORIGINAL, Bounded, Estimate, Question
from ..stats.resampling import ALPHA, NOISE, Values
from ..store.cache import Reuse
from .agreement import Disagreement, disagreement
from .caveats import FEW_QUESTIONS
from .conditions import emptiness
from .sides import Side, in_shared_templates, settings, yardstick

_NOT_ON_BOTH = "No question has this figure on both sides."


class Comparison:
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
        covered = {
            name: {a.id for a, b in self.questions if a.id in first.covered[name] and b.id in second.covered[name]}
            for name in types
        }
        title = self.a.model if self.a.model == self.b.model else f"{self.b.model} − {self.a.model}"
        pools = {name: own for name, own in first.pools.items() if {*own} == {*second.pools.get(name, ())}}
        return Design([title], types, pools, [], [], {a.id: a for a, _ in self.questions}, covered, {}, first.seed)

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
        sign = -METRICS[estimate.metric].harm_sign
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
        """The flips over all types, and the accuracy as written and reworded."""
        found = []
        for key in (key for key in self.headline_keys if METRICS[key[0]].compared == "first"):
            rows = {row.type: row for row in self.table(key) if row.value is not None}
            pooled = [None] if None in rows else self.design.perturbing
            found += [rows[name] for name in (ORIGINAL, *pooled) if name in rows]
        return found

    @cached_property
    def calls(self) -> list[float]:
        """What an answer costs on each side."""
        sides = [(side.results.responses, side.model) for side in (self.a, self.b)]
        return [float(rows.loc[rows["model"] == model, "calls"].mean()) for rows, model in sides]

    @cached_property
    def reuse(self) -> list[Reuse]:
        return [side.results.reused.get(side.model, Reuse()) for side in (self.a, self.b)]

    @cached_property
    def disagreement(self) -> Disagreement:
        return disagreement(self.a, self.b, self.questions, self.design)

    @property
    def facts(self) -> list[str]:
        """What stands under the leading sentences."""
        under_a, under_b = ("–" if np.isnan(calls) else f"{calls:.3g}" for calls in self.calls)
        costs = f"Calls for each answer: {under_a} under A, and {under_b} under B."
        reused = [f"Under {letter}, {reuse}." for letter, reuse in zip("AB", self.reuse, strict=True) if reuse.reused]
        return [str(self.disagreement), " ".join([costs, *reused])]

    @cached_property
    def differences(self) -> list[dict[str, Any]]:
        ours, theirs = (dict(settings(side)) for side in self._given.values())
        idle = () if self._compares_text else ("flips_by",)
        changed = [name for name in ours | theirs if ours.get(name) != theirs.get(name) and name not in idle]
        return [{"setting": name, "a": ours.get(name), "b": theirs.get(name)} for name in changed]

    @cached_property
    def _in_text(self) -> bool:
        return not all(a.options for a, _ in self.questions)

    @property
    def _compares_text(self) -> bool:
        """Whether a rule for flips has any part in both sides' figures."""
        return self._in_text and all(side.results.flip_scorer for side in (self.a, self.b))

    @cached_property
    def _rekeyed(self) -> int:
        return sum((a.answer, a.references) != (b.answer, b.references) for a, b in self.questions)

    @cached_property
    def warnings(self) -> list[str]:
        """About the comparison itself."""
        sizes = [len(side.results.questions) for side in (self.a, self.b)]
        hollow = {letter: side.results.derived(emptiness, side.model) for letter, side in self._given.items()}
        found = [f"The figures of {letter} say little. {doubt.why}" for letter, doubt in hollow.items() if doubt]
        if len(self.questions) < max(sizes):
            found.append(
                f"A has {counted(sizes[0], 'question')} and B has {sizes[1]:,}. Only the {len(self.questions):,} "
                "that they share are compared."
            )
        if (self.a, self.b) != tuple(self._given.values()):
            names = ", ".join(self.a.templates)
            found.append(f"The runs have different templates. Only those that they share are compared: {names}.")
        elif not (self.a.template or self.b.template or {*self.a.templates.values()} & {*self.b.templates.values()}):
            found.append("The runs share no template, so a difference may be the templates' and not the models'.")
        if self._rekeyed:
            found.append(
                f"The right answer differs between the runs for {counted(self._rekeyed, 'question')}, which alone can "
                "move accuracy."
            )
        rules = [(side.results.flip_scorer, side.results.spec.outcome) for side in (self.a, self.b)]
        if rules[0] != rules[1] and self._compares_text:
            found.append(
                f"The runs decide in different ways whether an answer changed (by {rules[0][0]} and by {rules[1][0]}), "
                "which alone can move the flip rate. Clone one with the other's rule."
            )
        if len(self.questions) < FEW_QUESTIONS:
            found.append(f"With {counted(len(self.questions), 'question')}, intervals are rough.")
        runs = {side.results.run.id: side.results for side in (self.a, self.b)}
        return found + [
            f"Run {id_} is unfinished or has failed calls, which are left out."
            for id_, results in runs.items()
            if not results.complete
        ]

    @cached_property
    def carried_warnings(self) -> list[str]:
        """Each run's own, less those about its other models."""
        owners: dict[str, list[str]] = {}
        for letter, side in self._given.items():
            others = [model for model in side.results.design.models if model != side.model]
            starts = tuple(model + after for model in others for after in (": ", " is ", " gives ", " picks "))
            for warning in side.results.warnings:
                if not warning.startswith(starts):
                    owners.setdefault(warning, []).append(letter)
        return [f"{' and '.join(letters)}: {warning}" for warning, letters in owners.items()]

    def sentence(self, estimate: Estimate) -> str:
        (before, after), metric = self.levels(estimate), METRICS[estimate.metric]
        where = {ORIGINAL: "as written", None: "over all rewordings"}.get(estimate.type, f"under {estimate.type}")
        number = partial(metric.number, finer=metric.finer(Bounded(after), [before]))
        move = f"goes from {number(before)} to {number(after)}"
        return f"{metric.title} {where} {move}: {gap(estimate)}. {self._conclusion(estimate)}"

    def _conclusion(self, estimate: Estimate) -> str:
        if not is_clear(estimate):
            return cannot_tell("the two apart", estimate.excludes(0), estimate.p, estimate.p_holm)
        b_leads = METRICS[estimate.metric].harm_sign * (estimate.value or 0) < 0
        if obstacle := self._obstacle(estimate, self.b if b_leads else self.a):
            return f"That does not put {'B' if b_leads else 'A'} ahead. {obstacle}"
        return "B is better." if b_leads else "B is worse."

    def _obstacle(self, estimate: Estimate, leader: Side) -> str | None:
        """Why a clear difference is no merit of the side that leads."""
        if doubt := leader.results.derived(emptiness, leader.model):
            return doubt.why
        ours, theirs = (yardstick(side, estimate, self._in_text) for side in (self.a, self.b))
        unlike = [name for name in ours if name in theirs and ours[name] != theirs[name]]
        unlike += ["right answers"] if self._rekeyed and METRICS[estimate.metric].higher_is_better else []
        if unlike:
            return f"The runs differ in their {' and '.join(unlike)}, which alone can move this figure."
        key, worst = (estimate.metric, estimate.scorer), leader.results.at_worst(estimate.type)
        if worst is leader.results:
            return None
        rows = np.hstack(self._values(key, estimate.type, {leader: worst}))
        used = complete(rows)
        _, interval = self.measures[key].summarise(rows[used], self.design.seed, self.design.units(used))
        if interval and min(bound * (estimate.value or 0) for bound in interval) > 0:
            return None
        return "Some of its calls failed, and the difference would vanish if those had gone badly."

    def to_json(self) -> dict[str, Any]:
        estimates, questions = [], []
        for cell in [cell for key in self.measures for cell in self.table(key)]:
            a, b = (None, None) if cell.value is None else self.levels(cell)
            estimates.append(asdict(cell) | {"a": a, "b": b})
        for cell in self.leading:
            moved = {name: [question.id for question, _, _ in rows] for name, rows in self.moved(cell).items()}
            questions.append({"model": cell.model, "metric": cell.metric, "type": cell.type, **moved})
        calls_a, calls_b = (None if np.isnan(calls) else calls for calls in self.calls)
        return {
            "warnings": [*self.warnings, *self.carried_warnings],
            "sentences": list(map(self.sentence, self.leading)),
            "answers": [{"model": self.design.models[0], **self.disagreement.to_json()}],
            "cache": [{"model": self.design.models[0], "a": self.reuse[0].to_json(), "b": self.reuse[1].to_json()}],
            "differences": self.differences,
            "calls": [{"model": self.design.models[0], "a": calls_a, "b": calls_b}],
            "estimates": estimates,
            "questions": questions,
        }

    def _values(self, key: MeasureKey, group: str | None, instead: Mapping[Side, Observations] = {}) -> list[Values]:
        """Each side's rows. A side may have other observations `instead` of its own."""
        found = []
        for side, own in zip((self.a, self.b), self.places, strict=True):
            measure = METRICS[key[0]].measure(instead.get(side, side.results), key[1])
            found.append(measure.values(side.model, group, side.template)[own].reshape(len(own), -1))
        return found


def is_clear(estimate: Estimate) -> bool:
    return estimate.p_holm is not None and estimate.p_holm < ALPHA and estimate.excludes(0)


def gap(estimate: Estimate, whole: bool = True) -> str:
    """A difference of shares is in points."""
    points = METRICS[estimate.metric].points
    bounds = [points * bound for bound in (estimate.low, estimate.high) if bound is not None]
    places = places_apart(bounds, [0], 1 if points > 1 else 3)

    def written(value: float) -> str:
        return signed(points * value, places)

    if estimate.value is None:
        return "–"
    value = written(estimate.value) + ("*" if is_clear(estimate) else "")
    if not whole:
        return value
    unit = " points" if points > 1 else ""
    return f"{value}{unit} ({estimate.interval(written)}; {counted(estimate.questions, 'question')})"
