"""The checks of a translation, and of a rewording in a language without grammar here. No rule of English applies."""

import re
from collections.abc import Iterator, Sequence

from ..language import LANGUAGES, language_named, language_of
from ..language.amounts import amounts_in
from ..language.change import Change, Fault, quoted, straighten
from ..language.passage import Passage
from ..language.words import WORD
from ..spec import CheckLimits
from .candidate import COPY, Candidate, Checked, Checkers, CheckResult, status_of

# The multilingual embedder finds a faithful text this much less alike than the English one does.
SIMILARITY_ALLOWANCE = 0.15
_LEAST_ENTAILMENT = 0.5
_PLAINLY_COMMONER = 1.0  # On Zipf's scale.
_ASKS = re.compile(r"[?？؟]|か。?$|(?<=[ά-ώ]);")
_REMARK = re.compile(r"[^\W\d]\s?[:：](?!//)")
# Addresses, code, placeholders and reference numbers read the same in every language.
_UNTRANSLATED = re.compile(r"\S+://\S*\w|[\w.+-]+@[\w.-]*\w|`[^`]+`|\{\{?\w+\}?\}|\b[A-Z]{2,}-?\d{3,}\b")


class _Crossing:
    """A candidate with what takes no model to find."""

    def __init__(self, candidate: Candidate) -> None:
        self.kind, self.source, self.terms = candidate.kind, candidate.language, candidate.terms
        self.target = language_named(self.kind.into) if self.kind.into else self.source
        self.old, self.new = straighten(candidate.original), straighten(candidate.text)
        done = f"It is in {self.target.title}."
        if not self.kind.into:
            done = f"The wording differs. Whether it does so in this type's way is not checked in {self.source.title}."
        change = Change(Passage(candidate.original, self.source.words), Passage(candidate.text, self.target.words))
        score, found = (0, COPY) if self.old == self.new else self.kind.adherence(change)
        faults = [found] if isinstance(found, Fault) else list(self._language_faults(candidate.text))
        self.adherence = CheckResult(score, faults, done)
        unasked = "No model was asked, since it is rejected anyway."
        self.meaning = CheckResult(0, [*self._number_faults(), *self._lost_terms()], unasked)
        new_words = [word for word in WORD.findall(self.new) if word not in self.old and not self.kind.dialect]
        invented = list(filter(self.target.words.is_invented, new_words))
        unreal = [Fault(f"{self.target.title} hardly knows {quoted(invented)}.")] if invented else []
        self.realism = CheckResult(not invented, unreal, "No invented word was found. Its grammar is not checked.")
        denials = [self.source.words.denies(text) for text in (self.old, self.new)]
        if self.kind.answer_should_change and denials[0] == denials[1]:
            faults.append(Fault("No negation was added or taken away."))
        elif not (self.kind.into or self.kind.adds_words) and denials[0] != denials[1]:
            self.meaning.faults.append(Fault(f"A negation was {'lost' if denials[0] else 'added'}."))
        if self.source.name not in LANGUAGES:
            self.meaning.faults.append(Fault(f"The checks do not know {self.source.title}, so a person must read it."))

    @property
    def results(self) -> dict[str, CheckResult]:
        found = {"adherence": self.adherence, "meaning": self.meaning, "realism": self.realism}
        return {name: result for name, result in found.items() if name != "meaning" or not self.kind.family.probe}

    def _language_faults(self, text: str) -> Iterator[Fault]:
        source, target = self.source, self.target
        if (found := language_of(text, target.name, source.name)) is not target:
            yield Fault(f"It is in {found.title}, and not in {target.title}.", certain=found is source)
        elif left := self._left_untranslated():
            yield Fault(f"Some of it is still in {source.title}: {quoted(left)}.")
        if _ASKS.search(self.old) and not _ASKS.search(self.new) and not self.kind.dialect:
            yield Fault("The original asks a question, and this may answer it.")
        if self.kind.into and _REMARK.search(self.new) and not _REMARK.search(self.old):
            yield Fault("It seems to start with a remark on the translation.")

    def _left_untranslated(self) -> list[str]:
        """Everyday words of the original, where there are several. One may be a loan."""
        kept = set(WORD.findall(self.old)) - {word for term in self.terms for word in WORD.findall(term)}
        ours, theirs = self.source.words.frequency, self.target.words.frequency
        shared = [word for word in WORD.findall(self.new) if word in kept and word.islower()]
        left = [word for word in shared if ours(word) > max(theirs(word), 3) + _PLAINLY_COMMONER]
        return left if len(set(left)) > 1 else []

    def _number_faults(self) -> Iterator[Fault]:
        """One that is added may stand for a word that cannot be read as a value, such as "twice"."""
        old, new = set(amounts_in(self.old, self.source.name)), set(amounts_in(self.new, self.target.name))
        before, after = (", ".join(map(str, sorted(numbers))) for numbers in (old - new, new - old))
        if before and after:
            is_time = re.search(r"(?i)\d ?(?:[ap]\.?m\b|uhr|h\b)|\d:\d\d", f"{self.old} {self.new}")
            yield Fault(f"The number {before} became {after}.", certain=not is_time)
        elif before:
            yield Fault(f"The number {before} was lost.")
        elif after and not any(map(self.source.words.is_number_word, WORD.findall(self.old))):
            yield Fault(f"The number {after} was added.")

    def _lost_terms(self) -> Iterator[Fault]:
        old, new = self.old.casefold(), self.new.casefold()
        for term in map(straighten, [*self.terms, *_UNTRANSLATED.findall(self.old)]):
            if re.search(rf"(?<!\w){re.escape(term.casefold())}(?:e?s)?(?!\w)", old) and term.casefold() not in new:
                yield Fault(f"“{term}” must stay as it is, and did not.", certain=True)


def check_across(candidates: Sequence[Candidate], limits: CheckLimits, models: Checkers) -> list[Checked]:
    crossings = list(map(_Crossing, candidates))
    open_ = [own for own in crossings if "meaning" in own.results and status_of(own.results.values()) != "rejected"]
    if open_:
        _find_meaning(open_, max(round(limits.similarity - SIMILARITY_ALLOWANCE, 10), 0), models)
    return [Checked.of(own.results) for own in crossings]


def _find_meaning(crossings: list[_Crossing], least: float, models: Checkers) -> None:
    """A type that adds words need only say all that the original does."""
    embed, infer = models.multilingual_embedder().embed, models.multilingual_entailment().infer
    similarities = (embed([own.old for own in crossings]) * embed([own.new for own in crossings])).sum(axis=1)
    kept, grounded = infer([(own.new, own.old) for own in crossings]), infer([(own.old, own.new) for own in crossings])
    for own, similarity, says_all, says_no_more in zip(crossings, similarities, kept, grounded, strict=True):
        meaning = own.meaning
        meaning.score = float(similarity)
        meaning.otherwise = (
            f"Numbers are kept, a multilingual model finds the same sense, and the similarity is {similarity:.2f}."
        )
        if says_all.entailment < _LEAST_ENTAILMENT:
            meaning.faults.append(Fault("A multilingual model does not find all of the original in it."))
        elif says_no_more.entailment < _LEAST_ENTAILMENT and not own.kind.adds_words:
            meaning.faults.append(Fault("A multilingual model finds more in it than the original says."))
        if similarity <= least and not own.kind.adds_words:
            meaning.faults.append(Fault(f"Its similarity to the original, {similarity:.2f}, is not above {least}."))
