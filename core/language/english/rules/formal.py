"""The `formal` type: contractions written out, plain words raised, and a bare question made a request."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ...passage import Passage
from ...rules import Edit, Tools, mixtures
from ..forms import verb_forms
from ..tags import Token, tokens
from ..vocabulary import CONTRACTED, DETERMINERS, PREPOSITIONS, QUESTION_WORDS, SUBJECTS, TENSE_OF_BE
from .swaps import fitting_swaps

_WHOLE = {"can't": "cannot", "won't": "will not", "shan't": "shall not"}
_HOSTS = {"it", "he", "she", "that", "there", "here", "what", "who", "where", "how"}


def formal(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Every change that applies is made at once, since half a change of register reads oddly."""
    places = [[edit] for edit in _contractions(passage)] + fitting_swaps("formal", passage, random, tools)
    for text in mixtures(passage.text, places, len(places), random):
        yield text
        yield from _as_request(replace(passage, text=text))
    yield from _as_request(passage)


def _contractions(passage: Passage) -> Iterator[Edit]:
    words = tokens(passage)
    for index, token in enumerate(words[:-1]):
        following, full = words[index + 1], None
        if passage.is_literal(token.start, token.end) or token.word == "ain't":
            continue
        if token.word.endswith("n't"):
            # "Why didn't she" would become "Why did not she".
            asks = index == 0 or words[index - 1].word in QUESTION_WORDS | set(".?!,")
            if not asks and following.word not in SUBJECTS:
                full = _WHOLE.get(token.word, token.word.replace("n't", " not"))
        elif ending := next((ending for ending in CONTRACTED if token.word.endswith(ending)), None):
            full = f"{token.word.removesuffix(ending)} {CONTRACTED[ending]}"
        elif token.word.endswith("'s") and token.word[:-2] in _HOSTS:
            upcoming = next((later for later in words[index + 1 :] if later.tag != "RB"), following)
            # Before a participle, 's may be "is" or "has".
            if upcoming.word in ("been", "got") or "VBN" not in verb_forms(upcoming.word):
                full = token.word[:-2] + (" has" if upcoming.word in ("been", "got") else " is")
        if full:
            yield token.start, token.end, token.text[0] + full[1:]


def _as_request(passage: Passage) -> Iterator[str]:
    """Which organ makes insulin? → Please indicate which organ makes insulin."""
    text, words = passage.text, tokens(passage)
    if len(words) < 4 or not text.endswith("?") or any(token.text in ".?!,;:" for token in words[:-1]):
        return
    first, second, third = (token.word for token in words[:3])
    if first == "what" and second in TENSE_OF_BE and third == "the":
        subject = words[2:-1]
        # A past tense would be lost with the verb, and "What is the bank doing?" has no noun phrase to state.
        if TENSE_OF_BE[second] == "present" and subject[-1].tag[:2] in ("NN", "CD") and not _has_bare_verb(subject):
            yield f"Please state {text[words[2].start : -1]}."
    elif first in ("which", "who", "what") and _asks_for_subject(words):
        yield f"Please indicate {text[0].lower()}{text[1:-1]}."


def _has_bare_verb(words: list[Token]) -> bool:
    at = next((index for index, token in enumerate(words) if token.is_verb), None)
    return at is not None and words[at - 1].word not in PREPOSITIONS | {"that", "who", "the"}


def _asks_for_subject(words: list[Token]) -> bool:
    """Whether the question already has a statement's word order."""
    at = next((index for index, token in enumerate(words) if token.is_auxiliary or token.tag in ("VBZ", "VBD")), None)
    if at is None or at > 6 or any(token.word in DETERMINERS - {"the", "these"} for token in words[1:at]):
        return False
    verb, following = words[at], words[at + 1]
    if not verb.is_auxiliary:
        auxiliary_follows = any(token.is_auxiliary for token in words[at + 1 : at + 3])
        return not auxiliary_follows and not following.word.startswith(("do", "did"))
    ends_soon = at + 2 < len(words) and words[at + 2].word in PREPOSITIONS | {"?"}
    return following.word in ("be", "not", "been") or (following.tag in ("VBN", "JJ") and ends_soon)
