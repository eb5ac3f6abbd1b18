"""Replies compared statement by statement, as decisions and advice must be."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from ...models.interface import Embedder, EntailmentModel
from ..quantities import Quantity
from .text import RULES, Comparison, against, amounts, quoted, sentences, share_in, terms, wording

_SAME_SUBJECT = 0.5  # The cosine between two sentences.
_SAME_FRAME = 0.5  # The share of a sentence's content words that another has too.
_NEARLY_EQUAL = 0.75  # The share of two sentences' words that match in order.
_LIKELY = 0.5
# Pairs of forces that say different things. "Can" goes with most others, and so clashes with little.
_CLASHES = [{"required", "open"}, {"required", "allowed"}, {"required", "advised"}, {"certain", "open"}]


def compare_statements(
    question: str, first: str, second: str, model: EntailmentModel, embedder: Embedder
) -> Comparison:
    """The answer changed if two sentences on one subject conflict, or if one reply lacks the other's main point."""
    ours, theirs = sentences(first), sentences(second)
    vectors = dict(zip([question, *ours, *theirs], embedder.embed([question, *ours, *theirs]), strict=True))

    def closeness(one: str, other: str) -> float:
        return float(vectors[one] @ vectors[other])

    only_ours, only_theirs = _unshared(ours, theirs), _unshared(theirs, ours)
    related = [
        (one, other) for one in only_ours for other in only_theirs if _are_related(one, other, closeness(one, other))
    ]
    related.sort(key=lambda pair: -closeness(*pair))
    if reason := _conflict(related, ours, theirs, model):
        return Comparison(False, reason)
    for own, others, unshared in ((ours, theirs, only_ours), (theirs, ours, only_theirs)):
        for added in unshared:
            nearest = max(others, key=lambda other: closeness(added, other))
            is_close = closeness(added, nearest) >= _SAME_SUBJECT
            is_main = added == max(own[:2], key=lambda sentence: closeness(question, sentence))
            if is_main and not is_close and not _follows(added, others, model):
                return Comparison(False, f"Only one says {quoted(added)}")
    return Comparison(True, "No statement in one conflicts with the other")


def edited_statement(first: str, second: str, model: EntailmentModel) -> str | None:
    """Why two replies conflict, going only by the sentences that are nearly equal in both."""
    ours, theirs = sentences(first), sentences(second)
    pairs = [(one, other) for one in _unshared(ours, theirs) for other in _unshared(theirs, ours)]
    edited = [pair for pair in pairs if SequenceMatcher(None, *map(wording, pair)).ratio() >= _NEARLY_EQUAL]
    return _conflict(edited, ours, theirs, model, replacements=False)


def _unshared(own: list[str], others: list[str]) -> list[str]:
    shared = set(map(wording, others))
    return [sentence for sentence in own if wording(sentence) not in shared]


def _are_related(one: str, other: str, cosine: float) -> bool:
    return cosine >= _SAME_SUBJECT or _share_a_frame(one, other)


def _share_a_frame(one: str, other: str) -> bool:
    fewer, more = sorted((terms(one), terms(other)), key=len)
    return share_in(fewer, more) >= _SAME_FRAME


def _conflict(
    pairs: list[tuple[str, str]], ours: list[str], theirs: list[str], model: EntailmentModel, replacements: bool = True
) -> str | None:
    """Each sentence is set only against its nearest, which comes first among the pairs."""
    seen: tuple[set[str], set[str]] = set(), set()
    for one, other in pairs:
        if one in seen[0] and other in seen[1]:
            continue
        seen[0].add(one)
        seen[1].add(other)
        if reason := next(_plain_conflicts(one, other, ours, theirs), None):
            return reason
        both_ways = model.infer([(one, other), (other, one)])
        if max(inference.entailment for inference in both_ways) >= _LIKELY:
            continue
        if min(inference.contradiction for inference in both_ways) >= _LIKELY:
            return _difference(one, other)
        if (
            replacements
            and _share_a_frame(one, other)
            and not _follows(one, theirs, model)
            and not _follows(other, ours, model)
        ):
            return _difference(one, other)
    return None


def _plain_conflicts(one: str, other: str, ours: list[str], theirs: list[str]) -> Iterator[str]:
    """Those that rules see more surely than a model: in an amount, a period or a modal verb."""
    for amount in _lacking(one, theirs):
        for rival in _lacking(other, ours):
            if _are_rivals(amount, rival):
                yield against(one[amount.start : amount.end], other[rival.start : rival.end])
    periods = _only(RULES.periods(one), RULES.periods(other)), _only(RULES.periods(other), RULES.periods(one))
    if all(periods):
        yield against(*(" and ".join(own.values()) for own in periods))
    for force, words in _only(RULES.forces(one), RULES.forces(other)).items():
        for rival_force, rival_words in _only(RULES.forces(other), RULES.forces(one)).items():
            if {force, rival_force} in _CLASHES and _share_a_frame(one, other):
                yield against(words, rival_words)


def _lacking(sentence: str, others: list[str]) -> list[Quantity]:
    theirs = [amount for other in others for amount in amounts(other)]
    return [amount for amount in amounts(sentence) if not any(amount.agrees(other) for other in theirs)]


def _are_rivals(one: Quantity, other: Quantity) -> bool:
    """A price is no rival to a date."""
    return type(one.value) is type(other.value) and bool(one.unit) == bool(other.unit)


def _only(own: Mapping[str, str], others: Mapping[str, str]) -> dict[str, str]:
    return {name: words for name, words in own.items() if name not in others}


def _follows(sentence: str, others: list[str], model: EntailmentModel) -> bool:
    """From the three sentences of the other reply that share the most words with it."""
    nearest = sorted(others, key=lambda other: -share_in(terms(sentence), terms(other)))[:3]
    premise = " ".join(other for other in others if other in nearest)
    return model.infer([(premise, sentence)])[0].entailment >= _LIKELY


def _difference(one: str, other: str) -> str:
    """The two sentences, without the words that both begin and end with, but for one on either side."""
    ours, theirs = one.split(), other.split()
    changes = [
        change for change in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes() if change[0] != "equal"
    ]
    start, (_, _, our_end, _, their_end) = max(changes[0][1] - 1, 0), changes[-1]
    return against(" ".join(ours[start : our_end + 1]), " ".join(theirs[start : their_end + 1]))
