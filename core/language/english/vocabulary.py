"""The classes of English words, each listed once. The long ones are in `assets/lexicons/word_classes.toml`."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from types import MappingProxyType

from ...assets import load_asset
from ..words import WORD, Span, Words
from . import forms, task_data


def _listed(name: str) -> list[str]:
    return str(load_asset("lexicons/word_classes.toml")[name]).split()


def word_class(name: str) -> frozenset[str]:
    return frozenset(_listed(name))


TENSE_OF_BE = {"is": "present", "are": "present", "was": "past", "were": "past"}
THIRD_PERSON_BE = frozenset(TENSE_OF_BE)
FINITE_BE = THIRD_PERSON_BE | {"am"}
BE = FINITE_BE | {"be", "been", "being"}
HAVE = frozenset(("has", "have", "had"))
MODALS = frozenset(("can", "could", "will", "would", "should", "must", "may", "might"))
SUBJECTS = frozenset(("i", "you", "he", "she", "it", "we", "they"))
ARTICLES = frozenset(("a", "an", "the"))
CONTRACTED = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}

AUXILIARIES = word_class("auxiliaries")
QUESTION_WORDS = word_class("question_words")
DETERMINERS = word_class("determiners")
PREPOSITIONS = word_class("prepositions")
RELATORS = PREPOSITIONS | word_class("other_prepositions")
FUNCTION_WORDS = RELATORS | AUXILIARIES | DETERMINERS | QUESTION_WORDS | SUBJECTS | word_class("other_function_words")
PLURAL_NOUNS = word_class("plural_nouns")
SINGULAR_NOUNS = word_class("singular_nouns")

# Contractions as they are typed without the apostrophe, where that spells no other word.
WITH_APOSTROPHE = {word.replace("'", ""): word for word in _listed("contractions")}
ABBREVIATIONS: dict[str, str] = load_asset("lexicons/word_classes.toml")["abbreviations"]
ACRONYMS = {word.lower(): word for word in _listed("acronyms")}

_WRITTEN_OUT = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "ain't": "is not",
    "tryna": "trying to",
    "outta": "out of",
    "bout": "about",
    **ABBREVIATIONS,
}
_IS_HOSTS = QUESTION_WORDS | {"it", "he", "she", "that", "there", "here"}
_UNLISTED = (
    FUNCTION_WORDS | word_class("unlisted_words") | word_class("openers") | {*WITH_APOSTROPHE, *_WRITTEN_OUT, *ACRONYMS}
)
# The dictionary lacks many long derived words, which no name looks like. Common misspellings are rarer than this.
_DERIVED, _LEAST_DERIVED = re.compile(r"\w{6,}(?:al|ed|ing|ions?|ity|ive|ly|ments?|ness|ous|ble|ers?)"), 2.5
_INTRODUCED = re.compile(
    r"\b(?:(?:sur|user ?|nick)?name(?: is|'s|’s|:)|named|(?:mr|mrs|ms|dr)\.?|(?:regards|sincerely),?)"
    r"\s+([a-z]+)(?: ([a-z]+)(?=[,.]| and\b|\s*\Z))?\b",
    re.IGNORECASE,
)


class EnglishWords(Words):
    code = "en"
    negations = word_class("negations")
    yes, no = frozenset(("yes", "yeah", "yep")), frozenset(("no", "nope"))
    conditions = "if|unless|provided|providing|as long as|on condition|subject to|except|only"
    function_words = FUNCTION_WORDS
    light_words = word_class("light_words")
    sensitive = word_class("social_groups") | word_class("coarse")
    number_words = word_class("numbers")
    number_values = MappingProxyType(dict(zip(_listed("numbers"), [*range(20), *range(20, 101, 10)], strict=False)))
    units = frozenset(("percent",))
    vague_numbers = frozenset(("one", "first", "second", "half", "once"))
    pair_words = frozenset(("both", "pair", "couple", "duo"))
    openers = word_class("openers")
    names_or_openers = frozenset(("will", "may"))
    always_capitalised = frozenset(("i",))

    def is_negation(self, word: str) -> bool:
        return super().is_negation(word) or word.lower().endswith(("n't", "n’t"))

    def is_known(self, word: str) -> bool:
        """Whether a word in lower case is an ordinary one: neither a name, nor jargon, nor misspelt."""
        if word in _UNLISTED or self.is_logic_word(word) or forms.lemmas(word):
            return True
        return bool(_DERIVED.fullmatch(word)) and self.frequency(word) >= _LEAST_DERIVED

    def uncapitalised_names(self, text: str) -> set[str]:
        """Those that are introduced ("my name is mark"), and any word that the dictionary lacks.

        Where it lacks most of them, the text is in another language.
        """
        stems = [re.sub("['’].*", "", word) for word in WORD.findall(text) if not self.is_negation(word)]
        unknown = [stem for stem in stems if len(stem) > 1 and not self.is_known(stem.lower())]
        return introduced_names(text) | set(filter(str.islower, unknown if len(unknown) <= len(stems) / 2 else ()))

    def task_data(self, text: str) -> Iterator[Span]:
        return task_data.spans(text)

    def count_negations(self, text: str) -> int:
        """The "No," of "No, it is not" repeats the one that follows."""
        count = super().count_negations(text)
        return count - 1 if count > 1 and re.match(r"no[,.!]", text, re.IGNORECASE) else count

    def split(self, text: str) -> list[str]:
        return super().split(text.lower().replace("'cause", "because"))

    def written_out(self, word: str) -> list[str]:
        word = WITH_APOSTROPHE.get(word, word)
        if len(word) > 4 and word.endswith("in'"):
            return [f"{word[:-1]}g"]
        if word in _WRITTEN_OUT:
            return _WRITTEN_OUT[word].split()
        for ending, full in (CONTRACTED | {"'d": "would"}).items():
            if word.endswith(ending):
                return [word.removesuffix(ending), full]
        if word.endswith("'s"):
            return [word[:-2], "is"] if word[:-2] in _IS_HOSTS else [word[:-2]]
        bare = word.rstrip("'")
        could_end_in_g = bare.endswith("in") and "VBG" in forms.verb_forms(bare + "g")
        return [bare + "g" if could_end_in_g and self.frequency(bare + "g") > self.frequency(bare) else bare]

    def lemma(self, word: str) -> str:
        return forms.lemma(word)


def introduced_names(text: str) -> set[str]:
    return {word for found in _INTRODUCED.findall(text) for word in found if word.islower() and may_be_name(word)}


def is_respelling(old: str, new: str) -> bool:
    """Whether a word that the dictionary lacks became one that it has, and that looks much like it."""
    return not WORDS.is_known(old) and WORDS.is_known(new) and SequenceMatcher(None, old, new).ratio() >= 0.7


def may_be_name(word: str) -> bool:
    """In "my name is wrong" and "my name is misspelt", there is none."""
    parts = forms.lemmas(word)
    describes = word.endswith(("ed", "ing", "lt")) or word in ("wrong", "correct", "right", "still")
    return (
        word not in _UNLISTED and not WORDS.is_logic_word(word) and (not parts or ("NOUN" in parts and not describes))
    )


WORDS = EnglishWords()
is_negation, is_content, frequency = WORDS.is_negation, WORDS.is_content, WORDS.frequency
