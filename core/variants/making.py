"""From candidates to checked variants, for one type and a few questions at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice, zip_longest
from random import Random
from typing import Protocol

from ..errors import shorten
from ..language import question_language
from ..language.change import straighten
from ..language.passage import Passage
from ..language.rules import Tools
from ..models.interface import MaskedModel, Model
from ..records import ENGLISH_CODE, ORIGINAL, REPEAT, Question, Variant, attribute_of, digest
from ..spec import Spec
from .answer_spans import answer_spans, option_spans
from .candidate import Candidate, Checked, Checkers
from .checks import run_checks
from .guided import MOST_CANDIDATES, Proposal, Source, propose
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
        if kind.claims and answer and any(own):
            random = Random(digest(spec.seed, own))
            told = streams[0] if proposals or _lacks_rules(question, kind) else kind.claims(question, answer, random)
            streams[0] = [claim if question.text in claim else f"{claim} {question.text}" for claim in told]
        said = [proposals[text] for text in own if text in proposals]
        usual_note = _COPIES if said else _NO_ANSWER if kind.claims else _NO_RULE
        barred = kind.misfit(question_language(question)) or (None if said else _lacks_rules(question, kind))
        note = next((proposal.note for proposal in said if proposal.note), barred or usual_note)
        # Half a translation is none.
        wordings = (pair for pair in zip_longest(*streams) if not kind.into or all(compress(pair, own)))
        waiting = _distinct(question, kind, _maker(kind, spec), wordings, siblings)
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
    """The variants with their checks and status. Those of a group are exempt."""
    candidates = [_candidate(question, variant, spec) for question, variant in pairs if not attribute_of(variant.type)]
    found, exempt = iter(run_checks(candidates, spec.checks, models)), Checked("accepted", {})
    return [replace(variant, **vars(exempt if attribute_of(variant.type) else next(found))) for _, variant in pairs]


def _candidate(question: Question, variant: Variant, spec: Spec) -> Candidate:
    """Only the fields that differ are compared, but all of a translation must."""
    kind = describe(variant.type, spec.custom_types)
    texts = question_block(question.text, question.context), question_block(variant.text, variant.context)
    if variant.context == question.context and not kind.into:
        texts = question.text, variant.text
    elif variant.text == question.text and not kind.into:
        texts = question.context or "", variant.context or ""
    return Candidate(*texts, kind, question.options, _terms(question, kind, spec), question_language(question))


def _terms(question: Question, kind: Perturbation, spec: Spec) -> list[str]:
    return list(dict.fromkeys([*spec.protected, *([] if kind.into else answer_spans(question))]))


def _lacks_rules(question: Question, kind: Perturbation) -> str | None:
    language = question_language(question)
    if language.name == ENGLISH_CODE or kind.rules_in(language):
        return None
    return f"This type has no rules for {language.title}. Have a language model make the variants."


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
    if kind.misfit(question_language(question)):
        return None, None
    if kind.into:
        return question.text, question.context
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
    """Nothing, where the question's language has no rules for it. Without models, no swap is tested for its fit."""
    language = question_language(question)
    if (rules := kind.rules_in(language)) is None:
        return iter(())
    # A word-level rule may move an option's words, or change their form. A slip would only hide them.
    terms = _terms(question, kind, spec) + ([] if kind.family.checked else option_spans(question))
    # The seed comes from the text and not from the id, which may be a row number.
    random, passage = Random(digest(spec.seed, kind.name, text)), Passage(text, language.words, terms)
    in_options = option_words(question.options if kind.family.checked else (), language.words)
    tools = Tools(spec.typo_rate, models.masked_model if models else None, in_options)
    tries = islice(rules(passage, random, tools), _TRIES_PER_VARIANT * spec.variants)
    return tries if kind.family.checked else filter(passage.survives_in, tries)


def _by_model(
    owners: dict[str, Question], kind: Perturbation, spec: Spec, models: Models, pulse: Callable[[], None]
) -> dict[str, Proposal]:
    proposals: dict[str, Proposal] = {}
    texts = list(owners)
    sources = [Source(text, _terms(own, kind, spec), question_language(own)) for text, own in owners.items()]
    for batch in propose(models.generator(), sources, kind, spec.seed) if sources else ():
        pulse()
        proposals |= {texts[at]: proposal for at, proposal in batch.items()}
    return proposals


def _maker(kind: Perturbation, spec: Spec) -> str:
    if spec.generator and kind.uses_generator(spec):
        return spec.generator.title
    return "rules and a masked language model" if kind.uses_masked_model else "rules"
