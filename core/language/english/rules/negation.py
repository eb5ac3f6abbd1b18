"""Negating a question, or taking its negation away. Where the place for "not" is in doubt, there is no variant."""

import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ...passage import Passage
from ...rules import Edit, Tools, apply_edits
from ..forms import lemmas, verb_forms
from ..tags import Token, tokens
from ..vocabulary import AUXILIARIES, DETERMINERS, FINITE_BE, HAVE, PREPOSITIONS, QUESTION_WORDS, SUBJECTS, is_negation
from .sentences import affirmed

_ENDS_SUBJECT = PREPOSITIONS | {"that", "who", "which", "if", "when", ","}
_ASKS = "|".join([*sorted(AUXILIARIES), "cannot", r"\w+n't"])
_REQUEST = re.compile(
    rf"(?:please )?(?:{_ASKS}) (?:i|you|we|my|someone|anyone|there|it (?:be )?possible)\b|why don't (?:you|we)\b"
)


def negation(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    text, words = passage.text, _asking_clause(passage)
    if not text.rstrip().endswith("?") or len(words) < 3:
        return
    if asks_the_same_when_negated(passage):
        return
    if words[0].word in ("how", "when") or any(token.word in ("or", "except") for token in words):
        return
    if negatives := [token for token in words if is_negation(token.word)]:
        if len(negatives) == 1 and negatives[0] is not words[0] and (edit := _without(negatives[0])):
            yield apply_edits(text, [edit])
    elif (edit := _with_not(words)) is not None:
        yield apply_edits(text, [edit])


def asks_the_same_when_negated(passage: Passage) -> bool:
    """Whether it is a request or a question of the writer's, to which a "not" only adds surprise or urging."""
    words = _asking_clause(passage)
    return bool(_REQUEST.match(" ".join(token.word for token in words if token.word != "not")))


def _asking_clause(passage: Passage) -> list[Token]:
    """Only the last sentence asks, and within it the last clause that opens like a question."""
    words, start = tokens(passage), 0
    for at, (token, following) in enumerate(pairwise(words)):
        may_end = token.text in ".?!:;" and following.text[0].isupper()
        ends_sentence = may_end and passage.text[token.end].isspace() and len(words[at - 1].text) > 2
        if ends_sentence or (token.text == "," and (following.word in QUESTION_WORDS or following.is_auxiliary)):
            start = at + 1
    return words[start:]


def _without(token: Token) -> Edit | None:
    if token.word == "not":
        return token.start - 1, token.end, ""
    if token.word != affirmed(token.word) and token.word != "ain't":
        return token.start, token.end, affirmed(token.word)
    return None


def _with_not(words: list[Token]) -> Edit | None:
    early = enumerate(words[:-1][:12])
    first = next((at for at, token in early if token.is_auxiliary or (at and _is_tensed(token, words[at - 1]))), None)
    if first is None or any(token.word in ("that", "if", "when", "because", "how") for token in words[:first]):
        return None
    verb, after = words[first], words[first + 1 :]
    participles = (token.word for token in after[:4] if "VBN" in verb_forms(token.word))
    has_participle = any(word not in lemmas(word).values() for word in participles)
    if not verb.is_auxiliary or (verb.word in HAVE and first and not has_participle):
        helper = "did" if "VBD" in verb_forms(verb.word) else "does" if "VBZ" in verb_forms(verb.word) else "do"
        base = lemmas(verb.word).get("VERB")
        return None if base is None else (verb.start, verb.end, f"{helper} not {base}")
    if "'" in verb.word:
        return None
    inverted = not first or any(token.word in QUESTION_WORDS for token in words[:first])
    place = _before_predicate(verb, after, is_yes_no=not first) if inverted else 0
    return None if place is None else (after[place].start, after[place].start, "not ")


def _is_tensed(token: Token, before: Token) -> bool:
    """In "Which states border Ohio?", the word after the question word is a noun."""
    return (
        token.tag in ("VBD", "VBZ")
        or (token.tag == "VBN" and "VBD" in verb_forms(token.word) and before.word in ("who", "what"))
        or (before.word == "who" and "VBZ" in verb_forms(token.word))
    )


def _before_predicate(verb: Token, after: list[Token], is_yes_no: bool) -> int | None:
    """Where the subject ends, if it follows the verb."""
    if after[0].word in (*SUBJECTS, "there", "someone", "people", "one"):
        return 1 if after[1].word not in (*PREPOSITIONS, "who", "?") or after[0].word in SUBJECTS else None
    end = next(at for at, token in enumerate(after) if at == len(after) - 1 or token.word in _ENDS_SUBJECT)
    forms = {"VBN", "VBG"} if verb.word in FINITE_BE else {"VBN"} if verb.word in HAVE else {"VB"}
    fits = [at for at in range(1 if is_yes_no else 0, end) if forms & verb_forms(after[at].word)]
    fits = [at for at in fits if after[at].text.islower() and (not at or after[at - 1].word not in DETERMINERS)]
    sure = [at for at in fits if after[at].is_verb]
    if sure or (len(fits) == 1 and verb.word not in FINITE_BE and fits[0]):
        return (sure or fits)[0]
    if verb.word not in FINITE_BE:
        return None
    if not is_yes_no:
        return 0
    # "Is ice cold?" and "Is a whale a fish?"
    second = [at for at, token in enumerate(after[:end]) if at and token.word in ("a", "an", "the")]
    if second:
        return second[0]
    is_adjective = end > 1 and after[end - 1].tag.startswith("JJ") and not after[end - 2].tag.startswith(("RB", "DT"))
    return end - 1 if is_adjective else None
