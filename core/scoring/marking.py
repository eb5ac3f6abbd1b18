"""Whether the answer to an open question agrees with one of its references."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from ..models.interface import Model
from ..records import Question
from .flips import normalise
from .judge import Scores, ask_judge
from .matching.amounts import as_amounts, by_amount, number_language
from .matching.answer import Answer, read
from .matching.formulas import by_formula, is_formula
from .matching.labels import TRUTH, by_option, by_truth, listed_options, option_named
from .matching.mentions import Asked
from .matching.phrases import by_phrase
from .matching.text import plain, words

MARKINGS = {
    "match": "An answer is right if it states a reference's text or number. It suits references of a few words.",
    "judge": "A language model says whether the answer agrees with a reference.",
}
LONGEST_TO_MATCH = 6  # In words.


def matches(question: Question, answer: str, cut_off: bool, tolerance: float = 0.0) -> bool:
    """Whether the rules find a reference in the answer. `tolerance` is the share by which an amount may be off."""
    return by_rules(question, answer, cut_off, tolerance) is True


def by_rules(question: Question, answer: str, cut_off: bool, tolerance: float = 0.0) -> bool | None:
    """True if the answer matches a reference, False if it conflicts with every one, and else None."""
    if is_verbatim(question, answer):
        return True
    text = plain(question.text)
    given = read(answer, text, cut_off)
    if not given.whole:
        return False
    references = [plain(reference) for reference in question.references]
    asked = Asked(text, number_language(f"{text} {given.whole}"))
    return _best(_against(reference, references, given, asked, tolerance) for reference in references)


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


def _against(reference: str, references: Sequence[str], answer: Answer, asked: Asked, tolerance: float) -> bool | None:
    """By the rule for the reference's kind."""
    options = listed_options(asked.text)
    if not options and re.fullmatch(r"\([A-Z]\)", reference):
        options = list(ascii_uppercase)
    if (right := option_named(reference, options)) is not None:
        return by_option(answer, options, right)
    if (truth := TRUTH.get(normalise(reference))) is not None:
        return by_truth(answer, truth)
    if amounts := as_amounts(reference, asked):
        return _best(by_amount(answer, amount, asked, tolerance) for amount in amounts)
    if is_formula(reference) or not words(reference):
        return by_formula(answer, reference, tolerance)
    return by_phrase(answer, reference, references, asked.text, tolerance)


def _best(outcomes: Iterable[bool | None]) -> bool | None:
    """A match outweighs a doubt, and a doubt outweighs a conflict."""
    best: bool | None = False
    for outcome in outcomes:
        if outcome:
            return True
        if outcome is None:
            best = None
    return best
