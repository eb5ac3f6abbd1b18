"""What a language knows of single words: their classes and their forms."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from types import MappingProxyType

# Accents and vowel signs that are characters of their own, as in Hindi, belong to the word.
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0x1100)) if unicodedata.category(mark).startswith("M"))
WORD = re.compile(rf"[^\W\d_]+(?:['’\u200c][^\W\d_]+|[{_MARKS}]+[^\W\d_]*)*")
PUNCTUATION = ".?!,;:"

Span = tuple[int, int]

_NUMBER = re.compile(r"(?:(?<![\w.])[-−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?")
_TOKEN = re.compile(r"\{\{\w+\}\}(?:'s)?|\d+(?:[.,]\d+)*|[^\W\d_]+(?:'[^\W\d_]+)*'?|[.?!,;:]")


class Words:
    """A language fills in the classes that it knows, in lower case, and overrides the methods that need grammar."""

    code: str  # As wordfreq knows the language.
    keyboard: tuple[str, ...] = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
    negations: frozenset[str] = frozenset()
    yes: frozenset[str] = frozenset()
    no: frozenset[str] = frozenset()
    conditions = ""  # The words that make a statement depend on something, with a bar between them.
    function_words: frozenset[str] = frozenset()
    light_words: frozenset[str] = frozenset()  # A change of these alone can make no contradiction.
    # No slip of a letter may spell one of these: terms for groups of people, and coarse words.
    sensitive: frozenset[str] = frozenset()

    number_words: frozenset[str] = frozenset()
    number_values: Mapping[str, int] = MappingProxyType({})
    units: frozenset[str] = frozenset()  # Protected like number words, but with no amount of their own.
    vague_numbers: frozenset[str] = frozenset()  # More often pronouns and adverbs than amounts.
    pair_words: frozenset[str] = frozenset()  # These may stand for "two".

    openers: frozenset[str] = frozenset()  # A capital on one of these, at the start of a sentence, makes no name.
    names_or_openers: frozenset[str] = frozenset()  # At the start of a sentence, names only before another capital.
    always_capitalised: frozenset[str] = frozenset()
    before_nouns: frozenset[str] = frozenset()  # Where every noun has a capital, one after these is no name.

    @cached_property
    def alphabet(self) -> str:
        return "".join(sorted("".join(self.keyboard)))

    def is_negation(self, word: str) -> bool:
        return word.lower() in self.negations

    def is_number_word(self, word: str) -> bool:
        return word.lower() in self.number_words

    def is_opener(self, word: str) -> bool:
        return word in self.openers

    def is_content(self, word: str) -> bool:
        return word not in self.function_words and word not in PUNCTUATION and not self.is_negation(word)

    def is_logic_word(self, word: str) -> bool:
        return self.is_negation(word) or self.is_number_word(word)

    def is_invented(self, word: str) -> bool:
        """Whether the language surely has no such word."""
        return False

    def uncapitalised_names(self, text: str) -> set[str]:
        """The words of a text that are names, or may be, though they are in lower case."""
        return set()

    def task_data(self, text: str) -> Iterable[Span]:
        """The stretches that an instruction works on, such as the words to be sorted."""
        return ()

    def count_negations(self, text: str) -> int:
        return sum(map(self.is_negation, WORD.findall(text)))

    def denies(self, clause: str) -> bool:
        """Whether a clause has a plain "not" or "never"."""
        return bool(self.count_negations(clause))

    def sets_condition(self, sentence: str) -> bool:
        """Chinese and Japanese have no spaces to end a word."""
        edge = r"[^\W\u3040-\u9fff]"
        return bool(self.conditions and re.search(rf"(?i)(?<!{edge})(?:{self.conditions})(?!{edge})", sentence))

    def numbers(self, text: str) -> set[Decimal | str]:
        """The numbers in a text by value, so that "1,000" is "1000" and "four" is "4"."""
        spelt = (set(WORD.findall(text.lower())) & self.number_words) - self.units
        values = (Decimal(self.number_values[word]) if word in self.number_values else word for word in spelt)
        return {*_in_digits(text), *values}

    def split(self, text: str) -> list[str]:
        """A text's words, numbers and punctuation, as they are spelt but in lower case."""
        return _TOKEN.findall(text.lower())

    def written_out(self, word: str) -> list[str]:
        """The words that a contraction stands for."""
        return [word]

    def lemma(self, word: str) -> str:
        """One base form, shared by all the forms of a word."""
        return word

    def frequency(self, word: str) -> float:
        """Zipf's scale: 7 for "the", 4 for "purchase", 0 for no known word."""
        from wordfreq import zipf_frequency  # Slow to import.

        return zipf_frequency(word, self.code)


def script_of(letter: str) -> str:
    """Such as LATIN or CYRILLIC."""
    return "LATIN" if letter.isascii() and letter.isalpha() else unicodedata.name(letter, "").partition(" ")[0]


def _in_digits(text: str) -> list[Decimal]:
    return [Decimal(number.replace(",", "").replace("−", "-")) for number in _NUMBER.findall(text)]
