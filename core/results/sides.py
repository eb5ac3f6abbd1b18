"""The two sides of a comparison, and what differs between them besides what is being compared."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..analyses.analysis import ANALYSES
from ..analyses.metric import METRICS
from ..analyses.needs import Needs
from ..analyses.wording import type_name
from ..errors import InputError, shorten, suggest
from ..models.hardware import model_for
from ..records import ORIGINAL, Estimate, attribute_of
from ..scoring.scorers import SCORERS
from .flip_rule import measured_name
from .results import Results

_NOT_SETTINGS = {"name", "models", "questions", "columns", "limit", "thresholds", "cache", "ray", "wait_for_review"}
_NOT_SETTINGS |= {"baseline", "max_calls"}
_MAKE_VARIANTS = ("typo_rate", "rewrite", "generator", "custom_types", "checks", "protected")
# For the keys that are not plain words already.
_TITLES = {
    "perturbations": "types",
    "variants": "variants of each type",
    "generate_by": "variants made by",
    "typo_rate": "share of misspellings",
    "rewrite": "what is reworded",
    "flips_by": "rule for a changed answer",
    "scoring": "way of reading a choice",
    "settle": "judge settles unclear answers",
    "protected": "protected words",
    "custom_templates": "own templates",
    "custom_types": "own types",
    "system": "system prompt",
    "system_file": "file of the system prompt",
    "api": "kind of API",
    "api_key_env": "variable that holds the key",
    "extra_body": "extra fields of the request",
    "max_new_tokens": "longest reply",
}


class Side(NamedTuple):
    results: Results
    model: str
    template: str | None = None

    @property
    def templates(self) -> dict[str, str]:
        """The text of each that it uses."""
        names = [self.template] if self.template else self.results.design.templates
        return {name: self.results.run.templates[name] for name in names}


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


def in_shared_templates(a: Side, b: Side) -> tuple[Side, Side]:
    """Templates are matched by their text. Sides that have none in common, or that name one, stay as they are."""
    shared = {*a.templates.values()} & {*b.templates.values()}
    if a.template or b.template or not shared:
        return a, b

    def narrowed(side: Side) -> Side:
        kept = [name for name, text in side.templates.items() if text in shared]
        return side if len(kept) == len(side.templates) else side._replace(results=side.results.in_templates(kept))

    return narrowed(a), narrowed(b)


def settings(side: Side) -> Iterator[tuple[str, Any]]:
    run = side.results.run
    model = next(model for model in run.spec.models if model.title == side.model)
    given = run.spec.model_dump(exclude=_NOT_SETTINGS, exclude_none=True)
    given["templates"] = list(side.templates)
    given["custom_templates"] = {
        name: text for name, text in side.templates.items() if name in run.spec.custom_templates
    }
    given["model"] = model.model_dump(exclude={"label", "in_flight", "timeout"})
    given["model"] |= run.provenance.get("models", {}).get(side.model, {})
    given |= {name: run.provenance.get(name) for name in ("device", "versions")}
    given["questions"] = len(side.results.questions)
    for name, value in given.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{key}", setting) for key, setting in value.items())
        else:
            yield name, value


def setting_title(name: str) -> str:
    """What people call one of `settings`."""
    return " ".join(_TITLES.get(key, key.replace("_", " ")) for key in name.split(".", 1))


def setting_in_words(side: Side, name: str, value: Any) -> str:
    if name == "perturbations":
        value = [type_name(type_, side.results.spec.custom_types) for type_ in value]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return "–" if value in (None, "") else str(value)


def yardstick(side: Side, figure: Estimate, in_text: bool) -> dict[str, object]:
    """The settings that say how a figure is measured, and so can move it though the model stays the same.

    Only replies `in_text` take a rule to compare or to mark.
    """
    spec, needs, analysis = side.results.spec, Needs(side.results.spec), METRICS[figure.metric].analysis
    found: dict[str, object] = {"refusals": spec.refusals}
    if not side.template:
        found["templates"] = {*side.templates.values()}
    if attribute := attribute_of(figure.type):
        return found | {"statements": spec.groups.get(attribute), "outcome": spec.outcome, "marking": spec.marking}
    if figure.type != ORIGINAL:
        found |= {setting_title(name): getattr(spec, name) for name in _MAKE_VARIANTS}
    if figure.scorer:
        found["scorer"] = measured_name(spec, SCORERS[figure.scorer])
    elif in_text and analysis and ANALYSES[analysis].marks_answers:
        judge = needs.judged_marks and model_for("judge", spec).name
        found["way of marking"] = (spec.marking, spec.tolerance, judge)
    elif in_text:
        found["rule for a changed answer"] = (
            needs.flip_scorer and measured_name(spec, needs.flip_scorer),
            spec.outcome,
        )
    return found
