"""An original and its variant, reduced to words that can be compared."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from ..prose import is_negation, word_class
from .english.forms import frequency, lemma, verb_forms
from .english.tags import AUXILIARIES, DETERMINERS, PREPOSITIONS, QUESTION_WORDS, SUBJECTS
from .passage import Passage

RELATORS = PREPOSITIONS | word_class("other_prepositions")
FUNCTION_WORDS = RELATORS | AUXILIARIES | DETERMINERS | QUESTION_WORDS | SUBJECTS | word_class("other_function_words")
BE = frozenset(("be", "is", "are", "was", "were", "am", "been", "being"))

_WORD = re.compile(r"\{\{\w+\}\}(?:'s)?|\d+(?:[.,]\d+)*|[^\W\d_]+(?:'[^\W\d_]+)*'?|[.?!,;:]")
_WRITTEN_OUT = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "ain't": "is not",
    "gonna": "going to",
    "wanna": "want to",
    "tryna": "trying to",
    "outta": "out of",
    "bout": "about",
}
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am", "'d": "would"}
_IS_HOSTS = QUESTION_WORDS | {"it", "he", "she", "that", "there", "here"}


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


def is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word not in ".?!,;:" and not is_negation(word)


class Wording:
    """One side of a change. `tokens` are in lower case, with contractions written out and punctuation kept."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.raw = straighten(passage.text)
        self.spelt = _WORD.findall(self.raw.lower().replace("'cause", "because"))
        self.tokens = [part for word in self.spelt for part in _expand(word)]
        self.words = [token for token in self.tokens if token not in ".?!,;:"]

    @cached_property
    def lemmas(self) -> list[str]:
        return [word if word in FUNCTION_WORDS else lemma(word) for word in self.words]

    @cached_property
    def content(self) -> list[str]:
        return [base for word, base in zip(self.words, self.lemmas, strict=True) if is_content(word)]

    @cached_property
    def passives(self) -> Counter[str]:
        """The verbs that stand in the passive: a participle after a form of "be" or "get", or before "by"."""
        found: Counter[str] = Counter()
        for at, word in enumerate(self.tokens):
            if word not in BE and "VBN" in verb_forms(word):
                helpers = [
                    each for each in self.tokens[max(at - 12, 0) : at] if each in AUXILIARIES | BE | {"got", "."}
                ]
                near = self.tokens[at - 1] not in SUBJECTS and helpers[-1:] and helpers[-1] in BE | {"got"}
                if near or self.tokens[at + 1 : at + 2] == ["by"]:
                    found[lemma(word)] += 1
        return found


class Change:
    def __init__(self, original: Passage, variant: Passage, type_: str) -> None:
        self.old, self.new, self.type = Wording(original), Wording(variant), type_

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


def _surplus(text: Wording, other: Wording) -> list[str]:
    extra = Counter(text.lemmas) - Counter(other.lemmas)
    spelling = dict(zip(text.lemmas, text.words, strict=True))
    return [spelling[base] for base in extra.elements()]


def _expand(word: str) -> list[str]:
    if word in _WRITTEN_OUT:
        return _WRITTEN_OUT[word].split()
    for ending, full in _ENDINGS.items():
        if word.endswith(ending):
            return [word.removesuffix(ending), full]
    if word.endswith("'s"):
        return [word[:-2], "is"] if word[:-2] in _IS_HOSTS else [word[:-2]]
    bare = word.rstrip("'")
    dropped_g = bare.endswith("in") and "VBG" in verb_forms(bare + "g") and frequency(bare + "g") > frequency(bare)
    return [bare + "g" if dropped_g else bare]
