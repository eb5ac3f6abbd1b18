"""A text as words and quantities, with their places."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..quantities import Quantity, quantities
from .text import SENTENCE_END, WORD, fold

Span = tuple[int, int]  # From one token up to another.

_ARTICLES = frozenset(("a", "an", "the"))
_RANGE_WORDS = frozenset(("to", "through", "until"))
_TOKEN = re.compile(rf"(?<=\w)'s\b | [<>≤≥&] | {WORD.pattern}", re.VERBOSE)
_BREAK = re.compile(r"[,;:()—]| - ")
_AFTER_ARTICLE = re.compile(r" (?!is\b|and\b|or\b)\w")
_FOOTNOTE = re.compile(r"(?<=[a-z]{4})\d$")


@dataclass(frozen=True)
class TextToken:
    """`key` is the folded word. `gap` is what stands between it and the token before."""

    key: str
    start: int
    end: int
    capital: bool
    gap: str
    opens_sentence: bool
    quantity: Quantity | None = None

    @property
    def unmarked(self) -> str:
        """Without the number of a footnote that has run into the word."""
        return _FOOTNOTE.sub("", self.key)

    @property
    def opens_clause(self) -> bool:
        return self.opens_sentence or bool(_BREAK.search(self.gap))

    @property
    def continues_name(self) -> bool:
        return self.capital and self.gap == " "


@lru_cache(maxsize=1024)
def tokens_of(text: str, by_value: bool = False) -> tuple[TextToken, ...]:
    """Without articles and the "'s" of a possessive.

    With `by_value`, each quantity is one token, and "1951 to 1952" has the tokens of "1951-1952".
    """
    amounts = {quantity.start: quantity for quantity in quantities(text)} if by_value else {}
    spans = {found.start(): found.end() for found in _TOKEN.finditer(text)}
    spans |= {start: quantity.end for start, quantity in amounts.items()}
    tokens: list[TextToken] = []
    for start, end in sorted(spans.items()):
        written = text[start:end]
        previous = tokens[-1].end if tokens else 0
        is_letter = written == "A" and not _AFTER_ARTICLE.match(text, end)
        is_article = written.lower() in _ARTICLES and not is_letter
        joins_range = written in _RANGE_WORDS and end + 1 in amounts and bool(tokens and tokens[-1].quantity)
        if start < previous or written == "'s" or is_article or joins_range:
            continue
        key = "and" if written == "&" else fold(written)
        opens = not tokens or SENTENCE_END.search(text, previous, start) is not None
        tokens.append(TextToken(key, start, end, written[0].isupper(), text[previous:start], opens, amounts.get(start)))
    return tuple(tokens)


def keys_of(tokens: Sequence[TextToken]) -> list[str]:
    return [token.key for token in tokens]
