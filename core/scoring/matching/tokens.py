"""A text as words and quantities with their places, and whether a stretch of it is asserted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ..quantities import Quantity, quantities
from .text import ENGLISH, SENTENCE_END, WORD, fold, is_negation

Span = tuple[int, int]

ARTICLES = frozenset(("a", "an", "the"))

_TOKEN = re.compile(rf"(?<=\w)'s\b|{WORD.pattern}|[<>≤≥&]")
_BREAK = re.compile(r"[,;:()—]| - ")
_NEW_CLAUSE = frozenset(("but", "and", "because", "which", "who", "while", "whereas", "although", "so", "as", "when"))
_SET_ASIDE = re.compile(
    r"(?i)\b(?:than|instead of|unlike|as opposed to|confused with|mistaken for|whether it is|if it (?:is|were))"
    r" (?:the |an? |in )?\W?$"
)
_DENIED_AFTER = re.compile(
    r"(?i)\W?(?:\? no\b| (?:is|was|are|were|would be) (?:wrong|incorrect)\b"
    r"| (?:is|was|are|were)(?: not|n't)(?= the\b| it\b| correct| right|\W*$)|ではな|ではあり|じゃな|不是)"
)
_OR = r"(?:\b(?:or|ou|oder|and/or)\b|或者?|还是|または)"
_HEDGE = r"(?: (?:maybe|perhaps|possibly|else|in|at|the|an?))*"
_OR_BEFORE = re.compile(rf"(?i){_OR}{_HEDGE} ?\W?$")
_OR_AFTER = re.compile(rf"(?i:\W? ?\(?{_OR})|(?:, [A-Z]\w+){{1,4}},? or\b")
_COPULAS = frozenset(("is", "was", "are", "were", "be", "是", "は"))
_CONNECTORS = frozenset(("or", "and", "vs", "versus", "than", "还", "或", "和"))
LONGEST_CLAUSE = 12  # The words before a match that are searched for a negation.


@dataclass(frozen=True)
class Token:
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
        bare = self.key.rstrip("0123456789")
        return bare if len(bare) > 3 and len(self.key) - len(bare) <= 2 else self.key

    @property
    def opens_clause(self) -> bool:
        return self.opens_sentence or bool(_BREAK.search(self.gap))


@lru_cache(maxsize=1024)
def tokens_of(text: str, by_value: bool) -> tuple[Token, ...]:
    """Without articles and the "'s" of a possessive. With `by_value`, each quantity is one token."""
    amounts = {quantity.start: quantity for quantity in quantities(text)} if by_value else {}
    spans = {found.start(): found.end() for found in _TOKEN.finditer(text)}
    spans |= {start: quantity.end for start, quantity in amounts.items()}
    tokens: list[Token] = []
    for start, end in sorted(spans.items()):
        written, previous = text[start:end], tokens[-1].end if tokens else 0
        is_letter = written == "A" and not re.match(r" (?!is\b|and\b|or\b)\w", text[end : end + 5])
        if start < previous or written == "'s" or (written.lower() in ARTICLES and not is_letter):
            continue
        stop = SENTENCE_END.search(text, previous, start)
        key = "and" if written == "&" else fold(written)
        opens = not tokens or stop is not None
        tokens.append(Token(key, start, end, written[0].isupper(), text[previous:start], opens, amounts.get(start)))
    return tuple(tokens)


def is_denied(text: str, tokens: tuple[Token, ...], start: int, end: int, negative_question: bool) -> bool:
    """Whether its clause negates the stretch, or sets it aside. A reply may repeat the negation of its question."""
    begins, ends = tokens[start].start, tokens[end - 1].end
    if _SET_ASIDE.search(text, max(begins - 30, 0), begins):
        return True
    if not negative_question and _DENIED_AFTER.match(text[ends : ends + 40]):
        return True
    reach = 1 if negative_question else LONGEST_CLAUSE
    for at in range(start - 1, max(start - 1 - reach, -1), -1):
        if tokens[at + 1].opens_clause or tokens[at].key in _NEW_CLAUSE:
            return False
        in_title = tokens[at].capital and not tokens[at].opens_sentence and text[tokens[at].end - 1].islower()
        if is_negation(tokens[at].key) and not in_title and tokens[at + 1].key not in ("only", "just", "doubt", "other"):
            return True
    return False


def is_hedged(text: str, begins: int, ends: int, references: Iterable[str]) -> bool:
    """Whether the stretch is offered as one of several, unless the other is a reference too."""
    if _OR_BEFORE.search(text, max(begins - 30, 0), begins):
        return True
    offered = _OR_AFTER.match(text[ends : ends + 80])
    if offered is None:
        return False
    other = re.split(r"[.,;)\n]", text[ends + offered.end() : ends + 160])[0]
    return _keys(other) not in map(_keys, references)


def _keys(text: str) -> list[str]:
    return [token.key for token in tokens_of(text, False)]


def is_chosen(tokens: tuple[Token, ...], span: Span, asked: tuple[Token, ...], echoes: list[Span]) -> bool:
    """Whether words that the question also holds, at `echoes`, are given as the answer and not merely repeated.

    They must be in the first sentence. One of the question's alternatives must be its complement, or be named before
    any other. Any other words must end their clause, and follow something else than in the question.
    """
    start, end = span
    if start > 4 * LONGEST_CLAUSE or any(token.opens_sentence for token in tokens[2 : start + 1]):
        return False
    before = [token.key for token in tokens[:start]]
    after = tokens[end].key if end < len(tokens) and not tokens[end].opens_clause else ""
    rivals = _alternatives(asked)
    if not any(at in rivals for first, stop in echoes for at in range(first, stop)):
        copied = any(before[-1:] == [asked[first - 1].key] for first, _ in echoes if first)
        return not after and not copied and ":" not in "".join(token.gap for token in tokens[end : end + 1])
    if after in _CONNECTORS or (before and before[-1] in _CONNECTORS):
        return False
    if not before or before[-1] in _COPULAS or ":" in tokens[start].gap:
        return True
    if tokens[start].opens_clause and before[0] in ENGLISH.function_words - {"it", "he", "she", "they"}:
        return True
    return not any(asked[at].key in before for at in rivals)


def _alternatives(asked: tuple[Token, ...]) -> set[int]:
    """The places of the content words that stand beside an "or", or in a list."""
    places: set[int] = set()
    for at, token in enumerate(asked[1:], start=1):
        if token.key in _CONNECTORS:
            places |= {at - 1, at + 1}
        elif "," in token.gap or "\n" in token.gap:
            places |= {at - 1, at}
    return {at for at in places if at < len(asked) and asked[at].key not in ENGLISH.function_words}


def is_asked(text: str, ends: int) -> bool:
    """Whether the stretch is in a sentence that ends with a question mark."""
    stop = SENTENCE_END.search(text, ends, ends + 200)
    return stop is not None and stop[0] == "?"
