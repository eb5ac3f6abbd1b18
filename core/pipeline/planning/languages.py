"""Settling each question's language, and saying where the run will treat other languages less well than English."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...defences.restate import RESTATE
from ...language import LANGUAGES, detect_languages, language_named, language_of
from ...language.words import WORD
from ...models.hardware import HELPERS, model_for
from ...prose import listed
from ...records import ENGLISH_CODE, Question, target_of
from ...spec import Spec
from ...variants.templates import PLACEHOLDER
from ...variants.types import describe
from .workload import Workload

_SMALL = ("google/flan-t5", "HuggingFaceTB/SmolLM")  # Even the largest ones measured mistranslate most questions.


def with_languages(questions: Sequence[Question], spec: Spec) -> list[Question]:
    codes = detect_languages(questions) if spec.language == "auto" else [spec.language] * len(questions)
    return [replace(question, language=code) for question, code in zip(questions, codes, strict=True)]


def language_warnings(workload: Workload, templates: Mapping[str, str]) -> Iterator[str]:
    if not workload.multilingual or not workload.spec.asks_models:
        return
    yield from about_variants(workload)
    yield from _about_templates(workload, templates)
    yield from _about_scoring(workload)


def about_variants(workload: Workload) -> Iterator[str]:
    spec, sizes = workload.spec, Counter(size.language for size in workload.sizes)
    if any(map(target_of, spec.perturbations)) and spec.generator and spec.generator.name.startswith(_SMALL):
        yield (
            f"{spec.generator.title} translates poorly, and the checks let many such translations through. Name a "
            "capable generator, or upload your own translations."
        )
    if not (foreign := {code: size for code, size in sizes.most_common() if code != ENGLISH_CODE}):
        return
    counts = ", ".join(f"{size:,} in {language_named(code).title}" for code, size in foreign.items())
    doubt = " If that is wrong, declare the language." if spec.language == "auto" else ""
    yield f"Not in English: {sum(foreign.values()):,} of {sizes.total():,} questions ({counts}).{doubt}"
    kinds = [describe(name, spec.custom_types) for name in spec.perturbations]
    worded = [kind for kind in kinds if kind.family.checked and not kind.into]
    if idle := [kind.title for kind in worded if kind.only_in or not kind.uses_generator(spec)]:
        yield (
            f"The rules for {listed(idle)} are for English, and are not applied to other questions. A language model "
            "can make their variants, unless the type is a variety of English."
        )
    if unlisted := [code for code in foreign if code not in LANGUAGES]:
        yield (
            f"There are no word lists and no scorer for {_titles(unlisted)}. A typing slip may hit a negation or a "
            "number word there, and the meaning scorer counts replies in other words as changed."
        )


def _about_templates(workload: Workload, templates: Mapping[str, str]) -> Iterator[str]:
    words = {name: text.replace(PLACEHOLDER, " ") for name, text in templates.items()}
    likely = (ENGLISH_CODE, *sorted(workload.languages))
    spoken = {name: language_of(text, *likely).name for name, text in words.items() if len(WORD.findall(text)) > 1}
    for code in dict.fromkeys(spoken.values()):
        if others := workload.languages - {code}:
            names = ", ".join(name for name in spoken if spoken[name] == code)
            yield (
                f"Templates in {_titles([code])} ({names}) are put around questions in {_titles(others)}, so those "
                "prompts mix two languages. Use the template Direct, or write templates in the questions' language."
            )


def _about_scoring(workload: Workload) -> Iterator[str]:
    spec, needs, others = workload.spec, workload.needs, _titles(workload.languages - {ENGLISH_CODE})
    if workload.targets and any(size.has_options or size.earlier for size in workload.sizes):
        yield "A translation leaves the options, and any earlier turns, in the question's own language."
    roles = needs.roles(workload.free_text)
    if "embedder" in roles and spec.embedder == HELPERS["embedder"]:
        remedy = "Name none in the run file, and a multilingual one is used."
        yield f"The embedder, {spec.embedder.title}, knows only English, and not {others}. {remedy}"
    if any(model.defence == RESTATE.name for model in spec.models):
        yield f"The defence {RESTATE.name} gives its instruction in English, also for questions in {others}."
    if "judge" in roles:
        yield f"Nothing has checked that the judge, {model_for('judge', spec).title}, can read {others}."
    if workload.free_text:
        yield f"In {others}, few wordings of a refusal are known. Add the assistant's own phrases of refusal."
    if workload.free_text and spec.outcome and spec.outcome.pattern and len(workload.languages) > 1:
        yield "A reply in a language that the outcome's pattern lacks has no outcome, which counts as a change."


def _titles(codes: Iterable[str]) -> str:
    return ", ".join(sorted(language_named(code).title for code in codes))
