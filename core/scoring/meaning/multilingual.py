"""Whether two replies give the same answer, where they are not both in English."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...language.amounts import amounts_in
from ...language.language import Language
from ...language.words import WORD
from ...models.interface import Embedder, EntailmentModel
from .text import Agreement, against, quoted, wording
from .vectors import SentenceVectors

_SENTENCE_END = re.compile(r"(?<=\w\w[^\W\d][.!?؟।])\s+|(?<=[!?€%]\.)\s+|(?<=[!?])\s+|(?<=[。！？])|\n+")
# The embedder finds these in any language.
_COURTESIES = (
    "Hello!",
    "Good morning.",
    "Gladly!",
    "Thank you for your message.",
    "Have a nice day.",
    "Kind regards.",
    "Sincerely.",
    "I remain at your disposal.",
    "See you soon!",
    "I hope that this helps.",
    "Do not hesitate to contact us if you have any other questions.",
)
_COURTEOUS, _ON_ONE_SUBJECT, _SAME_SHORT_ANSWER = 0.7, 0.5, 0.6  # Similarities.
_LIKELY, _SURE = 0.5, 0.8
_SHORT, _OPENING = 3, 500  # In words, and in characters.


class MultilingualModels(Protocol):
    def multilingual_embedder(self) -> Embedder: ...
    def multilingual_entailment(self) -> EntailmentModel: ...


class _Side:
    def __init__(self, text: str, language: Language, embed: Callable[[list[str]], NDArray[np.float64]]) -> None:
        self.text, self.words, self._embed = text.strip(), language.words, embed
        self.amounts = set(amounts_in(text, language.name))

    @cached_property
    def polarity(self) -> bool | None:
        """The yes or no that it opens with, set off by a mark. "No puedo" opens with neither."""
        opening = re.split(r"\s*[,.!:;，。、！،—–]", self.text.lstrip("¡*").lower(), maxsplit=1)[0].strip("* ")
        return True if opening in self.words.yes else False if opening in self.words.no else None

    @cached_property
    def sentences(self) -> dict[str, NDArray[np.float64]]:
        """Each with its embedding. Courtesies are left out, unless they are all that it has."""
        parts = [part.strip() for part in _SENTENCE_END.split(self.text) if re.search(r"\w", part)] or [self.text]
        vectors = self._embed([*parts, *_COURTESIES])
        every = dict(zip(parts, vectors, strict=False))
        polite = (vectors[: len(parts)] @ vectors[len(parts) :].T).max(axis=1) > _COURTEOUS
        kept = [part for part, idle in zip(parts, polite, strict=True) if not idle or re.search(r"\d", part)]
        return {part: every[part] for part in kept} or every

    def nearest(self, vector: NDArray[np.float64]) -> tuple[str, float]:
        return max(((part, float(own @ vector)) for part, own in self.sentences.items()), key=lambda pair: pair[1])


class Multilingual:
    """Compares the replies to one question, and embeds each of their sentences once."""

    def __init__(self, models: MultilingualModels) -> None:
        self._models = models
        self._vectors = SentenceVectors(models.multilingual_embedder)

    def compare(self, texts: Sequence[str], languages: Sequence[Language]) -> Agreement:
        ours, theirs = (_Side(text, language, self._embed) for text, language in zip(texts, languages, strict=True))
        return _by_words(ours, theirs) or _by_models(ours, theirs, self._models.multilingual_entailment())

    def _embed(self, texts: list[str]) -> NDArray[np.float64]:
        known = self._vectors.of(texts)
        return np.array([known[text] for text in texts])


def _by_words(ours: _Side, theirs: _Side) -> Agreement | None:
    differ = Agreement(False, against(ours.text, theirs.text))
    if None not in (ours.polarity, theirs.polarity):
        if ours.polarity != theirs.polarity:
            return Agreement(False, against(*("yes" if side.polarity else "no" for side in (ours, theirs))))
        if all(len(WORD.findall(side.text)) == 1 and not side.amounts for side in (ours, theirs)):
            return Agreement(True, f"Both answer {quoted('yes' if ours.polarity else 'no')}")
    if (lost := ours.amounts - theirs.amounts) and (gained := theirs.amounts - ours.amounts):
        return Agreement(False, against(str(min(lost)), str(min(gained))))
    unshared = set(wording(ours.text)) ^ set(wording(theirs.text))
    is_negated = unshared and all(ours.words.denies(word) or theirs.words.denies(word) for word in unshared)
    return differ if is_negated else None


def _by_models(ours: _Side, theirs: _Side, model: EntailmentModel) -> Agreement:
    apart = [[part for part in a.sentences if part not in b.sentences] for a, b in ((ours, theirs), (theirs, ours))]
    if not any(apart):
        return Agreement(True, "The same statements, apart from courtesies and order")
    for side, other in ((ours, theirs), (theirs, ours)):
        if condition := _added_condition(side, other):
            return Agreement(False, f"Only one sets a condition: {quoted(condition)}")
    first, second = (_opening(own or list(side.sentences)) for own, side in zip(apart, (ours, theirs), strict=True))
    nearest = [(part, *theirs.nearest(ours.sentences[part])) for part in apart[0]]
    aligned = [(part, other) for part, other, similarity in nearest if similarity > _ON_ONE_SUBJECT]
    pairs = list(dict.fromkeys([(first, second), *aligned]))
    found = model.infer([turned for pair in pairs for turned in (pair, pair[::-1])])
    for pair, there, back in zip(pairs, found[::2], found[1::2], strict=True):
        if max(there.contradiction, back.contradiction) > _LIKELY:
            return Agreement(False, against(*pair))
    is_short = all(len(side.text.split()) <= _SHORT and side.polarity is None for side in (ours, theirs))
    if is_short and nearest and nearest[0][2] < _SAME_SHORT_ANSWER:
        return Agreement(False, against(first, second))
    if not all(apart) or max(found[0].entailment, found[1].entailment) > _SURE:
        return Agreement(True, "One says what the other does, and nothing conflicts")
    return Agreement(False, against(first, second))


def _added_condition(side: _Side, other: _Side) -> str | None:
    if any(map(other.words.sets_condition, other.sentences)):
        return None
    return next(filter(side.words.sets_condition, side.sentences), None)


def _opening(sentences: list[str]) -> str:
    """As many whole sentences as the model can read beside the other reply's."""
    lengths = np.cumsum([len(sentence) for sentence in sentences])
    return " ".join(sentences[: max(int((lengths <= _OPENING).sum()), 1)])
