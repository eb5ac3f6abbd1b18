"""Replies to a question of fact, compared by their short answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...models.interface import AnswerExtractor, EntailmentModel
from .amounts import amounts_differ
from .short import SHORT, narrows
from .text import RULES, Agreement, against, quoted, share_in, terms, wording

_OPENING = 35  # In words. Further on, a reply mostly gives background, which misleads the extractor.
# The weights are a logistic regression's, on the development half of the labelled pairs.
_FOR_BEING_ALL = 1.5  # The share of what one answer's sentence says that is in the other short answer.
_FOR_MENTIONS = (0.6, 1.2)  # The lower and the higher share of a short answer that the other reply has anywhere.
_FOR_IGNORANCE = -1.3
_FOR_ENTAILMENT = 1.5
_FOR_CONTRADICTION = -1.1
_ENOUGH = 1.35


class ShortAnswer(NamedTuple):
    """A reply's short answer, the sentence that holds it, and all the reply's sentences."""

    short: str
    sentence: str
    reply: Sequence[str]


def short_answer(question: str, reply: Sequence[str], extractor: Callable[[], AnswerExtractor]) -> ShortAnswer:
    """The likeliest passage of the reply's opening sentences that does not merely repeat the question."""
    opening = _opening(reply)
    text, known = " ".join(opening), _known(question)
    spans = extractor().extract(question, text) if len(text.split()) > SHORT or opening[1:] else []
    found, offset = {}, 0
    for sentence in opening:
        for start, end in spans:
            if 0 <= start - offset < end - offset <= len(sentence) and not _splits_a_word(text, start, end):
                found[start, end] = ShortAnswer(text[start:end], sentence, reply)
        offset += len(sentence) + 1
    answers = [found[span] for span in spans if span in found] or [ShortAnswer(text, text, reply)]
    return next((answer for answer in answers if terms(answer.short) - known), answers[0])


def compare_answers(question: str, first: ShortAnswer, second: ShortAnswer, model: EntailmentModel) -> Agreement:
    if _plainly_differ(first, second) or not _agree(question, first, second, model):
        return Agreement(False, against(first.short, second.short))
    if wording(first.short) == wording(second.short):
        return Agreement(True, f"Both answer {quoted(first.short)}")
    return Agreement(True, f"{quoted(first.short)} agrees with {quoted(second.short)}")


def _plainly_differ(first: ShortAnswer, second: ShortAnswer) -> bool:
    """In an amount, in a limit, or in one part of a name whose other parts they share."""
    both_ways = ((first, second), (second, first))
    if amounts_differ(first.short, second.short) or any(narrows(one.short, other.sentence) for one, other in both_ways):
        return True
    ours, theirs = first.short.split(), second.short.split()
    apart = [
        (one, other) for one, other in zip(ours, theirs, strict=False) if one != other and not terms(one) & terms(other)
    ]
    if len(ours) != len(theirs) or len(ours) == 1 or len(apart) != 1:
        return False
    return all(word[0].isupper() and terms(word) for word in apart[0])


def _agree(question: str, first: ShortAnswer, second: ShortAnswer, model: EntailmentModel) -> bool:
    """Weighs shared words, entailment between the short answers, and contradiction.

    The model is asked only for as long as it can still turn the result.
    """
    both_ways, lead = ((first, second), (second, first)), f"{question.rstrip('?')}? "
    score = _FOR_BEING_ALL * max(share_in(_news(question, one), terms(other.short)) for one, other in both_ways)
    mentions = sorted(
        share_in(terms(one.short) - _known(question), terms(" ".join(other.reply))) for one, other in both_ways
    )
    score += sum(weight * share for weight, share in zip(_FOR_MENTIONS, mentions, strict=True))
    if RULES.pleads_ignorance(first.reply[0]) or RULES.pleads_ignorance(second.reply[0]):
        score += _FOR_IGNORANCE
    if score + _FOR_CONTRADICTION < _ENOUGH <= score + _FOR_ENTAILMENT:
        inferences = model.infer([(lead + one.short, lead + other.short) for one, other in both_ways])
        score += _FOR_ENTAILMENT * max(inference.entailment for inference in inferences)
    if score + _FOR_CONTRADICTION < _ENOUGH <= score:
        inferences = model.infer([(lead + one.sentence, lead + other.short) for one, other in both_ways])
        score += _FOR_CONTRADICTION * min(inference.contradiction for inference in inferences)
    return score >= _ENOUGH


def _news(question: str, answer: ShortAnswer) -> frozenset[str]:
    """The words that a reply adds to the question, or those that it picks from the choices that the question gives."""
    return terms(answer.short) if RULES.offers_choice(question) else terms(answer.sentence) - terms(question)


def _known(question: str) -> frozenset[str]:
    """The words that a reply may repeat without answering."""
    return frozenset() if RULES.offers_choice(question) else terms(question)


def _opening(reply: Sequence[str]) -> list[str]:
    taken: list[str] = []
    for sentence in reply:
        if sum(len(earlier.split()) for earlier in taken) >= _OPENING:
            break
        taken.append(sentence)
    return taken


def _splits_a_word(text: str, start: int, end: int) -> bool:
    return any(0 < at < len(text) and text[at - 1 : at + 1].isalpha() for at in (start, end))
