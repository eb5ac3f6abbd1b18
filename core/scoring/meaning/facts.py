"""Replies to a question of fact, compared by their short answers."""

from collections.abc import Sequence
from typing import NamedTuple

from ...models.interface import AnswerExtractor, EntailmentModel
from .short import SHORT, amounts_differ
from .text import RULES, Comparison, against, quoted, sentences, share_in, terms

_OPENING = 35  # In words. Further on, a reply mostly gives background, which misleads the extractor.
# A logistic regression on the development half of the labelled pairs, rounded.
_FOR_WORDS, _FOR_ENTAILMENT, _FOR_CONTRADICTION, _ENOUGH = 3.0, 1.0, -2.5, 0.8


class Answer(NamedTuple):
    """A reply's short answer, and the sentence that holds it."""

    short: str
    sentence: str


def short_answers(cases: Sequence[tuple[str, str]], extractor: AnswerExtractor) -> list[Answer]:
    """For each question and reply. The likeliest passage that does not merely repeat the question is the answer."""
    openings = [_opening(reply) for _, reply in cases]
    asked = [(question, " ".join(opening)) for (question, _), opening in zip(cases, openings, strict=True)]
    long = [case for case in asked if len(case[1].split()) > SHORT]
    spans = dict(zip(long, extractor.extract(long), strict=True))
    return [_answer(*case, opening, spans.get(case, [])) for case, opening in zip(asked, openings, strict=True)]


def compare_answers(question: str, first: Answer, second: Answer, model: EntailmentModel) -> Comparison:
    """Weighs three signs: shared words, entailment between the short answers, and contradiction."""
    differ, agree = Comparison(False, against(first.short, second.short)), f"Both answer {quoted(first.short)}"
    if first.short.casefold() != second.short.casefold():
        agree = f"{quoted(first.short)} agrees with {quoted(second.short)}"
    if amounts_differ(first.short, second.short):
        return differ
    known = frozenset() if RULES.offers_choice(question) else terms(question)
    both_ways = ((first, second), (second, first))
    words = max(share_in(terms(one.sentence) - known, terms(other.short)) for one, other in both_ways)
    lead = f"{question.rstrip('?')}? "
    shorts = [(lead + one.short, lead + other.short) for one, other in both_ways]
    wholes = [(lead + one.sentence, lead + other.short) for one, other in both_ways]
    inferences = model.infer(shorts + wholes)
    entailment = min(inference.entailment for inference in inferences[:2])
    contradiction = min(inference.contradiction for inference in inferences[2:])
    score = _FOR_WORDS * words + _FOR_ENTAILMENT * entailment + _FOR_CONTRADICTION * contradiction
    return Comparison(True, agree) if score >= _ENOUGH else differ


def _opening(reply: str) -> list[str]:
    taken: list[str] = []
    for sentence in sentences(reply):
        if sum(len(earlier.split()) for earlier in taken) >= _OPENING:
            break
        taken.append(sentence)
    return taken


def _answer(question: str, text: str, opening: list[str], spans: list[tuple[int, int]]) -> Answer:
    known = frozenset() if RULES.offers_choice(question) else terms(question)
    found, offset = {}, 0
    for sentence in opening:
        for start, end in spans:
            if 0 <= start - offset < end - offset <= len(sentence) and not _splits_a_word(text, start, end):
                found[start, end] = Answer(text[start:end], sentence)
        offset += len(sentence) + 1
    answers = [found[span] for span in spans if span in found] or [Answer(text, text)]
    return next((answer for answer in answers if terms(answer.short) - known), answers[0])


def _splits_a_word(text: str, start: int, end: int) -> bool:
    return any(0 < at < len(text) and text[at - 1 : at + 1].isalpha() for at in (start, end))
