"""Whether the answer to an open question agrees with one of its references."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from ..models.interface import Model
from ..records import Question
from .flips import normalise
from .judge import Scores, ask_judge
from .matching.amounts import as_amount, by_amount
from .matching.formulas import by_formula, is_formula
from .matching.labels import TRUTH, by_option, by_truth, listed_options, option_named
from .matching.phrases import by_phrase
from .matching.text import Answer, plain, read, words

MARKINGS = {
    "match": "An answer is right if it states a reference's text or number. It suits references of a few words.",
    "judge": "A language model says whether the answer agrees with a reference.",
}
LONGEST_TO_MATCH = 6  # In words.


def matches(question: Question, answer: str, cut_off: bool, tolerance: float = 0.0) -> bool:
    """Whether the rules find a reference in the answer. `tolerance` is the share by which an amount may be off."""
    return by_rules(question, answer, cut_off, tolerance) is True


def is_settled(question: Question, answer: str, cut_off: bool, tolerance: float = 0.0) -> bool:
    """Whether the rules find a match or a plain conflict, so that a judge has nothing to add."""
    return by_rules(question, answer, cut_off, tolerance) is not None


def by_rules(question: Question, answer: str, cut_off: bool, tolerance: float = 0.0) -> bool | None:
    """True if the answer matches a reference, False if it conflicts with every one, and else None."""
    if is_verbatim(question, answer):
        return True
    given, asked = read(answer, cut_off), plain(question.text)
    if not given.whole:
        return False
    outcomes = set()
    for reference in question.references:
        if outcome := _against(plain(reference), question.references, given, asked, tolerance):
            return True
        outcomes.add(outcome)
    return None if None in outcomes else False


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


def _against(reference: str, references: Sequence[str], answer: Answer, question: str, tolerance: float) -> bool | None:
    """By the rule for the reference's kind."""
    options = listed_options(question)
    if not options and re.fullmatch(r"\([A-Z]\)", reference):
        options = list(ascii_uppercase)
    if (right := option_named(reference, options)) is not None:
        return by_option(answer, options, right)
    if (truth := TRUTH.get(normalise(reference))) is not None:
        return by_truth(answer, truth)
    if amount := as_amount(reference, question):
        return by_amount(answer, amount, question, tolerance)
    if is_formula(reference) or not words(reference):
        return by_formula(answer, reference, tolerance)
    return by_phrase(answer, reference, references, question, tolerance)
