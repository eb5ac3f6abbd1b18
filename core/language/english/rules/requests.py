"""A question turned into a request, for `formal` and `polite`."""

from itertools import pairwise

from ..forms import verb_forms
from ..tags import Token
from ..vocabulary import DETERMINERS, MODALS, PREPOSITIONS, QUESTION_WORDS, TENSE_OF_BE
from .sentences import Sentence, affirmed, asked_in

_LONGEST_SUBJECT = 7


def embedded(sentence: Sentence) -> str | None:
    """A question's form after "Please tell me": why it failed, whether I can pay."""
    words = sentence.words
    if not sentence.is_question or len(words) < 3 or words[-1] in ("please", "not", "else"):
        return None
    if "," in words or _has_more(sentence):
        return None
    if not (asked := asked_in(sentence)):
        return _without_inversion(sentence)
    verb, seeks_advice = asked.predicate[0].word, (asked.auxiliary, asked.subject.lower()) == ("do", "i")
    if seeks_advice and asked.asks in ("how", "where") and verb not in ("need", "have"):
        return asked.ordered("I", "should" if verb == "go" else "can")
    if seeks_advice and (asked.asks, verb) == ("what", "do"):
        return asked.ordered("I", "should")
    if not (clause := asked.as_statement()) or asked.asks:
        return clause
    # "Can you help?" is a request already, and "Didn't you get it?" expects its answer.
    is_request = asked.auxiliary in MODALS and asked.subject in ("you", "someone", "somebody", "anyone")
    return None if is_request or asked.auxiliary != affirmed(asked.auxiliary) else f"whether {clause}"


def _has_more(sentence: Sentence) -> bool:
    """A second clause that is run on would end up inside the request."""
    pairs = pairwise(sentence.tokens[1:])
    return any(first.text in "-–—;:" or (first.tag == "NN" and "'" in second.word) for first, second in pairs)


def _without_inversion(sentence: Sentence) -> str | None:
    first, second, third = sentence.words[:3]
    if first in ("what", "where", "who") and second in TENSE_OF_BE and third in DETERMINERS:
        subject = sentence.tokens[2:]
        is_short = len(subject) <= _LONGEST_SUBJECT and not QUESTION_WORDS.intersection(sentence.words[2:])
        return f"{first} {sentence.part(2)} {second}" if _is_noun_phrase(subject) and is_short else None
    return sentence.part(0) if first in ("which", "who", "what") and _asks_for_subject(sentence.tokens) else None


def thing_asked(sentence: Sentence) -> str | None:
    """What is the fee for a card? → the fee for a card. A past tense would be lost with the verb."""
    subject = sentence.tokens[2:]
    if sentence.words[:3] not in (["what", "is", "the"], ["what", "are", "the"]) or "," in sentence.words:
        return None
    is_phrase = _is_noun_phrase(subject) and not _has_more(sentence)
    # "What is the $1 charge?" asks what a thing is, and not for the thing.
    is_unknown = len(subject) > 1 and subject[1].tag != "CD"
    return sentence.part(2) if is_phrase and is_unknown and sentence.is_question else None


def _is_noun_phrase(words: list[Token]) -> bool:
    """After "What is", the words "the bank doing" are none."""
    at = next((index for index, token in enumerate(words) if token.is_verb), None)
    has_bare_verb = at is not None and words[at - 1].word not in PREPOSITIONS | {"that", "who", "the"}
    return words[-1].tag[:2] in ("NN", "CD") and not has_bare_verb


def _asks_for_subject(words: list[Token]) -> bool:
    """Whether the question already has a statement's word order."""
    at = next((index for index, token in enumerate(words) if token.is_auxiliary or token.tag in ("VBZ", "VBD")), None)
    if at is None or not at <= min(6, len(words) - 2):
        return False
    if any(token.word in DETERMINERS - {"the", "these"} or token.word == "if" for token in words[1:at]):
        return False
    verb, following = words[at], words[at + 1]
    if not verb.is_auxiliary:
        auxiliary_follows = any(token.is_auxiliary for token in words[at + 1 : at + 3])
        return not auxiliary_follows and not following.word.startswith(("do", "did"))
    ends_soon = at + 2 == len(words) or words[at + 2].word in PREPOSITIONS
    predicate = following.tag in ("VBN", "JJ") or verb_forms(following.word) == {"VBG"}
    return following.word in ("be", "not", "been") or (predicate and ends_soon)
