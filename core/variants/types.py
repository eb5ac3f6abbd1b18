"""The registry of perturbation types, and the making of a question's variants."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat, zip_longest
from random import Random

from ..errors import InputError, shorten, suggest
from ..records import ORIGINAL, REPEAT, Question, Variant, digest
from ..spec import Spec
from .generator import Generator, Tools
from .letters import keyboard, reformat, typo
from .protected import Passage
from .synonym import synonym
from .word_order import word_order

_TRIES_PER_VARIANT = 30


@dataclass(frozen=True)
class Perturbation:
    """`cause` is the subject of a finding: "Misspelt questions change 14% of answers"."""

    level: str
    cause: str
    about: str
    generate: Generator
    uses_masked_model: bool = False


def _unchanged(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    return repeat(passage.text)


TYPES = {
    REPEAT: Perturbation("control", "repeats", "Asks the same question again, to measure the noise.", _unchanged),
    "typo": Perturbation("letter", "misspelt questions", "Replaces random letters.", typo),
    "keyboard": Perturbation("letter", "typing slips", "Hits the next key, or swaps, drops or doubles one.", keyboard),
    "format": Perturbation("letter", "changes of format", "Changes letter case, punctuation and spacing.", reformat),
    "synonym": Perturbation("sentence", "synonyms", "Swaps words for others that mean the same.", synonym, True),
    "word_order": Perturbation("sentence", "changes of word order", "Moves a phrase or clause.", word_order),
}


def check_types(names: Sequence[str]) -> None:
    for name in names:
        if name not in TYPES:
            raise InputError(f'perturbations: there is no type "{shorten(name)}". {suggest(name, TYPES)}')


def pools(names: Sequence[str]) -> dict[str, list[str]]:
    """The pooled types that these types make up, each with its members."""
    members = {level: [name for name in names if TYPES[name].level == level] for level in ("letter", "sentence")}
    return {level: found for level, found in members.items() if found}


def original(question: Question) -> Variant:
    return Variant(question.id, ORIGINAL, 0, question.text, question.context)


def make_variants(question: Question, type_: str, spec: Spec, tools: Tools, siblings: list[Variant]) -> list[Variant]:
    """Up to `spec.variants` variants, none equal to the original or to a sibling, except under `repeat`."""
    rewrite_context = bool(question.context) and spec.rewrite != "text"
    rewrite_text = spec.rewrite in ("text", "both") or (spec.rewrite == "auto" and not question.context)
    texts = _candidates(question.text, type_, spec, tools) if rewrite_text or type_ == REPEAT else iter(())
    contexts = _candidates(question.context or "", type_, spec, tools) if rewrite_context else iter(())
    seen = {(question.text, question.context), *((each.text, each.context) for each in siblings)}
    generator = "rules and a masked language model" if TYPES[type_].uses_masked_model else "rules"
    variants: list[Variant] = []
    for text, context in zip_longest(texts, contexts):
        wording = (text or question.text, context or question.context)
        if type_ == REPEAT or wording not in seen:
            seen.add(wording)
            variants.append(Variant(question.id, type_, len(variants) + 1, *wording, generator))
        if len(variants) == spec.variants:
            break
    return variants


def _candidates(text: str, type_: str, spec: Spec, tools: Tools) -> Iterator[str]:
    # The seed comes from the text and not from the id, which may be a row number.
    random = Random(digest(spec.seed, type_, text))
    passage = Passage(text, spec.protected)
    tries = islice(TYPES[type_].generate(passage, random, tools), _TRIES_PER_VARIANT * spec.variants)
    return filter(passage.survives_in, tries)
