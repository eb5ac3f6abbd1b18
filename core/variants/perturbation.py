"""What a perturbation type is. Nothing else asks for a type by its name, but for the control, `repeat`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ..language import LANGUAGES
from ..language.change import Adherence, Undo
from ..language.language import Language
from ..language.rules import Generator
from ..prose import capitalised
from ..records import REPEAT, Question
from ..spec import Guide, Spec
from .adherence import reworded


@dataclass(frozen=True)
class Family:
    """`checked` is false for types that are right by construction. With a `pool_title`, its types are also averaged
    under the family's name. A `probe` changes the meaning on purpose, so it is never pooled, ranked or gated."""

    name: str
    title: str
    checked: bool = True
    pool_title: str | None = None
    probe: bool = False


CUSTOM = Family("custom", "Your own")


class Weights(NamedTuple):
    """Of a learned test. A variant has changed enough if the weighted sum of its scores is not negative."""

    adherence: float
    similarity: float
    constant: float

    def passes(self, adherence: float, similarity: float) -> bool:
        return self.adherence * adherence + self.similarity * similarity + self.constant >= 0


@dataclass(frozen=True)
class Perturbation:
    name: str
    title: str  # The subject of a finding: "misspelt questions" change 14% of answers.
    family: Family
    about: str
    caveat: str | None = None  # A warning for every run that has the type.
    short: str | None = None  # For a heading, where the title is too long.
    answer_should_change: bool = False

    # How variants are made. With none of these here or in a language, the analyst supplies them all.
    rules: Generator | None = None
    guide: Guide | None = None  # For a language model.
    shuffles: Callable[[Sequence[str], Random], Iterator[list[int]]] | None = None  # Orders the options.
    claims: Callable[[Question, str, Random], Iterator[str]] | None = None  # Go in front, against a given answer.
    into: str | None = None  # The code of the language that it translates into.
    only_in: str | None = None  # The code of the one language of which it is a variety.
    uses_masked_model: bool = False
    leaves_context: bool = False
    prefers_text: bool = False  # It is a manner of asking, so it leaves the context unless the spec says otherwise.
    spacing_matters: bool = False  # Whether spacing and quotation marks alone make a text another variant.

    # How they are checked.
    adherence: Adherence = reworded
    enough_change: Weights | None = None
    dialect: bool = False  # Exempt from standard grammar and from perplexity.
    adds_words: bool = False  # It keeps the text, and says more.
    adds_aside: bool = False  # What it adds must have nothing to do with the text.
    classified: bool = False  # Also put to the adherence checks of the controlled types.

    @property
    def label(self) -> str:
        """What tables, charts and forms call it."""
        return self.short or capitalised(self.title)

    @property
    def has_rules(self) -> bool:
        return bool(self.claims) or any(self.rules_in(language) for language in LANGUAGES.values())

    @property
    def rewords(self) -> bool:
        """Whether its variants have other words, and so could be written by a person."""
        return self.name != REPEAT and not self.shuffles

    @property
    def _built_in_name(self) -> str:
        """An analyst's type may have the name of a built-in one, and shares nothing else with it."""
        return "" if self.family is CUSTOM else self.name

    def misfit(self, language: Language) -> str | None:
        """Why it makes no sense for a question in this language."""
        if self.into == language.name:
            return f"The question is already in {language.title}."
        if self.only_in not in (None, language.name):
            return f"This type is for {LANGUAGES[str(self.only_in)].title}, and the question is in {language.title}."
        return None

    def rules_in(self, language: Language) -> Generator | None:
        return language.rules.get(self._built_in_name, self.rules)

    def adherence_in(self, language: Language) -> Adherence:
        return language.adherence.get(self._built_in_name, self.adherence)

    def undo_in(self, language: Language) -> Undo | None:
        return language.undo.get(self._built_in_name)

    def uses_generator(self, spec: Spec) -> bool:
        return self.guide is not None and (not self.has_rules or spec.generate_by == "model")
