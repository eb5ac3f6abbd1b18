"""The languages that have word lists, in `assets/languages.toml`, but no grammar; and those that have neither."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from ..assets import load_asset
from .amounts import amounts_in
from .identify import frequency
from .language import Language
from .speaker import speaker_of
from .words import WORD, Words

_EVERYDAY = 5.2  # On Zipf's scale. Hardly a name is as common.
_SHORT = 4  # In letters. Most languages' words for "not" are no longer.
# wordfreq's lists for these reach the rare forms of their words.
_FULLY_LISTED = frozenset(("ca", "cs", "de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv", "uk"))
_RAREST, _LONG = 1.5, 10  # On Zipf's scale, and in letters.
_NEVER = "(?!)"


class ListedWords(Words):
    def __init__(self, code: str, table: Mapping[str, Any]) -> None:
        def listed(name: str) -> frozenset[str]:
            return frozenset(table.get(name, "").split())

        self.code, self.keyboard = code, tuple(table.get("keyboard", ()))
        self.negations, self.number_words = listed("negations"), listed("numbers")
        self.yes, self.no, self.before_nouns = listed("yes"), listed("no"), listed("before_nouns")
        self.denials, self.conditions = listed("denials"), table.get("conditions", "")
        self._negated, self._compound = table.get("negated", _NEVER), table.get("compound", _NEVER)

    def is_negation(self, word: str) -> bool:
        return _is_one_of(word.lower(), self.negations) or bool(re.search(self._negated, word.lower()))

    def is_number_word(self, word: str) -> bool:
        return _is_one_of(word.lower(), self.number_words) or bool(re.search(self._compound, word.lower()))

    def denies(self, clause: str) -> bool:
        return any(_is_one_of(word, self.denials) for word in WORD.findall(clause.lower()))

    def is_opener(self, word: str) -> bool:
        return self.frequency(word) >= _EVERYDAY

    def is_invented(self, word: str) -> bool:
        """A long word with a capital may be a German compound, which no list can hold."""
        may_be_compound = word[0].isupper() and len(word) >= _LONG
        return self.code in _FULLY_LISTED and not may_be_compound and super().frequency(word) < _RAREST

    def numbers(self, text: str) -> set[Decimal | str]:
        return set(amounts_in(text, self.code))

    def split(self, text: str) -> list[str]:
        return re.findall(rf"{WORD.pattern}|\d+(?:[.,]\d+)*", text.lower())

    def frequency(self, word: str) -> float:
        return frequency(word, self.code)


class UnlistedWords(ListedWords):
    def is_logic_word(self, word: str) -> bool:
        """Which words negate or count is not known, so every short one is left alone."""
        return len(word) <= _SHORT


def listed_languages() -> Iterator[Language]:
    for code, table in load_asset("languages.toml").items():
        yield Language(table["title"], ListedWords(code, table), speaker=speaker_of(table))


@cache
def unlisted_language(code: str) -> Language:
    return Language(f"the language “{code}”", UnlistedWords(code, {}))


def _is_one_of(word: str, listed: frozenset[str]) -> bool:
    """Chinese and Japanese have no spaces, so what is taken for a word is a whole clause."""
    return word in listed or (bool(re.search("[\u3040-\u9fff]", word)) and any(part in word for part in listed))
