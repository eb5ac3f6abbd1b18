"""Refusing what a spec cannot mean or measure, and warning of what it will measure poorly."""

from collections.abc import Iterator, Sequence

from ...analyses.limits import check_limits
from ...analyses.needs import Needs
from ...errors import InputError, shorten, suggest
from ...language import known_languages, language_of
from ...models.backends import backend_of
from ...prose import counted
from ...records import Question
from ...scoring.choices import scoring_of
from ...spec import Spec
from ...variants.templates import question_block
from ...variants.types import TYPES


def check_names(spec: Spec) -> None:
    Needs(spec)
    searchable = [kind.name for kind in TYPES.values() if kind.has_rules and kind.rewords and not kind.family.probe]
    for name in spec.search.types if spec.search else ():
        if name not in searchable:
            raise InputError(f'search.types: "{shorten(name)}" is not available. {suggest(name, searchable)}')
    check_limits(spec)


def language_warnings(texts: Sequence[str]) -> Iterator[str]:
    if foreign := [text for text in texts if not language_of(text).recognises(text)]:
        yield (
            f"Not in {known_languages()}: {counted(len(foreign), 'text')} of {len(texts):,}, such as "
            f'"{shorten(foreign[0], 50)}". The rules and checks are for {known_languages()}, so these get few '
            "variants, and their paraphrases are flagged for review."
        )


def design_warnings(spec: Spec, questions: list[Question]) -> Iterator[str]:
    texts = [question_block(question.text, question.context) for question in questions if spec.perturbations]
    yield from language_warnings(texts)
    for analysis in Needs(spec).analyses:
        yield from analysis.check(spec, questions)
    if spec.outcome and all(question.options for question in questions):
        yield "The outcome is not used, since every question has options, and the chosen option is its answer."
    if spec.asks_models and any(question.options for question in questions):
        yield from _about_scoring(spec)


def _about_scoring(spec: Spec) -> Iterator[str]:
    served = [model.title for model in spec.models if not backend_of(model).gives_likelihoods]
    if spec.scoring in ("letter", "text") and len(served) == len(spec.models):
        raise InputError(
            f'scoring: "{spec.scoring}" needs likelihoods, which an endpoint does not give. Use "generate".'
        )
    if served and spec.scoring != "generate" and len(served) < len(spec.models):
        yield (
            f"The answers of {', '.join(served)} are read from replies, and those of the local models from "
            'likelihoods. To compare the models on equal terms, score them all by "generate".'
        )
    if spec.sampling.temperature and any(scoring_of(spec, model) != "generate" for model in spec.models):
        yield 'Temperature has no effect on an option that is chosen by likelihood. To sample, score by "generate".'
