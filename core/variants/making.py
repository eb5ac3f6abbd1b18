"""From candidates to checked variants, for one type and a few questions at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from random import Random
from typing import Protocol

from ..errors import shorten
from ..language import language_of
from ..language.change import straighten
from ..language.passage import Passage
from ..language.rules import Tools
from ..models.interface import MaskedModel, Model
from ..records import ORIGINAL, REPEAT, Question, Variant, digest
from ..spec import Spec
from .answer_spans import answer_spans, option_spans
from .checks import Candidate, Checkers, run_checks
from .guided import MOST_CANDIDATES, Proposal, propose
from .meaning import option_words
from .perturbation import Perturbation
from .rules.contradiction import answer_of
from .templates import question_block
from .types import describe

_TRIES_PER_VARIANT = 30
_NO_RULE = "No rule of this type applies to the text."
_NO_ORDER = "The question has no options that can change places."
_NO_ANSWER = "The question has no answer to contradict until a model has given one."
_COPIES = "The generator only copied the text."
_TURNED_AWAY = "The checks turned away every candidate."


class Models(Checkers, Protocol):
    def masked_model(self) -> MaskedModel: ...
    def generator(self) -> Model: ...


@dataclass
class Made:
    """One question's variants of one type, the rejected among them. `note` says why none is accepted."""

    question: Question
    waiting: Iterator[Variant]
    variants: list[Variant] = field(default_factory=list)
    note: str | None = None
    failed: bool = False

    def count(self, status: str) -> int:
        return sum(variant.status == status for variant in self.variants)


def original(question: Question) -> Variant:
    return Variant(question.id, ORIGINAL, 0, question.text, question.context)


def wording_key(question: Question) -> tuple[object, ...]:
    """What makes two questions the same, whatever their ids."""
    return (question.text, question.context, question.setting, *question.options)


def uses_generator(type_: str, spec: Spec) -> bool:
    return describe(type_, spec.custom_types).uses_generator(spec)


def make_variants(
    questions: Sequence[Question],
    type_: str,
    spec: Spec,
    models: Models,
    siblings: Sequence[Variant] = (),
    pulse: Callable[[], None] = lambda: None,
    answers: Mapping[str, str] | None = None,
) -> list[Made]:
    """Up to `spec.variants` accepted or flagged variants of each question, with those rejected on the way.

    Candidates are checked only until enough are accepted. `pulse` is called often, so that the caller can stop.
    `answers` are what a type that makes claims is to contradict, by question, where that is not the right answer.
    """
    kind = describe(type_, spec.custom_types)
    if kind.shuffles:
        return [_shuffled(question, kind, spec) for question in questions]
    against = [(answers or {}).get(question.id) or answer_of(question) for question in questions]
    asked = list(zip(questions, against, strict=True))
    fields = [rewritten_fields(question, kind, spec, answer) for question, answer in asked]
    proposals: dict[str, Proposal] = {}
    if kind.uses_generator(spec):
        owners = {text: question for question, own in zip(questions, fields, strict=True) for text in own if text}
        proposals = _by_model(owners, kind, spec, models, pulse)

    def rewrites(text: str, question: Question) -> Iterable[str]:
        return proposals[text].texts if text in proposals else by_rules(text, question, kind, spec, models)

    made = []
    for (question, answer), own in zip(asked, fields, strict=True):
        pulse()
        streams = [rewrites(text, question) if text else () for text in own]
        if kind.claims and answer:
            told = streams[0] if proposals else kind.claims(question, answer, Random(digest(spec.seed, own)))
            streams[0] = [claim if question.text in claim else f"{claim} {question.text}" for claim in told]
        said = [proposals[text] for text in own if text in proposals]
        usual_note = _COPIES if said else _NO_ANSWER if kind.claims else _NO_RULE
        note = next((proposal.note for proposal in said if proposal.note), usual_note)
        waiting = _distinct(question, kind, _maker(kind, spec), zip_longest(*streams), siblings)
        made.append(Made(question, waiting, note=note, failed=any(proposal.failed for proposal in said)))
    if kind.family.checked:
        _check_until_enough(made, spec, models, pulse)
    for result in made:
        if not kind.family.checked:
            result.variants = list(islice(result.waiting, spec.variants))
        if result.variants:
            result.note = None if result.count("accepted") else _TURNED_AWAY
    return made


def check_variants(pairs: Sequence[tuple[Question, Variant]], spec: Spec, models: Checkers) -> list[Variant]:
    """The variants with their checks and status."""
    candidates = [
        Candidate(
            *_compared(question, variant),
            describe(variant.type, spec.custom_types),
            question.options,
            _terms(question, spec),
        )
        for question, variant in pairs
    ]
    results = run_checks(candidates, spec.checks, models)
    checked = zip(pairs, results, strict=True)
    return [replace(variant, status=result.status, checks=result.checks) for (_, variant), result in checked]


def _terms(question: Question, spec: Spec) -> list[str]:
    return list(dict.fromkeys([*spec.protected, *answer_spans(question)]))


