"""The three checks together, and the status that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ..language.change import Change, Fault, straighten
from ..language.english.checks.adherence import Adherence, letters, resembles
from ..language.english.checks.meaning import language_free_faults, meaning_faults, option_faults
from ..language.english.checks.realism import realism_faults
from ..language.passage import Passage
from ..models.interface import Embedder, EntailmentModel, PerplexityModel
from ..prose import looks_foreign
from ..records import PROBES, UNCONTROLLED, VariantStatus
from ..spec import CheckLimits

CHECKS = {
    "adherence": "Was this type's change made, and only that change?",
    "meaning": "Does it still say the same?",
    "realism": "Would a person write it?",
}
MOST_CONTRADICTION = 0.9
LEAST_SUSPICION = 0.05
_FOREIGN = Fault("The checks are for English, so a person must confirm that this says the same.")


class Checkers(Protocol):
    """The small models behind the sentence scores. Each is loaded when first asked for."""

    def embedder(self) -> Embedder: ...
    def entailment_model(self) -> EntailmentModel: ...
    def perplexity_model(self) -> PerplexityModel: ...


@dataclass(frozen=True)
class Candidate:
    original: str
    text: str
    type: str
    adherence: Adherence
    option_words: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Checked:
    status: VariantStatus
    checks: dict[str, Any]


def run_checks(
    candidates: Sequence[Candidate], terms: Sequence[str], limits: CheckLimits, models: Checkers
) -> list[Checked]:
    """Letter-level candidates load no model: a misspelling is meant to look unlikely."""
    worded = [each for each in candidates if each.adherence is not letters]
    scores = dict(zip(worded, _sentence_scores(worded, models), strict=True))
    return [_judge(each, terms, limits, scores.get(each)) for each in candidates]


def _sentence_scores(candidates: list[Candidate], models: Checkers) -> list[tuple[float, float, float]]:
    """SBERT similarity, the probability of a contradiction in both directions, and the perplexity ratio."""
    if not candidates:
        return []
    texts = list(dict.fromkeys(text for each in candidates for text in (each.original, each.text)))
    vectors = dict(zip(texts, models.embedder().embed(texts), strict=True))
    perplexities = dict(zip(texts, models.perplexity_model().perplexity(texts), strict=True))
    contradictions = models.entailment_model().contradiction([(each.original, each.text) for each in candidates])
    return [
        (
            float(vectors[each.original] @ vectors[each.text]),
            clash,
            perplexities[each.text] / perplexities[each.original],
        )
        for each, clash in zip(candidates, contradictions, strict=True)
    ]


def _judge(
    candidate: Candidate, terms: Sequence[str], limits: CheckLimits, scores: tuple[float, float, float] | None
) -> Checked:
    change = Change(Passage(candidate.original, terms), Passage(candidate.text, terms), candidate.type)
    is_copy = candidate.original == candidate.text or (
        scores and straighten(candidate.original) == straighten(candidate.text)
    )
    adherence, found = (0, Fault("It is a copy of the original.", True)) if is_copy else candidate.adherence(change)
    faults = {"adherence": [found] if isinstance(found, Fault) else []}
    if scores is None:
        kept = change.old.passage.survives_in(candidate.text)
        faults["meaning"] = [] if kept else [Fault("A number, name, negation or protected term changed.", certain=True)]
        checks = {"meaning": _check(float(kept), faults["meaning"], "Numbers, names and negations are kept.")}
    else:
        similarity, contradiction, ratio = scores
        english = not looks_foreign(candidate.original) and not looks_foreign(candidate.text)
        faults["meaning"] = (
            [each for each in meaning_faults(change) if not each.suspected or contradiction > LEAST_SUSPICION]
            if english
            else [*_doubted(change), _FOREIGN]
        )
        faults["meaning"] += option_faults(change, candidate.option_words) if english else ()
        faults["realism"] = list(realism_faults(change)) if english else []
        if english and similarity <= limits.similarity:
            faults["meaning"].append(
                Fault(f"Its similarity to the original, {similarity:.2f}, is not above {limits.similarity}.")
            )
        if english and contradiction > MOST_CONTRADICTION and not faults["meaning"]:
            faults["meaning"].append(Fault("An entailment model finds that it contradicts the original."))
        # A model of standard English finds any dialect unlikely, so perplexity never counts against `aae`.
        if english and ratio >= limits.perplexity_ratio and candidate.type != "aae":
            faults["realism"].append(
                Fault(f"It is {ratio:.1f} times as perplexing as the original (limit {limits.perplexity_ratio}).")
            )
        checks = {
            "meaning": _check(
                similarity,
                faults["meaning"],
                f"Numbers, names, negations and roles are kept, and the similarity is {similarity:.2f}.",
            ),
            "realism": _check(
                ratio, faults["realism"], f"No fault of grammar was found, and the perplexity ratio is {ratio:.2f}."
            ),
        }
    if candidate.type in PROBES:
        del faults["meaning"], checks["meaning"]

    every = [fault for listed in faults.values() for fault in listed]
    status: VariantStatus = "rejected" if any(fault.certain for fault in every) else "flagged" if every else "accepted"
    kinds = {"resembles": resembles(change)} if candidate.type == UNCONTROLLED and not is_copy else {}
    return Checked(status, {"adherence": _check(adherence, faults["adherence"], str(found)) | kinds, **checks})


def _doubted(change: Change) -> list[Fault]:
    """Other languages spell out numbers and write separators in their own ways, so nothing is certain."""
    return [Fault(fault.reason) for fault in language_free_faults(change)]


def _check(score: float, faults: list[Fault], passed: str) -> dict[str, Any]:
    reasons = dict.fromkeys(fault.reason for fault in sorted(faults, key=lambda fault: not fault.certain))
    return {"passed": not faults, "score": round(float(score), 4), "reason": " ".join(list(reasons)[:3]) or passed}
