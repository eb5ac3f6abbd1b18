"""Would a person write it? These rules look only at pairs of words that the original did not have."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...change import Change, Fault, quoted
from ..forms import article, lemmas, verb_forms
from ..vocabulary import DETERMINERS, MODALS, PLURAL_NOUNS, PREPOSITIONS, SINGULAR_NOUNS, THIRD_PERSON_BE, frequency

_SINGULAR = {"is", "was", "has", "does"}
_PLURAL = {"are", "were", "have", "do"}
_BEFORE_BARE_VERB = (MODALS - {"may"}) | {"did", "does"}  # In lower case, "may" is a month too.
_OUTSIDE_SUBJECT = PREPOSITIONS | _BEFORE_BARE_VERB | _SINGULAR | _PLURAL | {"and", "or"}
_NO_CLEAR_NUMBER = (
    SINGULAR_NOUNS | DETERMINERS | {"staff", "team", "family", "data", "media", "following", "couple", "still"}
)
_PREAMBLE = re.compile(r"^(?:sure|certainly|here (?:is|are)|paraphrase\w*|rewrit\w+|answer|original)\b[^.?]*[:!]", re.I)


def realism_faults(change: Change) -> Iterator[Fault]:
    known = set(pairwise(change.old.tokens))
    tokens = change.new.tokens
    if _PREAMBLE.match(change.new.raw) and not _PREAMBLE.match(change.old.raw):
        yield Fault("It starts with a remark about the rewriting.", certain=True)
    for at, (first, second) in enumerate(pairwise(tokens)):
        if (first, second) in known:
            continue
        if first == second and first.isalpha() and first not in ("had", "that"):
            yield Fault(f"“{first}” is doubled.")
        if not change.dialect and (fault := _agreement(tokens[:at], first, second)):
            yield Fault(f"“{first} {second}”: {fault}.")
    unknown = [word for word in change.added if word.isalpha() and not frequency(word) and not lemmas(word)]
    if unknown and not change.dialect:
        yield Fault(f"{quoted(unknown)} is not a known word.")


def _agreement(earlier: list[str], first: str, second: str) -> str | None:
    forms = verb_forms(second)
    only_verb = _only_verb(second)
    if first in ("a", "an") and len(second) > 3 and second.isalpha() and lemmas(second) and article(second) != first:
        return "the article does not suit the word"
    subject_after_by = first == "by" and second in ("he", "she", "they", "we", "i")
    if subject_after_by or (first in ("him", "them", "me", "us") and not earlier):
        return "the pronoun has the wrong form"
    wants_bare_verb = first in _BEFORE_BARE_VERB and earlier and earlier[-1] not in DETERMINERS
    if wants_bare_verb and only_verb and forms and "VB" not in forms:
        return "the verb has the wrong form" if first not in ("did", "does") or forms != {"VBG"} else None
    if first in THIRD_PERSON_BE | {"be", "been", "has", "have"} and only_verb and forms in ({"VB"}, {"VBD"}):
        return None if second in ("be", "do", "have") else "the verb has the wrong form"
    number = _number(earlier, first)
    singular_verb = second in _SINGULAR or (only_verb and forms == {"VBZ"})
    plural_verb = second in _PLURAL or (only_verb and forms == {"VB"} and second != "be")
    if (number == "plural" and singular_verb) or (number == "singular" and plural_verb):
        return "the subject and verb do not agree"
    return None


def _number(earlier: list[str], word: str) -> str | None:
    """The number of a subject that ends in this word, if the subject is plainly all that goes before it."""
    start = max((at + 1 for at, token in enumerate(earlier) if token in ".?!,;:" or token in ("if", "when")), default=0)
    before = earlier[start:]
    if len(before) > 3 or not all(token in DETERMINERS or set(lemmas(token)) & {"ADJ", "NOUN"} for token in before):
        return None
    if _OUTSIDE_SUBJECT.intersection([*before, word]) or "much" in before or any(map(_only_verb, before)):
        return None
    if word in ("he", "she", "it", "they", "we"):
        return None if before else "plural" if word in ("they", "we") else "singular"
    base = lemmas(word).get("NOUN")
    if base is None or word in _NO_CLEAR_NUMBER or (not before and base == word):
        return None
    if word in PLURAL_NOUNS or base != word:
        return "plural"
    return None if "were" in earlier else "singular"


def _only_verb(word: str) -> bool:
    return set(lemmas(word)) == {"VERB"}
