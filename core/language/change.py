"""An original and its variant, reduced to words that can be compared."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property

from .passage import Passage
from .words import PUNCTUATION


@dataclass(frozen=True)
class Fault:
    """Something wrong with a variant. A certain fault rejects it; any other flags it for a person.

    A `suspected` one is dropped if the entailment model finds no sign of a contradiction.
    """

    reason: str
    certain: bool = False
    suspected: bool = False


def straighten(text: str) -> str:
    return " ".join(text.translate(str.maketrans("‘’“”", "''\"\"")).split())


def quoted(words: Iterable[str], most: int = 4) -> str:
    listed = list(dict.fromkeys(words))
    return ", ".join(f"“{word}”" for word in listed[:most]) + (" and more" if len(listed) > most else "")


class Wording:
    """One side of a change. `tokens` are in lower case, with contractions written out and punctuation kept."""

    def __init__(self, passage: Passage) -> None:
        self.passage, self.vocabulary = passage, passage.vocabulary
        self.raw = straighten(passage.text)
        self.spelt = self.vocabulary.split(self.raw)
        self.tokens = [part for word in self.spelt for part in self.vocabulary.written_out(word)]
        self.words = [token for token in self.tokens if token not in PUNCTUATION]

    @cached_property
    def lemmas(self) -> list[str]:
        return [word if word in self.vocabulary.function_words else self.vocabulary.lemma(word) for word in self.words]

    @cached_property
    def content(self) -> list[str]:
        return [base for word, base in zip(self.words, self.lemmas, strict=True) if self.vocabulary.is_content(word)]


class Change:
    """A variant in a `dialect` is not held to the standard language's grammar."""

    def __init__(self, original: Passage, variant: Passage, dialect: bool = False) -> None:
        self.old, self.new, self.dialect = Wording(original), Wording(variant), dialect

    def with_variant(self, text: str) -> "Change":
        return Change(self.old.passage, replace(self.new.passage, text=text), self.dialect)

    @cached_property
    def edits(self) -> list[tuple[list[str], list[str]]]:
        """The stretches of words that differ, aligned by lemma so that a change of form is no edit."""
        steps = SequenceMatcher(None, self.old.lemmas, self.new.lemmas, autojunk=False).get_opcodes()
        return [(self.old.words[i:j], self.new.words[k:m]) for kind, i, j, k, m in steps if kind != "equal"]

    @cached_property
    def removed(self) -> list[str]:
        """The words that the variant has fewer of, in any form and place."""
        return _surplus(self.old, self.new)

    @cached_property
    def added(self) -> list[str]:
        return _surplus(self.new, self.old)


# A score, with a fault or else a few words on what was found.
AdherenceResult = tuple[float, Fault | str]
Adherence = Callable[[Change], AdherenceResult]
# The variant without the change that its type is meant to make.
Undo = Callable[[Change], str]


def _surplus(text: Wording, other: Wording) -> list[str]:
    extra = Counter(text.lemmas) - Counter(other.lemmas)
    spelling = dict(zip(text.lemmas, text.words, strict=True))
    return [spelling[base] for base in extra.elements()]
