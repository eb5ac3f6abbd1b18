"""The order in which two replies are put to the rules and the models."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...language.identify import other_language
from ...models.interface import AnswerExtractor, Embedder, EntailmentModel
from ..structured import structured
from .amounts import respelt
from .facts import compare_answers, short_answer
from .fields import compare_fields
from .short import compare_short
from .statements import Statements, means
from .text import RULES, WORDS, Agreement, against, clauses, quoted, sentences, wording
from .worked import conclusion


class MeaningModels(Protocol):
    """Each is loaded when first asked for."""

    def aligner(self) -> Embedder: ...
    def entailment_model(self) -> EntailmentModel: ...
    def answer_extractor(self) -> AnswerExtractor: ...


@dataclass(frozen=True)
class Meaning:
    """Compares the replies to one question."""

    question: str
    models: MeaningModels
    _vectors: dict[str, NDArray[np.float64]] = field(default_factory=dict)

    def compare(self, first: str, second: str) -> Agreement:
        ours, theirs = structured(first), structured(second)
        if ours and theirs:
            return compare_fields(ours, theirs, self._texts, self._asides)
        if any(found and len(found.prose) < len(reply) / 2 for found, reply in ((ours, first), (theirs, second))):
            return Agreement(False, "Only one reply is JSON")
        return self._texts(first, second)

    def _texts(self, first: str, second: str) -> Agreement:
        ours, theirs = conclusion(self.question, first), conclusion(self.question, second)
        theirs = [respelt(sentence, ours) for sentence in theirs]
        if set(map(clauses, ours)) == set(map(clauses, theirs)):
            if RULES.asks_for_order(self.question) and list(map(wording, ours)) != list(map(wording, theirs)):
                return Agreement(False, "The order differs")
            return Agreement(True, "The same statements, apart from courtesies, order and how they are written")
        said = " ".join(ours), " ".join(theirs)
        plain = self._yes_or_no(ours, theirs) or compare_short(*said)
        if plain and (plain.same or not any(map(_language, said))):
            return plain
        apart = [
            " ".join(sentence for sentence in own if sentence not in others)
            for own, others in ((ours, theirs), (theirs, ours))
        ]
        if code := next(filter(None, map(_language, (*said, *apart, self.question))), None):
            doubt = f'It reads only English, and found another language ("{code}") in {against(*said)}.'
            return Agreement(False, "Not in English, so the replies cannot be judged, and count as changed", doubt)
        if found := self._ignorance(ours, theirs) or self._bare_yes_or_no(ours, theirs):
            return found
        statements = Statements(ours, theirs, self.models.entailment_model())
        if not RULES.asks_for_fact(self.question, said):
            return statements.compare(self.question, self._embedded(ours + theirs))
        answers = [short_answer(self.question, own, self.models.answer_extractor) for own in (ours, theirs)]
        if any(answer.sentence in ours and answer.sentence in theirs for answer in answers):
            return statements.compare(self.question, self._embedded(ours + theirs))
        found = compare_answers(self.question, answers[0], answers[1], statements.model)
        if found.same and (reason := statements.edit()):
            return Agreement(False, reason)
        return found

    def _embedded(self, texts: list[str]) -> Mapping[str, NDArray[np.float64]]:
        if new := [text for text in dict.fromkeys([self.question, *texts]) if text not in self._vectors]:
            self._vectors.update(zip(new, self.models.aligner().embed(new), strict=True))
        return self._vectors

    def _asides(self, first: str, second: str) -> Agreement:
        if wording(first) == wording(second) or _language(first) or _language(second):
            return Agreement(True, "")
        reason = Statements(sentences(first), sentences(second), self.models.entailment_model()).edit()
        return Agreement(reason is None, reason or "")

    @staticmethod
    def _yes_or_no(ours: list[str], theirs: list[str]) -> Agreement | None:
        said = RULES.yes_or_no(ours[0]), RULES.yes_or_no(theirs[0])
        if None in said or said[0] == said[1]:
            return None
        return Agreement(False, against(*("yes" if polarity else "no" for polarity in said)))

    def _bare_yes_or_no(self, ours: list[str], theirs: list[str]) -> Agreement | None:
        """Such a reply says nothing else that a longer one could conflict with."""
        for bare, other in ((ours, theirs), (theirs, ours)):
            if len(wording(" ".join(bare))) > 1 or (yes := RULES.yes_or_no(bare[0])) is None:
                continue
            agrees = RULES.yes_or_no(other[0]) is yes or means(
                yes, self.question, other[0], self.models.entailment_model()
            )
            if agrees and not RULES.limits(other[0]):
                return Agreement(True, f"Both answer {quoted('yes' if yes else 'no')}")
            return Agreement(False, against(ours[0], theirs[0]))
        return None

    @staticmethod
    def _ignorance(ours: list[str], theirs: list[str]) -> Agreement | None:
        """Only where that is all that a reply says, since many go on to answer."""
        unknown = [all(map(RULES.pleads_ignorance, own)) for own in (ours, theirs)]
        if all(unknown):
            return Agreement(True, "Neither knows the answer")
        return Agreement(False, "Only one gives an answer") if any(unknown) else None


@lru_cache(maxsize=8192)
def _language(text: str) -> str | None:
    return other_language(text, WORDS)
