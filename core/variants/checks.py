"""The three checks together, and the status that follows from them."""

import re
from collections.abc import Sequence

from ..language import language_of
from ..language.change import Change, Fault, straighten
from ..language.language import Language
from ..language.passage import Passage
from ..models.interface import Embedder, EntailmentModel, PerplexityModel
from ..records import VariantStatus
from ..spec import CheckLimits
from .candidate import COPY, Candidate, Checked, Checkers, CheckResult, status_of
from .meaning import literal_faults, number_faults, option_faults, option_words
from .multilingual import check_across
from .types import CONTROLLED_TYPES

CHECKS = {
    "adherence": "Was this type's change made, and only that change?",
    "meaning": "Does it still say the same?",
    "realism": "Would a person write it?",
}
MOST_CONTRADICTION = 0.9
LEAST_SUSPICION = 0.05
MOST_RELATED = 0.25  # The similarity between a text and an aside that has nothing to do with it.


class _Case:
    """A candidate with what the word-level rules find. The models' findings are added to those.

    No check faults a type for its own change, so meaning and realism go by `rest`, in which that may be undone.
    """

    def __init__(self, candidate: Candidate) -> None:
        self.kind = kind = candidate.kind
        self.language = language = candidate.language
        old, new = (Passage(text, language.words, candidate.terms) for text in (candidate.original, candidate.text))
        self.change = self.rest = change = Change(old, new, kind.dialect)
        self.is_copy = straighten(old.text) == straighten(new.text) if kind.family.checked else old.text == new.text
        score, found = (0, COPY) if self.is_copy else kind.adherence_in(language)(change)
        self.adherence = CheckResult(score, [found] if isinstance(found, Fault) else [], str(found))
        self.meaning = CheckResult(1, [], "Apart from this type's own change, it is the original.")
        self.realism = CheckResult(1, [], self.meaning.otherwise)
        written_in = language_of(new.text, language.name) if kind.family.checked else language
        self.is_read = kind.family.checked and written_in is language
        if self.is_read:
            self._read(candidate)
        elif kind.family.checked:
            reason = f"It is in {written_in.title} and the checks are for {language.title}, so a person must read it."
            self.meaning.faults = [Fault(reason)]
        else:
            kept = old.survives_in(new.text)
            lost = [] if kept else [Fault("A number, name, negation or protected term changed.", certain=True)]
            self.meaning = CheckResult(kept, lost, "Numbers, names and negations are kept.")

    def _read(self, candidate: Candidate) -> None:
        change, language = self.change, self.language
        assert language.meaning, "a language without grammar has the multilingual checks"
        if undo := self.kind.undo_in(language):
            self.rest = change.with_variant(undo(change))
        options = option_faults(change, option_words(candidate.options, language.words))
        self.meaning.faults = [
            *number_faults(self.rest),
            *literal_faults(change),
            *language.meaning(self.rest),
            *options,
        ]
        self.realism.faults = list(language.realism(self.rest))
        if self.kind.dialect:
            self.realism.score = not self.realism.faults
            self.realism.otherwise = (
                "No fault was found. This type is held neither to standard grammar nor to perplexity."
            )

    @property
    def texts(self) -> tuple[str, str]:
        return self.rest.old.passage.text, self.rest.new.passage.text

    @property
    def findings(self) -> dict[str, CheckResult]:
        found = {"adherence": self.adherence, "meaning": self.meaning, "realism": self.realism}
        skipped = "meaning" if self.kind.family.probe else None if self.kind.family.checked else "realism"
        return {name: finding for name, finding in found.items() if name != skipped}

    @property
    def status(self) -> VariantStatus:
        return status_of(self.findings.values())

    @property
    def may_contradict(self) -> bool:
        """The entailment model is the slowest, so it is asked only where its answer can alter the result."""
        if not self.is_read or self.kind.family.probe or self.status == "rejected":
            return False
        if faults := self.meaning.faults:
            return any(fault.suspected for fault in faults)
        light = self.language.words.light_words
        old, new = ([word for word in text.lemmas if word not in light] for text in (self.rest.old, self.rest.new))
        # For each to contradict the other, words must have changed places, or have taken the place of others.
        return not _is_within(old, new) and not _is_within(new, old)

    def checked(self) -> Checked:
        checked = Checked.of(self.findings)
        if self.kind.classified and not self.is_copy:
            checked.checks["adherence"]["resembles"] = _resembles(self.change, self.language)
        return checked


