"""Refusing what a spec cannot mean or measure, and warning of what it will measure poorly."""

from collections.abc import Iterator

from ...analyses.limits import check_limits
from ...analyses.needs import Needs
from ...errors import InputError, shorten, suggest
from ...language import check_code
from ...models.backends import backend_of, callable_models
from ...records import Question
from ...scoring.choices import scoring_of
from ...spec import Spec
from ...variants.types import TYPES

_FROM_REPLY = 'set “How a local model\'s choice is read” to a written reply ("generate")'


def check_names(spec: Spec) -> None:
    Needs(spec)
    searchable = [kind.name for kind in TYPES.values() if kind.has_rules and kind.rewords and not kind.family.probe]
    for name in spec.search.types if spec.search else ():
        if name not in searchable:
            raise InputError(f'search.types: "{shorten(name)}" is not available. {suggest(name, searchable)}')
    if spec.language != "auto":
        check_code(spec.language, "language")
    check_limits(spec)
    _check_offline(spec)


def _check_offline(spec: Spec) -> None:
    """What chooses each call by the last reply would need a file for every call."""
    for role in ("judge", "generator"):
        if (helper := getattr(spec, role)) and backend_of(helper).by_file:
            raise InputError(f'The {role} cannot have api = "offline". Name one that can be called.')
    for model in (model for model in spec.models if backend_of(model).by_file):
        if spec.search or model.defence:
            what = "search for the worst case" if spec.search else "defence"
            raise InputError(f'A {what} must call "{model.title}" as it goes, which is offline. Remove one of the two.')


def with_logprobs(spec: Spec) -> tuple[Spec, list[str]]:
    """Where `letter` is asked for, find out which endpoints can be scored so, and warn of the others."""
    if spec.scoring != "letter":
        return spec, []
    found = [model.model_copy(update={"logprobs": backend_of(model).gives_logprobs() or None}) for model in spec.models]
    spec = spec.model_copy(update={"models": found})
    return spec, list(_about_mixed_scoring(spec))


def design_warnings(spec: Spec, questions: list[Question]) -> Iterator[str]:
    if spec.groups and not Needs(spec).own_types:
        yield "The groups of people are not used, since the run does not measure fairness."
    for analysis in Needs(spec).analyses:
        yield from analysis.check(spec, questions)
    has_only_samples = Needs(spec).scorers and len(spec.templates or ()) == 1 < spec.sampling.samples
    obeys_temperature = any(not model.body for model in callable_models(spec))
    if has_only_samples and obeys_temperature and not spec.sampling.temperature:
        yield "With one template at temperature 0, the samples are all but equal, so PDR is near 0 whatever happens."
    for model in spec.models if spec.sampling.temperature else ():
        if model.body and "temperature" not in model.placeholders:
            yield f'{model.title}: its body has no "{{temperature}}", so the temperature is not sent to it.'
    if spec.outcome and all(question.options for question in questions):
        yield "The outcome is not used, since every question has options, and the chosen option is its answer."
    if spec.asks_models and any(question.options for question in questions):
        yield from _about_scoring(spec)


def _about_scoring(spec: Spec) -> Iterator[str]:
    if spec.scoring != "letter":  # That waits until the endpoints have been tried.
        yield from _about_mixed_scoring(spec)
    by_likelihood = spec.scoring == "letter" or any(scoring_of(spec, model) != "generate" for model in spec.models)
    if spec.sampling.temperature and by_likelihood:
        yield f"Temperature has no effect on an option that is chosen by likelihood. To sample, {_FROM_REPLY}."


def _about_mixed_scoring(spec: Spec) -> Iterator[str]:
    read = [model.title for model in spec.models if scoring_of(spec, model) == "generate"]
    if spec.scoring in ("letter", "text") and len(read) == len(spec.models):
        needs = "logprobs" if spec.scoring == "letter" else "likelihoods of whole texts"
        raise InputError(f'scoring: "{spec.scoring}" needs {needs}, which {read[0]} does not give. Use "generate".')
    if 0 < len(read) < len(spec.models):
        yield (
            f"The answers of {', '.join(read)} are read from replies, and those of the other models from "
            f"likelihoods. To compare the models on equal terms, {_FROM_REPLY}."
        )
