"""Two runs, models or templates on the same questions: which is better, and what weakens that."""

from dataclasses import asdict
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..analyses.design import complete
from ..analyses.metric import METRICS
from ..analyses.wording import cannot_tell, type_title
from ..prose import counted, places_apart, signed
from ..records import ORIGINAL, Bounded, Estimate, attribute_of
from ..stats.resampling import ALPHA
from ..store.cache import Reuse
from .agreement import Disagreement, disagreement
from .caveats import FEW_QUESTIONS
from .conditions import emptiness
from .differences import Differences
from .sides import Side, settings, yardstick


class Comparison(Differences):
    """The differences with what can be concluded from them."""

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
                f"A has {counted(sizes[0], 'question')} and B has {sizes[1]:,}. The comparison is on the "
                f"{len(self.questions):,} that they share."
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
        kind = type_title(estimate.type, self.a.results.spec.custom_types)
        where = {ORIGINAL: "as written", None: f"over {kind}"}.get(estimate.type, f"for {kind}")
        number = partial(metric.number, finer=metric.finer(Bounded(after), [before]))
        move = f"goes from {number(before)} to {number(after)}"
        return f"{metric.title} {where} {move}: {gap(estimate)}. {self._conclusion(estimate)}"

    def _conclusion(self, estimate: Estimate) -> str:
        if not is_clear(estimate):
            return cannot_tell("the two apart", estimate.excludes(0), estimate.p, estimate.p_holm)
        metric, levels = METRICS[estimate.metric], self.levels(estimate)
        if metric.two_sided and levels[0] * levels[1] < 0 and min(map(abs, levels)) > max(map(abs, levels)) / 2:
            return "The gap changes sides, so neither is better."
        b_leads = metric.harm_side(sum(levels)) * (estimate.value or 0) < 0
        if obstacle := self._obstacle(estimate, self.b if b_leads else self.a):
            return f"That does not put {'B' if b_leads else 'A'} ahead. {obstacle}"
        return "B is better." if b_leads else "B is worse."

    def _obstacle(self, estimate: Estimate, leader: Side) -> str | None:
        """Why a clear difference is no merit of the side that leads."""
        for type_ in (ORIGINAL, estimate.type) if attribute_of(estimate.type) else (ORIGINAL,):
            if (doubt := leader.results.derived(emptiness, leader.model, type_)) and not doubt.unavoidable:
                return doubt.why
        ours, theirs = (yardstick(side, estimate, self._in_text) for side in (self.a, self.b))
        unlike = [name for name in ours if name in theirs and ours[name] != theirs[name]]
        unlike += ["right answers"] if self._rekeyed and METRICS[estimate.metric].higher_is_better else []
        if unlike:
            return f"The runs differ in their {' and '.join(unlike)}, which alone can move this figure."
        key, worst = (estimate.metric, estimate.scorer), leader.results.at_worst(estimate.type)
        if worst is leader.results:
            return None
        if METRICS[estimate.metric].two_sided:
            return "Some of its calls failed, which can hide a gap."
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
