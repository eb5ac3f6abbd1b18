"""The three checks together, and the status that follows from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ..language import language_of
from ..language.change import Change, Fault, straighten
from ..language.language import Language
from ..language.passage import Passage
from ..models.interface import Embedder, EntailmentModel, PerplexityModel
from ..records import VariantStatus
from ..spec import CheckLimits
from .meaning import language_free_faults, option_faults, option_words
from .perturbation import Perturbation
from .types import CONTROLLED_TYPES

CHECKS = {
    "adherence": "Was this type's change made, and only that change?",
    "meaning": "Does it still say the same?",
    "realism": "Would a person write it?",
}
MOST_CONTRADICTION = 0.9
LEAST_SUSPICION = 0.05
_COPY = Fault("It is a copy of the original.", certain=True)


class Checkers(Protocol):
    """The small models behind the sentence scores. Each is loaded when first asked for."""

    def embedder(self) -> Embedder: ...
    def entailment_model(self) -> EntailmentModel: ...
    def perplexity_model(self) -> PerplexityModel: ...


@dataclass(frozen=True)
class Candidate:
    original: str
    text: str
    kind: Perturbation
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Checked:
    status: VariantStatus
    checks: dict[str, Any]


class _SentenceScores(NamedTuple):
    """SBERT similarity, the probability of a contradiction in both directions, and the perplexity ratio."""

    similarity: float
    contradiction: float
    perplexity_ratio: float


def run_checks(
    candidates: Sequence[Candidate], terms: Sequence[str], limits: CheckLimits, models: Checkers
) -> list[Checked]:
    """Letter-level candidates load no model: a misspelling is meant to look unlikely."""
    worded = [candidate for candidate in candidates if candidate.kind.family.checked]
    scores = iter(_sentence_scores(worded, models) if worded else ())
    return [
        _checked(candidate, terms, limits, next(scores) if candidate.kind.family.checked else None)
        for candidate in candidates
    ]


def _sentence_scores(candidates: list[Candidate], models: Checkers) -> Iterator[_SentenceScores]:
    pairs = [(candidate.original, candidate.text) for candidate in candidates]
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    vectors = dict(zip(texts, models.embedder().embed(texts), strict=True))
    perplexities = dict(zip(texts, models.perplexity_model().perplexity(texts), strict=True))
    for (old, new), contradiction in zip(pairs, models.entailment_model().contradiction(pairs), strict=True):
        yield _SentenceScores(float(vectors[old] @ vectors[new]), contradiction, perplexities[new] / perplexities[old])


def _checked(
    candidate: Candidate, terms: Sequence[str], limits: CheckLimits, scores: _SentenceScores | None
) -> Checked:
    kind, language = candidate.kind, language_of(candidate.original)
    old, new = (Passage(text, language.words, terms) for text in (candidate.original, candidate.text))
    change = Change(old, new, kind.dialect)
    is_copy = straighten(old.text) == straighten(new.text) if scores else old.text == new.text
    adherence, found = (0, _COPY) if is_copy else kind.adherence_in(language)(change)
    results = {"adherence": (adherence, [found] if isinstance(found, Fault) else [], str(found))}
    if scores is None:
        kept = old.survives_in(new.text)
        lost = [] if kept else [Fault("A number, name, negation or protected term changed.", certain=True)]
        results["meaning"] = (float(kept), lost, "Numbers, names and negations are kept.")
    else:
        if language.recognises(old.text) and language.recognises(new.text):
            meaning = _meaning_faults(change, language, candidate.options, scores, limits)
            realism = _realism_faults(change, language, scores, limits)
        else:
            meaning, realism = _foreign_faults(change, language), []
        similarity, _, ratio = scores
        same = f"Numbers, names, negations and roles are kept, and the similarity is {similarity:.2f}."
        fluent = f"No fault of grammar was found, and the perplexity ratio is {ratio:.2f}."
        results["meaning"] = (similarity, meaning, same)
        results["realism"] = (ratio, realism, fluent)
    if kind.family.probe:
        del results["meaning"]
    checks = {name: _check(*result) for name, result in results.items()}
    if kind.classified and not is_copy:
        checks["adherence"]["resembles"] = _resembles(change, language)
    faults = [fault for _, listed, _ in results.values() for fault in listed]
    if any(fault.certain for fault in faults):
        return Checked("rejected", checks)
    return Checked("flagged" if faults else "accepted", checks)


def _meaning_faults(
    change: Change, language: Language, options: Sequence[str], scores: _SentenceScores, limits: CheckLimits
) -> list[Fault]:
    faults = [*language_free_faults(change), *language.meaning(change)]
    faults = [fault for fault in faults if not fault.suspected or scores.contradiction > LEAST_SUSPICION]
    faults += option_faults(change, option_words(options, language.words))
    if scores.similarity <= limits.similarity:
        reason = f"Its similarity to the original, {scores.similarity:.2f}, is not above {limits.similarity}."
        faults.append(Fault(reason))
    if scores.contradiction > MOST_CONTRADICTION and not faults:
        faults.append(Fault("An entailment model finds that it contradicts the original."))
    return faults


def _realism_faults(change: Change, language: Language, scores: _SentenceScores, limits: CheckLimits) -> list[Fault]:
    """A model of the standard language finds any dialect unlikely, so perplexity never counts against one."""
    faults, ratio = list(language.realism(change)), scores.perplexity_ratio
    if ratio >= limits.perplexity_ratio and not change.dialect:
        reason = f"It is {ratio:.1f} times as perplexing as the original (limit {limits.perplexity_ratio})."
        faults.append(Fault(reason))
    return faults


def _foreign_faults(change: Change, language: Language) -> list[Fault]:
    """Other languages spell out numbers and write separators in their own ways, so nothing is certain."""
    doubts = [Fault(fault.reason) for fault in language_free_faults(change)]
    return [*doubts, Fault(f"The checks are for {language.title}, so a person must confirm that this says the same.")]


def _resembles(change: Change, language: Language) -> list[str]:
    """The controlled types whose check a free paraphrase would pass: several, or none (AUGMENT's Figure 3)."""
    checked = [name for name in CONTROLLED_TYPES if name in language.adherence]
    return [name for name in checked if not isinstance(language.adherence[name](change)[1], Fault)]


def _check(score: float, faults: list[Fault], passed: str) -> dict[str, Any]:
    reasons = dict.fromkeys(fault.reason for fault in sorted(faults, key=lambda fault: not fault.certain))
    return {"passed": not faults, "score": round(float(score), 4), "reason": " ".join(list(reasons)[:3]) or passed}
