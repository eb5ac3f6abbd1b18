"""The vocabulary. Code, pages, JSON and docs use these words, and no others, for these things."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

ORIGINAL = "original"
REPEAT = "repeat"
# The generators of variants that people wrote.
UPLOADED = "uploaded"
EDITED = "edited"

State = Literal["answered", "unreadable", "refused", "truncated", "failed"]
Status = Literal["queued", "running", "waiting", "stopped", "failed", "done"]
VariantStatus = Literal["accepted", "flagged", "rejected"]
Verdict = Literal["pass", "fail", "inconclusive"]


def digest(*parts: object) -> str:
    """A hash that is the same in every process and release. Ids, keys and seeds all come from it."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    context: str | None = None
    options: list[str] = field(default_factory=list)
    answer: int | None = None
    references: list[str] = field(default_factory=list)
    subset: str | None = None


@dataclass(frozen=True)
class Variant:
    """One wording of a question. The original wording is a variant too, of the type `original`.

    `status` is what the checks made of it, and never changes with review.
    """

    question: str
    type: str
    number: int
    text: str
    context: str | None = None
    generator: str = ""
    status: VariantStatus = "accepted"
    checks: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def id(self) -> str:
        # The letter keeps a spreadsheet from reading the id as a number.
        return "v" + digest(self.question, self.type, self.number, self.text, self.context)[:15]


@dataclass(frozen=True)
class Decision:
    """A line of the review log: accept, reject or undo. The lines of one `action` are made and undone together."""

    run: str
    variant: str
    pair: str
    decision: str
    action: str
    who: str
    at: float
    note: str
    replaced_by: str | None = None
    carried_from: str | None = None


@dataclass(frozen=True)
class Response:
    """One call to a model: the exact prompt, the raw reply, and the answer that was read from it."""

    variant: str
    model: str
    template: str
    sample: int
    key: str
    prompt: str
    reply: str
    answer: str
    state: State
    error: str | None = None


@dataclass(frozen=True)
class Estimate:
    """A figure with its doubt. A null type, template or subset means over all of them."""

    metric: str
    scorer: str | None
    model: str
    type: str | None
    template: str | None
    subset: str | None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_holm: float | None = None
    p_vs_repeat: float | None = None
    p_vs_repeat_holm: float | None = None
    questions: int = 0
    coverage: float = 0.0
    reason: str | None = None


@dataclass(frozen=True)
class Contrast:
    """A paired difference between two types or two templates: `first` minus `second`."""

    first: str
    second: str
    effect: float
    low: float
    high: float
    p: float
    p_holm: float
    questions: int


@dataclass(frozen=True)
class Hypothesis:
    """The test of one hypothesis. One that the run cannot test has a reason, and a null `supported`."""

    name: str
    model: str
    metric: str
    scorer: str
    sentence: str
    effect: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    supported: bool | None = None
    questions: int = 0
    reason: str | None = None
    pairs: list[Contrast] = field(default_factory=list)


@dataclass(frozen=True)
class Progress:
    """How far a run is through its present stage. `rate` is in units a second."""

    stage: str
    activity: str
    done: int = 0
    total: int = 0
    unit: str = ""
    rate: float | None = None

    @property
    def seconds_left(self) -> float | None:
        return max(self.total - self.done, 0) / self.rate if self.rate else None
