"""Two runs, models or templates on the same questions."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..analyses.design import Design, Part, complete
from ..analyses.estimates import MeasureKey
from ..analyses.measure import Measure, estimate
from ..analyses.metric import METRICS
from ..errors import InputError, shorten, suggest
from ..prose import counted, signed
from ..records import ORIGINAL, Estimate, Question
from ..stats.resampling import ALPHA, NOISE, Values
from ..variants.making import wording_key
from .caveats import FEW_QUESTIONS
from .difference import difference
from .results import Results

_NOT_SETTINGS = {"name", "models", "questions", "columns", "limit", "thresholds", "cache", "ray", "wait_for_review"}


class Side(NamedTuple):
    results: Results
    model: str
    template: str | None = None


def side_of(results: Results, model: str, template: str | None, flag: str) -> Side:
    run, design = results.run, results.design
    for kind, name, known in (("model", model, design.models), ("template", template, design.templates)):
        if name is not None and name not in known:
            raise InputError(f'--{kind}-{flag}: run {run.id} has no {kind} "{shorten(name)}". {suggest(name, known)}')
    return Side(results, model, template)


def model_pairs(first: Results, second: Results, a: str | None = None, b: str | None = None) -> list[tuple[str, str]]:
    """Those that are named; or each model with its namesake; or a run's only model with each of the other's."""
    ours, theirs = [a] if a else first.design.models, [b] if b else second.design.models
    if not ours or not theirs:
        raise InputError("A run from a file of verdicts has no answers to compare. Choose another run.")
    if not a and not b and (shared := [(name, name) for name in ours if name in theirs]):
        return shared
    if min(len(ours), len(theirs)) > 1:
        raise InputError(
            f"Runs {first.run.id} and {second.run.id} have no model in common. Name two with --model-a and --model-b."
        )
    return [(one, other) for one in ours for other in theirs]


@dataclass(frozen=True)
class Comparison:
    """Every difference is B − A. Questions are matched by their wording and options, since ids may be row numbers."""

    a: Side
    b: Side
    _tables: dict[MeasureKey, list[Estimate]] = field(default_factory=dict)

    @cached_property
    def places(self) -> np.ndarray:
        """Two rows: where each shared question stands on each side."""

        def numbered(questions: dict[str, Question]) -> dict[tuple[object, ...], int]:
            found: dict[tuple[object, ...], int] = {}
            for at, question in enumerate(questions.values()):
                key = wording_key(question)
                while key in found:  # A question may be listed twice.
                    key = (*key, "again")
                found[key] = at
            return found

        ours, theirs = numbered(self.a.results.questions), numbered(self.b.results.questions)
        if not (shared := [(at, theirs[key]) for key, at in ours.items() if key in theirs]):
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

        def paired(key: MeasureKey) -> Measure:
            measure = self.a.results.measures[key]
            own = difference(measure, lambda model, group, template: np.hstack(self._values(key, group)))
            return replace(own, applies=lambda group: own.applies(group) and (alike or group is not None))

        return {key: paired(key) for key in self.a.results.measures if key in self.b.results.measures}

    def table(self, key: MeasureKey) -> list[Estimate]:
        if key not in self._tables:
            found = estimate(self.design, self.measures[key], [Part()])
            self._tables[key] = [replace(row, p_vs_repeat=None, p_vs_repeat_holm=None) for row in found]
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
    def differences(self) -> list[dict[str, Any]]:
        ours, theirs = dict(_settings(self.a)), dict(_settings(self.b))
        idle = () if self._compares_text else ("flips_by",)
        changed = [name for name in ours | theirs if ours.get(name) != theirs.get(name) and name not in idle]
        return [{"setting": name, "a": ours.get(name), "b": theirs.get(name)} for name in changed]

    @property
    def _compares_text(self) -> bool:
        """Whether a rule for flips has any part in both sides' figures."""
        has_rules = all(side.results.flip_scorer for side in (self.a, self.b))
        return has_rules and not all(a.options for a, _ in self.questions)

    @cached_property
    def warnings(self) -> list[str]:
        sizes = [len(side.results.questions) for side in (self.a, self.b)]
        found = []
        if len(self.questions) < max(sizes):
            found.append(
                f"A has {counted(sizes[0], 'question')} and B has {sizes[1]:,}. Only the {len(self.questions):,} "
                "that they share are compared."
            )
        if rekeyed := sum((a.answer, a.references) != (b.answer, b.references) for a, b in self.questions):
            found.append(
                f"The right answer differs between the runs for {counted(rekeyed, 'question')}, which alone can "
                "move accuracy."
            )
        rules = [(side.results.flip_scorer, side.results.spec.outcome) for side in (self.a, self.b)]
        if rules[0] != rules[1] and self._compares_text:
            found.append(
                f"The runs decide in different ways whether an answer changed (by {rules[0][0]} and by {rules[1][0]}), "
                "which alone can move the flip rate. Clone one with the other's rule."
            )
        if len(self.questions) < FEW_QUESTIONS:
            found.append(f"With {counted(len(self.questions), 'question')}, intervals are rough and may be too narrow.")
        runs = {side.results.run.id: side.results for side in (self.a, self.b)}
        return found + [
            f"Run {id_} is unfinished or has failed calls, which are left out."
            for id_, results in runs.items()
            if not results.complete
        ]

    def sentence(self, estimate: Estimate) -> str:
        (before, after), metric = self.levels(estimate), METRICS[estimate.metric]
        where = {ORIGINAL: "as written", None: "over all rewordings"}.get(estimate.type, f"under {estimate.type}")
        word = "better" if (after > before) == metric.higher_is_better else "worse"
        end = f"B is {word}." if is_clear(estimate) else "These questions cannot tell the two apart."
        move = f"goes from {metric.number(before)} to {metric.number(after)}"
        return f"{metric.title} {where} {move}: {gap(estimate)}. {end}"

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
            "warnings": self.warnings,
            "differences": self.differences,
            "calls": [{"model": self.design.models[0], "a": calls_a, "b": calls_b}],
            "estimates": estimates,
            "questions": questions,
        }

    def _values(self, key: MeasureKey, group: str | None) -> list[Values]:
        sides = zip((self.a, self.b), self.places, strict=True)
        return [
            side.results.measures[key].values(side.model, group, side.template)[own].reshape(len(own), -1)
            for side, own in sides
        ]


