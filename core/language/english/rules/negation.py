"""Negating a question, or taking its negation away. Where the place for "not" is in doubt, there is no variant."""

import re
from collections.abc import Iterator
from random import Random

from ....prose import is_negation
from ...passage import Passage
from ...rules import Tools, apply_edits
from ..forms import lemmas, verb_forms
from ..tags import DETERMINERS, PREPOSITIONS, QUESTION_WORDS, SUBJECTS, Token, tokens

_BE = {"is", "are", "was", "were", "am"}
_HAVE = {"has", "have", "had"}
_STEMS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}


def negation(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    text, words = passage.text, tokens(passage)
    # Only the last sentence asks, and within it the last clause that has a question word.
    words = words[
        max(
            (
                at + 1
                for at, each in enumerate(words[:-1])
                if each.text in ".?!:;"
                and words[at + 1].text[0].isupper()
                and text[each.end].isspace()
                and len(words[at - 1].text) > 2
            ),
            default=0,
        ) :
    ]
    clauses = [
        at + 1
        for at, each in enumerate(words[:-1])
        if each.text == "," and (words[at + 1].word in QUESTION_WORDS or words[at + 1].is_auxiliary)
    ]
    words = words[clauses[-1] if clauses else 0 :]
    if (
        not text.rstrip().endswith("?")
        or len(words) < 3
        or any(each.word in ("how", "or", "when") for each in words[:1])
        or any(each.word in ("or", "except") for each in words)
    ):
        return
    if negatives := [each for each in words if is_negation(each.word)]:
        if len(negatives) == 1 and negatives[0] is not words[0] and (edit := _without(negatives[0])):
            yield apply_edits(text, [edit])
    elif (edit := _with_not(words)) is not None:
        yield apply_edits(text, [edit])


def _without(token: Token) -> tuple[int, int, str] | None:
    if token.word == "not":
        return token.start - 1, token.end, ""
    if token.word in _STEMS or (token.word.endswith("n't") and token.word != "ain't"):
        return token.start, token.end, _STEMS.get(token.word, token.text[:-3])
    return None


def _with_not(words: list[Token]) -> tuple[int, int, str] | None:
    first = next(
        (
            at
            for at, each in enumerate(words[:-1])
            if at < 12 and (each.is_auxiliary or (at and _is_tensed(each, words[at - 1])))
        ),
        None,
    )
    if first is None or any(each.word in ("that", "if", "when", "because", "how") for each in words[:first]):
        return None
    verb, after = words[first], words[first + 1 :]
    if not verb.is_auxiliary or (
        verb.word in _HAVE
        and first
        and not any(
            "VBN" in verb_forms(each.word) and each.word not in lemmas(each.word).values() for each in after[:4]
        )
    ):
        helper = "did" if "VBD" in verb_forms(verb.word) else "does" if "VBZ" in verb_forms(verb.word) else "do"
        return (
            (verb.start, verb.end, f"{helper} not {lemmas(verb.word)['VERB']}") if "VERB" in lemmas(verb.word) else None
        )
    if "'" in verb.word:
        return None
    inverted = not first or any(each.word in QUESTION_WORDS for each in words[:first])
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
    end = next(
        at
        for at, each in enumerate(after)
        if at == len(after) - 1 or each.word in (*PREPOSITIONS, "that", "who", "which", "if", "when", ",")
    )
    forms = {"VBN", "VBG"} if verb.word in _BE else {"VBN"} if verb.word in _HAVE else {"VB"}
    fits = [
        at
        for at, each in enumerate(after[:end])
        if forms & verb_forms(each.word) and (not at or after[at - 1].word not in DETERMINERS) and each.text.islower()
    ]
    sure = [at for at in fits if after[at].is_verb]
    if is_yes_no:
        fits, sure = [at for at in fits if at], [at for at in sure if at]
    if sure or (len(fits) == 1 and verb.word not in _BE and fits[0]):
        return (sure or fits)[0]
    if verb.word not in _BE:
        return None
    if not is_yes_no:
        return 0
    # "Is ice cold?" and "Is a whale a fish?"
    second = [at for at, each in enumerate(after[:end]) if at and re.fullmatch("an?|the", each.word)]
    return (
        second[0]
        if second
        else end - 1
        if end > 1 and after[end - 1].tag.startswith("JJ") and not after[end - 2].tag.startswith(("RB", "DT"))
        else None
    )
