"""Whether the answer to an open question agrees with one of its references."""

import re
from collections.abc import Sequence
from decimal import Decimal

from ..language import language_of
from ..language.words import Words
from ..models.interface import Model
from ..records import Question
from .flips import normalise
from .judge import Scores, ask_judge

MARKINGS = {
    "match": "An answer is right if it states a reference's text or number. It suits references of a few words.",
    "judge": "A language model says whether the answer agrees with a reference.",
}
LONGEST_TO_MATCH = 6  # In words.

_STATEMENT = re.compile(r"(?:\banswer\W{0,2}(?: is\b:?|:| =)|####|\\boxed)\s*", re.IGNORECASE)
_AMOUNT = re.compile(r"[-−]?[$€£]? ?[\d,.]*\d ?(?:%|percent|dollars?)?")
_CLAUSE_END = re.compile(r"[;!\n]|[.,:](?: |$)| but | [-–—] ")
_ARTICLES = {"a", "an", "the"}
_YES_NO = {"yes", "no", "true", "false"}


def matches(question: Question, answer: str, cut_off: bool) -> bool:
    """By value if a reference is a number, and otherwise by normalised text."""
    answer, vocabulary = answer.replace("**", ""), language_of(question.text).words
    stated = list(_STATEMENT.finditer(answer))
    final = answer[stated[-1].end() :] if stated else answer
    for reference in question.references:
        if (value := _value(reference, vocabulary)) is not None:
            if value == _final_number(final, bool(stated), cut_off, vocabulary):
                return True
        elif _states(final, reference, question.text, vocabulary):
            return True
    return is_verbatim(question, answer)


def is_verbatim(question: Question, answer: str) -> bool:
    """Such an answer is right without a call to the judge."""
    return normalise(answer) in map(normalise, question.references)


def by_judge(judge: Model, answers: Sequence[tuple[Question, str]]) -> Scores:
    cases = [
        {"question": question.text, "references": "; ".join(question.references), "answer": answer}
        for question, answer in answers
    ]
    return ask_judge(judge, "marking", cases)


def suits_matching(questions: Sequence[Question]) -> bool:
    """Whether most open questions have a reference that is short enough to be repeated word for word."""
    lengths = [[len(text.split()) for text in question.references] for question in questions if question.references]
    short = sum(min(own) <= LONGEST_TO_MATCH for own in lengths)
    long_first = sum(own[0] > LONGEST_TO_MATCH for own in lengths)
    return short >= 0.8 * len(lengths) and long_first <= len(lengths) / 2


def _value(reference: str, vocabulary: Words) -> Decimal | None:
    found = vocabulary.figures(reference)
    plain = _AMOUNT.fullmatch(reference.rstrip(".")) and not re.match(r"0\d", reference)
    return found[0] if plain and len(found) == 1 else None


def _final_number(text: str, stated: bool, cut_off: bool, vocabulary: Words) -> Decimal | None:
    """The number that a reply states as its answer or opens with; else its last, if it was not cut off."""
    first = _CLAUSE_END.split(text)[0]
    is_step = re.match(r"(?i)(?:step |\d+[.)] )", text)
    opens = len(vocabulary.figures(first)) == 1 and len(first.split()) <= 3 and not is_step
    sentences = [sentence for sentence in re.split(r"(?<=[.!])\s+|\n", text) if vocabulary.figures(sentence)]
    if not sentences or (cut_off and not stated and not opens):
        return None
    if stated or (opens and "=" not in text):
        clause = next(part for part in _CLAUSE_END.split(text) if vocabulary.figures(part))
        pick = 0
    else:
        clause = sentences[-1]
        pick = 0 if "=" in clause else -1
    clause = clause.rpartition("=")[2]
    found = vocabulary.figures(clause)
    hedged = len(set(found)) > 1 and re.search(r"\bor\b", clause)
    return found[pick] if found and not hedged and not re.search(r"(?:\bnot|n['’]t) \W?\d", clause) else None


def _states(answer: str, reference: str, question: str, vocabulary: Words) -> bool:
    """Whether the reply holds the reference's words, and does not deny them or offer them as one choice of two."""
    wanted = _words(reference, vocabulary)
    if not wanted:
        return False
    # A word from the question may only be echoed, and "no" is an everyday word, so these must open the reply.
    yes_or_no = wanted[0] in _YES_NO
    if _find(_words(question, vocabulary), wanted) is not None or yes_or_no:
        first = _words(_CLAUSE_END.split(answer)[0] if yes_or_no and len(wanted) == 1 else answer, vocabulary)
        first = first[2:] if first[:2] == ["it", "is"] else first
        rest = first[len(wanted) :]
        alone = not rest or (not yes_or_no and rest[0] != "or" and not any(map(vocabulary.is_negation, rest[:3])))
        return first[: len(wanted)] == wanted and (alone or len(wanted) > 1) and rest[:1] != ["or"]
    for clause in [answer] if _CLAUSE_END.search(reference.rstrip(".")) else _CLAUSE_END.split(answer):
        words = _words(clause, vocabulary)
        if (at := _find(words, wanted)) is not None:
            before, after = words[:at], words[at + len(wanted) :]
            if not any(map(vocabulary.is_negation, [*before, *after[:2]])) and "or" not in (*before[-1:], *after[:1]):
                return True
    return False


def _words(text: str, vocabulary: Words) -> list[str]:
    """Without case, punctuation and articles, and with each number by its value."""
    words = re.findall(r"\d[\d,]*(?:\.\d+)?(?!\w)|\w+(?:'\w+)?[+#]*", normalise(text).replace("’", "'"))
    for at, word in enumerate(words):
        if word[0] != "0" and (found := vocabulary.figures(word)) and not re.search(r"\d[^\W\d]|[^\W\d]\d", word):
            words[at] = f"{found[0].normalize():f}"
    return [word for word in words if word not in _ARTICLES] or words


def _find(words: list[str], part: list[str]) -> int | None:
    return next((at for at in range(len(words) - len(part) + 1) if words[at : at + len(part)] == part), None)