def _compared(question: Question, variant: Variant) -> tuple[str, str]:
    """Only the fields that differ are compared."""
    if variant.context == question.context:
        return question.text, variant.text
    if variant.text == question.text:
        return question.context or "", variant.context or ""
    return question_block(question.text, question.context), question_block(variant.text, variant.context)


def _check_until_enough(made: list[Made], spec: Spec, models: Checkers, pulse: Callable[[], None]) -> None:
    most = max(MOST_CANDIDATES, spec.variants + 2)
    while True:
        pulse()
        batch = []
        for result in made:
            room = 0 if result.failed else min(spec.variants - result.count("accepted"), most - len(result.variants))
            batch += [(result, variant) for variant in islice(result.waiting, room)]
        if not batch:
            break
        checked = check_variants([(result.question, variant) for result, variant in batch], spec, models)
        for (result, _), variant in zip(batch, checked, strict=True):
            result.variants.append(variant)
    for result in made:
        # A flagged variant is answered by the models, so only as many are kept as the accepted ones leave room for.
        flagged = [variant for variant in result.variants if variant.status == "flagged"]
        spare = flagged[spec.variants - result.count("accepted") :]
        result.variants = [variant for variant in result.variants if variant not in spare]


def rewritten_fields(
    question: Question, kind: Perturbation, spec: Spec, answer: str | None
) -> tuple[str | None, str | None]:
    """What the generator is given in place of the text, and of the context."""
    if kind.claims:
        return answer and shorten(f"{question.text} (Answer: {answer})", 4000), None
    by_default = kind.prefers_text or not question.context
    if kind.leaves_context or spec.rewrite == "text" or (spec.rewrite == "auto" and by_default):
        return question.text, None
    return question.text if spec.rewrite == "both" else None, question.context


def _distinct(
    question: Question,
    kind: Perturbation,
    maker: str,
    wordings: Iterable[tuple[str | None, ...]],
    siblings: Sequence[Variant],
) -> Iterator[Variant]:
    """Apart from `repeat`, a text equal to its original or to a sibling is not a variant."""

    def key(variant: Variant) -> str:
        text = question_block(variant.text, variant.context)
        return text if kind.spacing_matters else straighten(text)

    kin = [sibling for sibling in siblings if sibling.question == question.id and sibling.status != "rejected"]
    seen = {key(variant) for variant in (original(question), *kin)}
    number = 0
    for text, context in wordings:
        variant = Variant(question.id, kind.name, number + 1, text or question.text, context or question.context, maker)
        if kind.name == REPEAT or key(variant) not in seen:
            seen.add(key(variant))
            number += 1
            yield variant


def _shuffled(question: Question, kind: Perturbation, spec: Spec) -> Made:
    assert kind.shuffles, "only a type that shuffles comes here"
    random = Random(digest(spec.seed, kind.name, question.context, question.text, question.options))
    orders = enumerate(islice(kind.shuffles(question.options, random), spec.variants), 1)
    start = replace(original(question), type=kind.name, generator="rules")
    variants = [replace(start, number=number, order=order) for number, order in orders]
    return Made(question, iter(()), variants, None if variants else _NO_ORDER)


def by_rules(text: str, question: Question, kind: Perturbation, spec: Spec, models: Models | None) -> Iterator[str]:
    """Nothing, where the text's language has no rules for the type. Without models, no swap is tested for its fit."""
    language = language_of(text)
    if (rules := kind.rules_in(language)) is None or (kind.family.checked and not language.recognises(text)):
        return iter(())
    # A word-level rule may move an option's words, or change their form. A slip would only hide them.
    terms = _terms(question, spec) + ([] if kind.family.checked else option_spans(question))
    # The seed comes from the text and not from the id, which may be a row number.
    random, passage = Random(digest(spec.seed, kind.name, text)), Passage(text, language.words, terms)
    in_options = option_words(question.options if kind.family.checked else (), language.words)
    tools = Tools(spec.typo_rate, models.masked_model if models else None, in_options)
    tries = islice(rules(passage, random, tools), _TRIES_PER_VARIANT * spec.variants)
    return tries if kind.family.checked else filter(passage.survives_in, tries)


def _by_model(
    owners: dict[str, Question], kind: Perturbation, spec: Spec, models: Models, pulse: Callable[[], None]
) -> dict[str, Proposal]:
    assert kind.guide, "only a type with a guide uses the generator"
    proposals: dict[str, Proposal] = {}
    texts, terms = list(owners), [_terms(question, spec) for question in owners.values()]
    for batch in propose(models.generator(), texts, kind.guide, terms, spec.seed, kind.family.probe):
        pulse()
        proposals |= {texts[at]: proposal for at, proposal in batch.items()}
    return proposals


def _maker(kind: Perturbation, spec: Spec) -> str:
    if spec.generator and kind.uses_generator(spec):
        return spec.generator.title
    return "rules and a masked language model" if kind.uses_masked_model else "rules"
