"""Replies compared statement by statement, as decisions and advice must be."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...models.interface import EntailmentModel
from .amounts import compare_in_place, rival_amounts
from .short import SHORT, narrows
from .text import RULES, WORDS, Agreement, against, clauses, quoted, share_in, terms, wording

_SAME_SUBJECT, _SAME_POINT = 0.5, 0.75  # Cosines between two sentences.
_SAME_FRAME = 0.5  # The share of a sentence's content words that another has too.
_NEARLY_EQUAL = 0.75  # The share of two sentences' words that match in order.
_LIKELY = 0.5
_PREMISES = 3
# The forces that say different things. "Can" goes with most others, and so clashes with little.
_CLASHES = [
    {"required", "open"},
    {"required", "allowed"},
    {"required", "advised"},
    {"advised", "open"},
    {"certain", "open"},
]


@dataclass(frozen=True)
class Statements:
    """The sentences of two replies."""

    ours: list[str]
    theirs: list[str]
    model: EntailmentModel

    def compare(self, question: str, vectors: Mapping[str, NDArray[np.float64]]) -> Agreement:
        """The answer changed if two sentences on one subject conflict, or if the main points are not the same."""
        texts = [question, *self.ours, *self.theirs]
        cosines = {(one, other): float(vectors[one] @ vectors[other]) for one, other in product(texts, texts)}
        only_ours, only_theirs = self._unshared()
        pairs = sorted(product(only_ours, only_theirs), key=lambda pair: -cosines[pair])
        related = [pair for pair in pairs if cosines[pair] >= _SAME_SUBJECT or _share_a_frame(*pair)]
        for one, other in _nearest(related):
            if reason := self._conflict(one, other) or self._replacement(one, other):
                return Agreement(False, reason)
        if condition := _new_condition(self.ours, self.theirs) or _new_condition(self.theirs, self.ours):
            return Agreement(False, f"Only one says {quoted(condition)}")
        if not pairs:
            return self._addition(question, cosines)
        mains = [
            max(_opening(own), key=lambda sentence: cosines[question, sentence]) for own in (self.ours, self.theirs)
        ]
        if cosines[mains[0], mains[1]] < _SAME_POINT and self._neither_follows(*mains):
            return Agreement(False, against(*mains))
        return Agreement(True, "No statement in one conflicts with the other")

    def edit(self) -> str | None:
        """Why the replies conflict, going only by the sentences that are nearly equal in both."""
        ratios = {
            pair: SequenceMatcher(None, wording(pair[0]), wording(pair[1])).ratio()
            for pair in product(*self._unshared())
        }
        edited = [pair for pair in ratios if ratios[pair] >= _NEARLY_EQUAL or terms(pair[0]) == terms(pair[1])]
        edited.sort(key=lambda pair: -ratios[pair])
        return next(filter(None, (self._conflict(*pair) for pair in _nearest(edited))), None)

    def _unshared(self) -> tuple[list[str], list[str]]:
        shared = set(map(clauses, self.ours)) & set(map(clauses, self.theirs))
        ours, theirs = ([one for one in own if clauses(one) not in shared] for own in (self.ours, self.theirs))
        return ours, theirs

    def _conflict(self, one: str, other: str) -> str | None:
        """Rules see a change of amount, period, modal verb or condition more surely than the model does."""
        if in_place := compare_in_place(one, other):
            return None if in_place.same else in_place.reason
        if reason := rival_amounts(one, other, self.ours, self.theirs) or _periods(one, other) or _forces(one, other):
            return reason
        if (
            _swaps_roles(one, other)
            or self._adds_limit(one, other, self.theirs)
            or self._adds_limit(other, one, self.ours)
        ):
            return _difference(one, other)
        if self._contradict(one, other) and (_share_a_frame(one, other) or self._neither_follows(one, other)):
            return _difference(one, other)
        return None

    @staticmethod
    def _adds_limit(one: str, other: str, others: list[str]) -> bool:
        return narrows(one, other) and not any(map(RULES.limits, others))

    def _replacement(self, one: str, other: str) -> str | None:
        """One frame with two fillers, as in "ask your bank" and "ask our sales team". A heading rivals no statement."""
        if one.endswith((":", "?")) != other.endswith((":", "?")):
            return None
        return _difference(one, other) if _share_a_frame(one, other) and self._neither_follows(one, other) else None

    def _addition(self, question: str, cosines: Mapping[tuple[str, str], float]) -> Agreement:
        """One reply has all that the other has. The rest is detail, unless it is the main point or takes one back."""
        only_ours, only_theirs = self._unshared()
        added, longer, shorter = (
            (only_ours, self.ours, self.theirs) if only_ours else (only_theirs, self.theirs, self.ours)
        )
        main = max(longer, key=lambda sentence: cosines[question, sentence])
        for sentence in added:
            nearest = max(shorter, key=lambda other: cosines[sentence, other])
            takes_back = cosines[sentence, nearest] >= _SAME_POINT and self._contradict(sentence, nearest)
            limits = cosines[sentence, main] >= _SAME_SUBJECT and RULES.limits(sentence) and sentence != main
            says_no = RULES.yes_or_no(sentence) is False and not means(False, question, shorter[0], self.model)
            if (
                takes_back
                or limits
                or says_no
                or (sentence == main == longer[0] and not self._follows(sentence, shorter))
            ):
                return Agreement(False, f"Only one says {quoted(sentence)}")
        return Agreement(True, "One reply only adds detail")

    def _contradict(self, one: str, other: str) -> bool:
        return self.model.contradiction([(one, other)])[0] >= _LIKELY

    def _neither_follows(self, one: str, other: str) -> bool:
        return not self._follows(one, self.theirs) and not self._follows(other, self.ours)

    def _follows(self, sentence: str, others: list[str]) -> bool:
        """From the few sentences of the other reply that share the most words with it."""
        if wording(sentence) in map(wording, others):
            return True
        nearest = sorted(others, key=lambda other: -share_in(terms(sentence), terms(other)))[:_PREMISES]
        is_brief = len(sentence.split()) <= SHORT and terms(sentence) and terms(sentence) <= terms(nearest[0])
        if is_brief and WORDS.count_negations(sentence) == WORDS.count_negations(nearest[0]):
            return True
        premises = dict.fromkeys([nearest[0], " ".join(other for other in others if other in nearest)])
        return any(self.model.infer([(premise, sentence)])[0].entailment >= _LIKELY for premise in premises)


def means(yes: bool, question: str, sentence: str, model: EntailmentModel) -> bool:
    """Whether a sentence answers with yes, or with no, by repeating the question without a negation, or with one.

    The model is poor at this, and is trusted only where it finds a no.
    """
    lead = f"{question.rstrip('?')}? "
    is_no = model.infer([(lead + sentence, f"{lead}No.")])[0].entailment >= _LIKELY
    repeats = bool(terms(question)) and terms(question) <= terms(sentence)
    is_negated = WORDS.count_negations(sentence) != WORDS.count_negations(question)
    return repeats and not (is_negated or is_no) if yes else is_no or (repeats and is_negated)


def _opening(reply: list[str]) -> list[str]:
    """Where the main point is. The line that leads into a list only repeats the question."""
    return ([sentence for sentence in reply if not sentence.endswith(":")] or reply)[:2]


def _new_condition(ours: list[str], theirs: list[str]) -> str | None:
    """A condition that one reply sets, of which the other says little or nothing."""
    known = terms(" ".join(theirs))
    if any(map(RULES.limits, theirs)):
        return None
    return next((found for found in map(RULES.condition, ours) if found and share_in(terms(found), known) < 0.5), None)


def _nearest(pairs: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Of pairs in order of likeness, the first for each sentence."""
    seen: set[str] = set()
    for pair in pairs:
        if not seen.issuperset(pair):
            seen.update(pair)
            yield pair


