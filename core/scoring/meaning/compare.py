"""The order in which two replies are put to the rules and the models."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...language import LANGUAGES, language_named, language_of
from ...language.language import Language
from ...models.interface import AnswerExtractor, Embedder, EntailmentModel
from ...records import ENGLISH_CODE
from ..structured import structured
from .amounts import respelt
from .facts import compare_answers, short_answer
from .fields import compare_fields
from .multilingual import Multilingual, MultilingualModels
from .short import compare_short
from .statements import Statements, means
from .text import ENGLISH, RULES, Agreement, against, clauses, quoted, sentences, wording
from .vectors import SentenceVectors
from .worked import conclusion


class MeaningModels(MultilingualModels, Protocol):
    """Each is loaded when first asked for."""

    def aligner(self) -> Embedder: ...
    def entailment_model(self) -> EntailmentModel: ...
    def answer_extractor(self) -> AnswerExtractor: ...


@dataclass(frozen=True)
class Meaning:
    """Compares the replies to one question, which was asked in these `languages`."""

    question: str
    models: MeaningModels
    languages: tuple[str, ...] = (ENGLISH_CODE,)

    def compare(self, first: str, second: str) -> Agreement:
        ours, theirs = structured(first), structured(second)
        if ours and theirs:
            return compare_fields(ours, theirs, self._texts, self._asides)
        if any(found and len(found.prose) < len(reply) / 2 for found, reply in ((ours, first), (theirs, second))):
            return Agreement(False, "Only one reply is JSON")
        return self._texts(first, second)

    def _texts(self, first: str, second: str) -> Agreement:
        ours, theirs = conclusion(self.question, first), conclusion(self.question, second)
        if not (foreign := self._other_language(ours, theirs)):
            theirs = [respelt(sentence, ours) for sentence in theirs]
        if set(map(clauses, ours)) == set(map(clauses, theirs)):
            if RULES.asks_for_order(self.question) and list(map(wording, ours)) != list(map(wording, theirs)):
                return Agreement(False, "The order differs")
            return Agreement(True, "The same statements, apart from courtesies, order and how they are written")
        if foreign:
            return self._across(first, second, foreign)
        said = " ".join(ours), " ".join(theirs)
        if plain := self._yes_or_no(ours, theirs) or compare_short(*said):
            return plain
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

    def _other_language(self, ours: list[str], theirs: list[str]) -> Language | None:
        """That of either reply, or of the sentences in which they differ, or else of the question."""
        apart = ([part for part in own if part not in others] for own, others in ((ours, theirs), (theirs, ours)))
        found = [language_of(" ".join(parts), *self.languages) for parts in (ours, theirs, *apart) if parts]
        return next((own for own in (*found, language_named(self.languages[0])) if own is not ENGLISH), None)

    @cached_property
    def _multilingual(self) -> Multilingual:
        return Multilingual(self.models)

    def _across(self, first: str, second: str, foreign: Language) -> Agreement:
        """A question that was asked in English alone has no multilingual models."""
        if foreign.name in LANGUAGES and self.languages != (ENGLISH_CODE,):
            languages = [language_of(text, foreign.name, *self.languages) for text in (first, second)]
            return self._multilingual.compare((first, second), languages)
        why = (
            "For questions in English it reads only English" if foreign.name in LANGUAGES else "It has no rules for it"
        )
        doubt = f"It found {foreign.title} in {against(first, second)}. {why}."
        return Agreement(False, f"In {foreign.title}, so the replies cannot be judged, and count as changed", doubt)

    @cached_property
    def _vectors(self) -> SentenceVectors:
        return SentenceVectors(self.models.aligner)

    def _embedded(self, texts: list[str]) -> Mapping[str, NDArray[np.float64]]:
        return self._vectors.of([self.question, *texts])

    def _asides(self, first: str, second: str) -> Agreement:
        if wording(first) == wording(second) or self._other_language([first], [second]):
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
