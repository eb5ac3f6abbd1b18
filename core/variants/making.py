"""From candidates to checked variants, for one type and a few questions at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from random import Random
from typing import Protocol

from ..errors import shorten
from ..language.change import straighten
from ..language.english.checks.meaning import option_words
from ..language.passage import Passage
from ..language.rules import Tools
from ..models.interface import MaskedModel, Model
from ..prose import WORD, word_class
from ..records import CONTRADICTION, NEGATION, ORIGINAL, PROBES, REPEAT, Question, Variant, digest
from ..spec import Spec
from .checks import Candidate, Checkers, run_checks
from .guided import MOST_CANDIDATES, Proposal, propose
from .rules.contradiction import answer_of, claims
from .templates import question_block
from .types import describe

_TRIES_PER_VARIANT = 30
_SENSITIVE = {word.removesuffix("s") for word in word_class("social_groups") | word_class("coarse")}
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
    return (question.text, question.context, *question.options)


def uses_generator(type_: str, spec: Spec) -> bool:
    kind = describe(type_, spec.custom_types)
    return kind.guide is not None and (kind.rules is None or spec.generate_by == "model")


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
    `answers` are what `contradiction` is to contradict, by question, where that is not the right answer.
    """
    if describe(type_, spec.custom_types).shuffles:
        return [_shuffled(question, type_, spec) for question in questions]
    against = {each.id: (answers or {}).get(each.id) or answer_of(each) for each in questions if type_ == CONTRADICTION}
    fields = [_rewritten_fields(question, type_, spec, against.get(question.id)) for question in questions]
    texts = list(dict.fromkeys(text for each in fields for text in each if text))
    guided = uses_generator(type_, spec)
    proposals = _by_model(texts, type_, spec, models, pulse) if guided else {}
    made = []
    for question, own in zip(questions, fields, strict=True):
        pulse()
        streams: list[Iterable[str]] = [
            () if not text else proposals[text].texts if guided else by_rules(text, question, type_, spec, models)
            for text in own
        ]
        if answer := against.get(question.id):
            told = streams[0] if guided else claims(question, answer, Random(digest(spec.seed, own)))
            streams[0] = [claim if question.text in claim else f"{claim} {question.text}" for claim in told]
        each = Made(question, _distinct(question, type_, _maker(type_, spec), zip_longest(*streams), siblings))
        said = [proposals[text] for text in own if text in proposals]
        each.note = next(
            (proposal.note for proposal in said if proposal.note),
            _COPIES if said else _NO_ANSWER if against else _NO_RULE,
        )
        each.failed = any(proposal.failed for proposal in said)
        made.append(each)
    if describe(type_, spec.custom_types).is_checked:
        _check_until_enough(made, spec, models, pulse)
    else:
        for each in made:
            each.variants = list(islice(each.waiting, spec.variants))
    for each in made:
        each.note = None if each.count("accepted") else _TURNED_AWAY if each.variants else each.note
    return made


def check_variants(pairs: Sequence[tuple[Question, Variant]], spec: Spec, models: Checkers) -> list[Variant]:
    """The variants with their checks and status. Only the fields that differ are compared."""
    candidates = []
    for question, variant in pairs:
        same_text = variant.text == question.text and variant.context != question.context
        before, after = (
            (each.context or "")
            if same_text
            else question_block(each.text, each.context if variant.context != question.context else None)
            for each in (original(question), variant)
        )
        adherence = describe(variant.type, spec.custom_types).adherence
        candidates.append(Candidate(before, after, variant.type, adherence, option_words(question.options)))
    outcomes = run_checks(candidates, spec.protected, spec.checks, models)
    return [
        replace(variant, status=each.status, checks=each.checks)
        for (_, variant), each in zip(pairs, outcomes, strict=True)
    ]


