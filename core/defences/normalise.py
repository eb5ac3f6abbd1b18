"""The defence that needs no model: putting spelling and format right."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from ..language.passage import Passage
from ..language.rules import apply_edits
from ..language.spelling import neighbours
from ..language.words import Words
from ..models.interface import Model
from ..spec import Spec
from ..variants.making import Models
from .defence import Defence, Defended, DefendedBatches, Exposed

# On Zipf's scale. Common misspellings reach about 2.
_KNOWN, _CLEAR_LEAD = 2.3, 1.5


def _normalise(exposed: Sequence[Exposed], spec: Spec, model: Model, models: Models) -> DefendedBatches:
    for at, (variant, options, _, language) in enumerate(exposed):
        text = normalised(variant.text, spec.protected, options, language.words)
        context = variant.context and normalised(variant.context, spec.protected, options, language.words)
        yield {at: Defended([replace(variant, text=text, context=context)], [])}


def normalised(text: str, terms: Sequence[str], options: Sequence[str], vocabulary: Words) -> str:
    """Quotations, code, addresses, names, protected terms and the options' words are left alone."""
    text = unicodedata.normalize("NFC", text.strip())
    passage = Passage(text, vocabulary, terms)
    gaps = re.finditer(r" +(?=([?!,;:.])(?:\s|$))|(?<=\S) {2,}", text)
    edits = [(*gap.span(), "" if gap[1] else " ") for gap in gaps]
    known, shouted = set(re.findall(r"\w+", " ".join(options).lower())), text.isupper()

    def spelt(word: str, first: bool) -> str:
        if not (shouted or word.islower() or (first and word.istitle())):
            return word
        right = word.lower()
        if right not in known and not (word.istitle() and vocabulary.frequency(right)):
            right = _likeliest(right, vocabulary)
        return right.capitalize() if first or right in vocabulary.always_capitalised else right

    runs = re.finditer(r"[\w'’-]+", text)
    words = [word for word in runs if set(word[0].lower()) <= set(vocabulary.alphabet)]
    edits += [(*word.span(), spelt(word[0], first=word.start() == 0)) for word in words]
    return apply_edits(text, [(start, end, new) for start, end, new in edits if not passage.is_literal(start, end)])


def _likeliest(word: str, vocabulary: Words) -> str:
    """The commonest word that is one slip away, if this one is all but unknown."""
    if not 2 < len(word) < 25 or vocabulary.frequency(word) >= _KNOWN:
        return word
    best = neighbours(word, vocabulary)[0]
    return best if vocabulary.frequency(best) >= max(vocabulary.frequency(word) + _CLEAR_LEAD, _KNOWN) else word


NORMALISE = Defence("normalise", "Spelling and format are put right before the model sees the question.", 1, _normalise)