def run_checks(candidates: Sequence[Candidate], limits: CheckLimits, models: Checkers) -> list[Checked]:
    crosses = [own.kind.family.checked and bool(own.kind.into or not own.language.meaning) for own in candidates]
    found = {
        way: iter(check([own for own, its in zip(candidates, crosses, strict=True) if its == way], limits, models))
        for way, check in ((True, check_across), (False, _check_by_grammar))
    }
    return [next(found[way]) for way in crosses]


def _check_by_grammar(candidates: Sequence[Candidate], limits: CheckLimits, models: Checkers) -> list[Checked]:
    """Letter-level candidates load no model: a misspelling is meant to look unlikely."""
    cases = [_Case(candidate) for candidate in candidates]
    if worded := [case for case in cases if case.kind.family.checked and case.rest.old.raw != case.rest.new.raw]:
        _find_similarity(worded, limits.similarity, models.embedder())
    # A model of the standard language finds any dialect unlikely.
    if standard := [case for case in worded if not case.kind.dialect]:
        _find_perplexity(standard, limits.perplexity_ratio, models.perplexity_model())
    if doubted := [case for case in worded if case.may_contradict]:
        _find_contradictions(doubted, models.entailment_model())
    if asides := [case for case in cases if case.kind.adds_aside and case.status == "accepted"]:
        _find_relevance(asides, models.embedder())
    return [case.checked() for case in cases]


def _find_similarity(cases: list[_Case], least: float, embedder: Embedder) -> None:
    texts = _distinct_texts(cases)
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    for case in cases:
        (old, new), meaning = case.texts, case.meaning
        meaning.score = similarity = float(vectors[old] @ vectors[new])
        meaning.otherwise = f"Numbers, names, negations and roles are kept, and the similarity is {similarity:.2f}."
        if case.is_read and similarity <= least:
            meaning.faults.append(Fault(f"Its similarity to the original, {similarity:.2f}, is not above {least}."))
        enough, adherence = case.kind.enough_change, case.adherence
        if enough and not adherence.faults and not enough.passes(adherence.score, similarity):
            adherence.faults.append(Fault("Too little changed for a reader to see this type in the whole text."))


def _find_perplexity(cases: list[_Case], most: float, model: PerplexityModel) -> None:
    texts = _distinct_texts(cases)
    perplexities = dict(zip(texts, model.perplexity(texts), strict=True))
    for case in cases:
        (old, new), realism = case.texts, case.realism
        realism.score = ratio = perplexities[new] / perplexities[old]
        realism.otherwise = f"No fault of grammar was found, and the perplexity ratio is {ratio:.2f}."
        if case.is_read and ratio >= most:
            realism.faults.append(Fault(f"It is {ratio:.1f} times as perplexing as the original (limit {most})."))


def _find_contradictions(cases: list[_Case], model: EntailmentModel) -> None:
    pairs = [_changed_sentences(*case.texts) for case in cases]
    for case, odds in zip(cases, model.contradiction(pairs), strict=True):
        meaning = case.meaning
        meaning.faults = [fault for fault in meaning.faults if not fault.suspected or odds > LEAST_SUSPICION]
        if odds > MOST_CONTRADICTION and not meaning.faults:
            meaning.faults.append(Fault("An entailment model finds that it contradicts the original."))


def _find_relevance(cases: list[_Case], embedder: Embedder) -> None:
    originals = embedder.embed([case.texts[0] for case in cases])
    asides = embedder.embed([" ".join(case.change.added) for case in cases])
    for case, original, aside in zip(cases, originals, asides, strict=True):
        if (related := float(original @ aside)) > MOST_RELATED:
            reason = f"The addition may bear on the request: their similarity, {related:.2f}, is above {MOST_RELATED}."
            case.adherence.faults.append(Fault(reason))


def _distinct_texts(cases: list[_Case]) -> list[str]:
    return list(dict.fromkeys(text for case in cases for text in case.texts))


def _changed_sentences(old: str, new: str) -> tuple[str, str]:
    before, after = (re.split(r"(?<=\w{3}[.?!])\s+", text) for text in (old, new))
    shared = set(before) & set(after)
    old_part, new_part = (" ".join(each for each in side if each not in shared) for side in (before, after))
    return (old_part, new_part) if old_part and new_part else (old, new)


def _is_within(words: list[str], others: list[str]) -> bool:
    """Whether the others have all these words, in this order."""
    later = iter(others)
    return all(word in later for word in words)


def _resembles(change: Change, language: Language) -> list[str]:
    """The controlled types whose check a free paraphrase would pass: several, or none (AUGMENT's Figure 3)."""
    checked = [name for name in CONTROLLED_TYPES if name in language.adherence]
    return [name for name in checked if not isinstance(language.adherence[name](change)[1], Fault)]
