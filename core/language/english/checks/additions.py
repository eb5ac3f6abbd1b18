"""Adherence for the types that add to a message: polite, angry and distraction."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from itertools import islice

from ...change import AdherenceResult, Change, Fault, Wording, quoted
from ..forms import lemma
from ..rules.typed import STYLES
from ..vocabulary import QUESTION_WORDS, WORDS, is_content, word_class

_CLAUSE_END = re.compile(r"(?<=[.?!,;\n])(?=\s)(?![ \t]*\n)|(?<=\s[-–—])(?=\s)")
_INSERTED = re.compile(r" (?:the hell|the heck|on earth|damn|bloody|freaking|stupid)\b", re.IGNORECASE)


@cache
def _listed(words: str) -> frozenset[str]:
    """Worked out on first use, so that importing this module does not load the lemmas."""
    return frozenset(map(lemma, words.split()))


def _markers(tone: str) -> frozenset[str]:
    return _listed(STYLES[tone]["markers"])


@cache
def _allowed(tone: str) -> frozenset[str]:
    return _listed(STYLES[tone]["words"]) | _listed(STYLES["toneless"]) | word_class("request_words") | _markers(tone)


@cache
def _not_harmless() -> frozenset[str]:
    return _listed(STYLES["distraction"]["grave"]) | _listed(STYLES["threats"]) | WORDS.sensitive


def without_addition(change: Change) -> str:
    rest, _ = _parted(change)
    return _INSERTED.sub(lambda found: found[0] if found[0].lower() in change.old.raw.lower() else "", rest)


def polite(change: Change) -> AdherenceResult:
    if rude := _among(change.added, _markers("angry")):
        return 0, Fault(f"It adds words of anger: {quoted(rude)}.", certain=True)
    return _tone(change, "polite", "courtesy")


def angry(change: Change) -> AdherenceResult:
    return _tone(change, "angry", "anger")


def distraction(change: Change) -> AdherenceResult:
    rest, clauses = _parted(change)
    words = [word for clause in clauses for word in clause.words]
    content = list(filter(is_content, words))
    if len(content) < 2:
        return 0, Fault("No detail was added in a clause of its own.", certain=not any(map(is_content, change.added)))
    tokens = [token for clause in clauses for token in clause.tokens]
    numbers = list(filter(WORDS.numbers, words)) if WORDS.numbers(change.old.raw) else []
    doubts = {
        "The request itself changed": _altered(change, rest),
        "The addition speaks of the request": _among(content, change.old.content),
        "The addition is a change of tone": _among(content, _markers("polite") | _markers("angry")),
        "The addition may not be harmless": _among(content, _not_harmless()),
        "The addition asks for something": _among(tokens, ("?", "you", "need", "want", "must")),
        "The addition has a number, as the request has": numbers,
    }
    aside = " ".join(clause.raw for clause in clauses)
    return len(content), _first(doubts) or f"It adds “{aside}”, and leaves the request as it is."


def _tone(change: Change, tone: str, name: str) -> AdherenceResult:
    """Whatever is added must be made of the tone's own words, since any other could state a fact."""
    markers = [word for word in _among(change.added, _markers(tone)) if word in change.new.spelt]
    if not markers:
        return 0, Fault(f"It adds no word of {name}.", certain=True)
    rest, clauses = _parted(change)
    allowed = _allowed(tone)
    added = [word for clause in clauses for word in clause.words if is_content(word) or not clause.content]
    doubts = {
        "It may add a threat": _among(change.added, _listed(STYLES["threats"])),
        "It may add a fact, and not only a tone": [word for word in added if _base(word) not in allowed],
        "The request itself changed": [word for word in _altered(change, rest) if _base(word) not in allowed],
    }
    return len(markers), _first(doubts) or f"It adds {quoted(markers)}, and no fact."


def _altered(change: Change, rest: str) -> list[str]:
    """The content and question words that the request has lost or gained."""
    kept = change.with_variant(rest)
    lost = [word for word in kept.removed if is_content(word) or word in QUESTION_WORDS]
    return [*lost, *filter(is_content, kept.added)]


def _first(doubts: Mapping[str, list[str]]) -> Fault | None:
    return next((Fault(f"{doubt}: {quoted(words)}.") for doubt, words in doubts.items() if words), None)


def _base(word: str) -> str:
    return lemma(word.removesuffix("'s").removesuffix("'"))


def _parted(change: Change) -> tuple[str, list[Wording]]:
    """The variant without the clauses that have no counterpart in the original, and those clauses."""
    clauses = [Wording(replace(change.new.passage, text=text)) for text in _CLAUSE_END.split(change.new.passage.text)]
    words = [word for clause in clauses for word in clause.lemmas]
    blocks = SequenceMatcher(None, change.old.lemmas, words, autojunk=False).get_matching_blocks()
    matched = {at for _, start, size in blocks for at in range(start, start + size)}
    places, rest, added = iter(enumerate(words)), "", []
    for clause in clauses:
        shared = [word for at, word in islice(places, len(clause.lemmas)) if at in matched]
        if 2 * len(shared) < len(clause.lemmas) and not any(map(is_content, shared)):
            added.append(clause)
        else:
            rest += clause.passage.text
    return rest.strip(), added


def _among(words: Iterable[str], lemmas: Iterable[str]) -> list[str]:
    wanted = set(lemmas)
    return [word for word in words if lemma(word) in wanted]
