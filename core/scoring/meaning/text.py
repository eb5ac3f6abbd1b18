"""A text as the comparisons see it: its sentences, its amounts and its content words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ...errors import shorten
from ...language import LANGUAGES
from ..quantities import Quantity, quantities

# The two models were trained on English alone.
ENGLISH = LANGUAGES["en"]
assert ENGLISH.replies
RULES, WORDS = ENGLISH.replies, ENGLISH.words


class Agreement(NamedTuple):
    """`doubt` says why the replies could not be judged, and are only assumed to differ."""

    same: bool
    reason: str
    doubt: str | None = None


@lru_cache(maxsize=8192)
def sentences(reply: str) -> list[str]:
    return RULES.sentences(unicodedata.normalize("NFKC", reply))


@lru_cache(maxsize=8192)
def amounts(text: str) -> list[Quantity]:
    return quantities(text)


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """The lemmas of its content words, without accents, and its amounts and the parts of its dates by value."""
    values = set()
    for amount in amounts(text):
        values |= {f"{name} {part}" for name, part in amount.date.parts.items()} if amount.date else {str(amount.value)}
    text = besides_amounts(text)
    letters = "".join(
        char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char)
    )
    words = re.findall(r"[^\W\d_]{2,}|\d+", re.sub(r"\w+n['’]t\b|['’](?:s|re|ve|ll)\b", "", letters))
    return frozenset(values | {WORDS.lemma(word) for word in words if WORDS.is_content(word)})


def wording(text: str) -> tuple[str, ...]:
    """Its words and signs, whatever their case and the punctuation between them."""
    return tuple(re.findall(r"-?\d+(?:[.,:/]\d+)*|\b\w\w?-(?!\w)|\w+|[^\w\s.,;:!?\"'“”‘’()*…–—-]", text.casefold()))


def clauses(sentence: str) -> frozenset[tuple[str, ...]]:
    """The wording of its parts, in any order."""
    return frozenset(map(wording, RULES.clauses(sentence)))


def besides_amounts(text: str) -> str:
    for amount in reversed(amounts(text)):
        text = f"{text[: amount.start]} {text[amount.end :]}"
    return text


def share_in(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0


def against(first: str, second: str) -> str:
    return f"{quoted(first)} against {quoted(second)}"


def quoted(text: str) -> str:
    return f"“{shorten(text.strip(' .,;:'), 90)}”"