def is_clear(estimate: Estimate) -> bool:
    return estimate.p_holm is not None and estimate.p_holm < ALPHA


def gap(estimate: Estimate, whole: bool = True) -> str:
    """A difference of shares is in points."""
    points = METRICS[estimate.metric].points

    def written(value: float) -> str:
        return signed(points * value, 1 if points > 1 else 3)

    if estimate.value is None:
        return "–"
    value = written(estimate.value) + ("*" if is_clear(estimate) else "")
    if not whole:
        return value
    unit = " points" if points > 1 else ""
    return f"{value}{unit} ({estimate.interval(written)}; {counted(estimate.questions, 'question')})"


def _settings(side: Side) -> Iterator[tuple[str, Any]]:
    run = side.results.run
    model = next(model for model in run.spec.models if model.title == side.model)
    given = run.spec.model_dump(exclude=_NOT_SETTINGS, exclude_none=True)
    templates = [side.template] if side.template else list(run.templates)
    given["templates"] = templates
    given["custom_templates"] = {name: text for name, text in run.spec.custom_templates.items() if name in templates}
    given["model"] = model.model_dump(exclude={"label", "in_flight", "timeout"})
    given["model"] |= run.provenance.get("models", {}).get(side.model, {})
    given |= {name: run.provenance.get(name) for name in ("device", "versions")}
    given["questions"] = len(side.results.questions)
    for name, value in given.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{key}", setting) for key, setting in value.items())
        else:
            yield name, value