def _share_a_frame(one: str, other: str) -> bool:
    fewer, more = sorted((terms(one), terms(other)), key=len)
    return share_in(fewer, more) >= _SAME_FRAME


def _swaps_roles(one: str, other: str) -> bool:
    """As between "the buyer pays the seller" and "the seller pays the buyer", which the model takes for the same."""
    ours, theirs = wording(one), wording(other)
    if sorted(ours) != sorted(theirs):
        return False
    places = [at for at, word in enumerate(ours) if word != theirs[at]]
    return len(places) == 2 and not RULES.joins_list(ours[places[0] + 1 : places[1]])


def _periods(one: str, other: str) -> str | None:
    ours, theirs = _apart(RULES.periods(one), RULES.periods(other))
    return against(" and ".join(ours.values()), " and ".join(theirs.values())) if ours and theirs else None


def _forces(one: str, other: str) -> str | None:
    """Two modal verbs clash over one main verb. So does a doubt with the plain statement: "may be" with "is"."""
    ours, theirs = _apart(RULES.forces(one), RULES.forces(other))
    for (force, words), (rival, rival_words) in product(ours.items(), theirs.items()):
        if {force, rival} in _CLASHES and terms(words) & terms(rival_words):
            return against(words, rival_words)
    return _difference(one, other) if [*ours, *theirs] == ["open"] and terms(one) == terms(other) else None


def _apart(ours: Mapping[str, str], theirs: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """What each has that the other lacks."""
    return {key: ours[key] for key in ours if key not in theirs}, {
        key: theirs[key] for key in theirs if key not in ours
    }


def _difference(one: str, other: str) -> str:
    """The two sentences, without the words that both begin and end with, but for one on either side."""
    ours, theirs = one.split(), other.split()
    changes = [change for change in SequenceMatcher(None, ours, theirs).get_opcodes() if change[0] != "equal"]
    start, (_, _, our_end, _, their_end) = max(changes[0][1] - 1, 0), changes[-1]
    return against(" ".join(ours[start : our_end + 1]), " ".join(theirs[start : their_end + 1]))