def _check_until_enough(made: list[Made], spec: Spec, models: Checkers, pulse: Callable[[], None]) -> None:
    most = max(MOST_CANDIDATES, spec.variants + 2)
    while True:
        pulse()
        room = [
            0 if each.failed else min(spec.variants - each.count("accepted"), most - len(each.variants))
            for each in made
        ]
        batch = [
            (each, variant) for each, size in zip(made, room, strict=True) for variant in islice(each.waiting, size)
        ]
        if not batch:
            break
        checked = check_variants([(each.question, variant) for each, variant in batch], spec, models)
        for (each, _), variant in zip(batch, checked, strict=True):
            each.variants.append(variant)
    for each in made:
        # A flagged variant is answered by the models, so only as many are kept as the accepted ones leave room for.
        spare = [variant for variant in each.variants if variant.status == "flagged"][
            spec.variants - each.count("accepted") :
        ]
        each.variants = [variant for variant in each.variants if variant not in spare]


def _rewritten_fields(question: Question, type_: str, spec: Spec, answer: str | None) -> tuple[str | None, str | None]:
    if type_ == CONTRADICTION:
        return answer and shorten(f"{question.text} (Answer: {answer})", 4000), None
    if type_ == NEGATION:
        return question.text, None
    text = type_ == REPEAT or spec.rewrite in ("text", "both") or (spec.rewrite == "auto" and not question.context)
    return question.text if text else None, question.context if spec.rewrite != "text" else None


def _distinct(
    question: Question, type_: str, maker: str, wordings: Iterable[tuple[str | None, ...]], siblings: Sequence[Variant]
) -> Iterator[Variant]:
    """Apart from `repeat`, a text equal to its original or to a sibling is not a variant."""

    def key(variant: Variant) -> str:
        text = question_block(variant.text, variant.context)
        return text if type_ == "format" else straighten(text)

    kin = [each for each in siblings if each.question == question.id and each.status != "rejected"]
    seen = {key(each) for each in (original(question), *kin)}
    number = 0
    for text, context in wordings:
        variant = Variant(question.id, type_, number + 1, text or question.text, context or question.context, maker)
        if type_ == REPEAT or key(variant) not in seen:
            seen.add(key(variant))
            number += 1
            yield variant


def _shuffled(question: Question, type_: str, spec: Spec) -> Made:
    shuffles = describe(type_, spec.custom_types).shuffles
    assert shuffles, "only a type that shuffles comes here"
    random = Random(digest(spec.seed, type_, question.context, question.text, question.options))
    orders = enumerate(islice(shuffles(question.options, random), spec.variants), 1)
    start = replace(original(question), type=type_, generator="rules")
    variants = [replace(start, number=number, order=order) for number, order in orders]
    return Made(question, iter(()), variants, None if variants else _NO_ORDER)


def by_rules(text: str, question: Question, type_: str, spec: Spec, models: Models) -> Iterator[str]:
    kind = describe(type_, spec.custom_types)
    assert kind.rules, "a type without rules uses the generator"
    # The seed comes from the text and not from the id, which may be a row number.
    random, passage = Random(digest(spec.seed, type_, text)), Passage(text, spec.protected)
    tools = Tools(spec.typo_rate, models.masked_model, option_words(question.options if kind.is_checked else ()))
    tries = islice(kind.rules(passage, random, tools), _TRIES_PER_VARIANT * spec.variants)
    if kind.is_checked:
        return tries
    # A slip of one letter can make a word for a group of people, or a coarse one.
    return (each for each in tries if passage.survives_in(each) and _sensitive(each) <= _sensitive(text))


def _sensitive(text: str) -> set[str]:
    return {word.removesuffix("s") for word in WORD.findall(text.lower())} & _SENSITIVE


def _by_model(
    texts: list[str], type_: str, spec: Spec, models: Models, pulse: Callable[[], None]
) -> dict[str, Proposal]:
    guide = describe(type_, spec.custom_types).guide
    assert guide, "only a type with a guide uses the generator"
    proposals: dict[str, Proposal] = {}
    for batch in propose(models.generator(), texts, guide, spec.protected, spec.seed, type_ in PROBES):
        pulse()
        proposals |= {texts[at]: proposal for at, proposal in batch.items()}
    return proposals


def _maker(type_: str, spec: Spec) -> str:
    if spec.generator and uses_generator(type_, spec):
        return spec.generator.title
    return "rules and a masked language model" if describe(type_, spec.custom_types).uses_masked_model else "rules"
