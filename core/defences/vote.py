"""Asking several paraphrases, of which the commonest answer wins."""

from collections.abc import Sequence
from dataclasses import replace

from ..models.interface import Model
from ..records import UNCONTROLLED, Question, Variant
from ..spec import Spec
from ..variants.making import Models, make_variants
from .defence import Defence, Defended, DefendedBatches, Exposed

_PARAPHRASES, _WINDOW = 4, 16


def _types(spec: Spec) -> dict[str, int]:
    """The types that are tried in turn, each with the most paraphrases that it may give."""
    if spec.generate_by == "model":
        return {UNCONTROLLED: _PARAPHRASES}
    return {"synonym": 1, "preposition": 1, "formal": 1, "word_order": 1, "format": _PARAPHRASES}


def _paraphrase(exposed: Sequence[Exposed], spec: Spec, model: Model, models: Models) -> DefendedBatches:
    questions = [
        Question(variant.id, variant.text, variant.context, options, language=language.name)
        for variant, options, _, language in exposed
    ]
    given = {question.id: question for question in questions}
    found: dict[str, list[Variant]] = {id_: [] for id_ in given}
    errors: dict[str, str | None] = {}
    for type_, most in _types(spec).items():
        short = [question for question in given.values() if len(found[question.id]) < _PARAPHRASES]
        for start in range(0, len(short), _WINDOW):
            window = short[start : start + _WINDOW]
            siblings = [variant for question in window for variant in found[question.id]]
            for made in make_variants(window, type_, spec.model_copy(update={"variants": most}), models, siblings):
                found[made.question.id] += [variant for variant in made.variants if variant.status == "accepted"]
                errors[made.question.id] = made.note if made.failed else None
            yield {}
    for at, (variant, *_) in enumerate(exposed):
        others = [replace(variant, text=other.text, context=other.context) for other in found[variant.id]]
        yield {at: Defended([variant, *others[:_PARAPHRASES]], [], errors[variant.id])}


VOTE = Defence(
    "vote",
    "The question and up to four paraphrases of it are asked, and the commonest answer wins. Up to five calls.",
    1 + _PARAPHRASES,
    _paraphrase,
    _types,
)
