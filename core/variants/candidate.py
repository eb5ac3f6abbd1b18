"""What goes into the checks, and what comes out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from ..language import language_of
from ..language.change import Fault
from ..language.language import Language
from ..models.interface import Embedder, EntailmentModel, PerplexityModel
from ..records import VariantStatus
from .perturbation import Perturbation

COPY = Fault("It is a copy of the original.", certain=True)


class Checkers(Protocol):
    """The small models behind the sentence scores. Each is loaded when first asked for."""

    def embedder(self) -> Embedder: ...
    def entailment_model(self) -> EntailmentModel: ...
    def perplexity_model(self) -> PerplexityModel: ...
    def multilingual_embedder(self) -> Embedder: ...
    def multilingual_entailment(self) -> EntailmentModel: ...


@dataclass(frozen=True)
class Candidate:
    """`terms` must stay as they are. The original's language is detected, unless it is `known`."""

    original: str
    text: str
    kind: Perturbation
    options: Sequence[str] = ()
    terms: Sequence[str] = ()
    known: Language | None = None

    @cached_property
    def language(self) -> Language:
        return self.known or language_of(self.original)


@dataclass
class CheckResult:
    """`otherwise` is what to say if it has no fault."""

    score: float
    faults: list[Fault]
    otherwise: str

    def stored(self) -> dict[str, Any]:
        reasons = dict.fromkeys(fault.reason for fault in sorted(self.faults, key=lambda fault: not fault.certain))
        reason = " ".join(list(reasons)[:3]) or self.otherwise
        return {"passed": not self.faults, "score": round(float(self.score), 4), "reason": reason}


@dataclass(frozen=True)
class Checked:
    status: VariantStatus
    checks: dict[str, Any]

    @classmethod
    def of(cls, results: Mapping[str, CheckResult]) -> "Checked":
        return cls(status_of(results.values()), {name: result.stored() for name, result in results.items()})


def status_of(results: Iterable[CheckResult]) -> VariantStatus:
    faults = [fault for result in results for fault in result.faults]
    return "rejected" if any(fault.certain for fault in faults) else "flagged" if faults else "accepted"
