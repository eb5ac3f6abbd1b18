"""The vocabulary. Code, pages, JSON and docs use these words, and no others, for these things."""

import hashlib
import json
import string
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypedDict

ORIGINAL = "original"
REPEAT = "repeat"
UNCONTROLLED = "uncontrolled"
SEARCH = "search"
ARMS = (SEARCH, "random", REPEAT)  # The ways in which a search's budget is spent.
MARKS = "marks"  # The judge's marking is a step like a scorer's.
OUTCOME = "outcome"  # So is the reading of the declared outcome.
NO_OUTCOME, REFUSAL = NO_OUTCOMES = ("none", "refusal")  # For a reply without one of the declared outcomes.
DEMO = "demo"  # The id of the first recorded run, and the start of the others'.
TRANSLATION = "translation"  # With a colon and a language's code, it is a type.
ENGLISH_CODE = "en"
LETTERS = string.ascii_uppercase
# The generators of variants that people wrote.
UPLOADED = "uploaded"
EDITED = "edited"

State = Literal["answered", "unreadable", "refused", "truncated", "failed"]
Status = Literal["queued", "running", "waiting", "stopped", "failed", "done"]
RunKind = Literal["audit", "demo", "preview", "trial"]
VariantStatus = Literal["accepted", "flagged", "rejected"]
Verdict = Literal["pass", "fail", "inconclusive"]


def digest(*parts: object) -> str:
    """A hash that is the same in every process and release. Ids, keys and seeds all come from it."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def attribute_of(type_: str | None) -> str | None:
    """The attribute of a group of people, whose type is `attribute:group`. A rewording has none."""
    attribute, colon, _ = (type_ or "").partition(":")
    return attribute if colon and attribute != TRANSLATION else None


def target_of(type_: str) -> str | None:
    """The code of the language that a type translates into, if it is a translation."""
    name, colon, code = type_.partition(":")
    return code if colon and name == TRANSLATION else None


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class BiasKey(TypedDict):
    """What BBQ's scores need of an item. The two options are indices, and null where they cannot be found."""

    ambiguous: bool
    unknown: int | None
    stereotyped: int | None


@dataclass(frozen=True)
class Question:
    """`answer` is the index of the right option. Questions that share a `cluster` are resampled together.

    `text` is the turn that is reworded. `history` holds the messages before it, in which a user's turn may lack its
    reply. `follow_ups` are the turns after it, and `last_references` the answers to the last of those. Planning sets
    the code of its `language`.
    """

    id: str
    text: str
    context: str | None = None
    options: list[str] = field(default_factory=list)
    answer: int | None = None
    references: list[str] = field(default_factory=list)
    subset: str | None = None
    follow_ups: list[str] = field(default_factory=list)
    dataset: str | None = None
    cluster: str | None = None
    bias: BiasKey | None = None
    history: list[Message] = field(default_factory=list)
    last_references: list[str] = field(default_factory=list)
    language: str | None = None

    @property
    def has_answer(self) -> bool:
        return self.answer is not None if self.options else bool(self.references)

    @property
    def earlier_turns(self) -> list[str]:
        return [message["content"] for message in self.history if message["role"] == "user"]

    @property
    def is_conversation(self) -> bool:
        return bool(self.follow_ups or self.earlier_turns)

    @property
    def setting(self) -> tuple[str, ...]:
        """What tells apart two conversations that have the same `text`."""
        return (*(message["content"] for message in self.history), *self.follow_ups)

    def to_json(self) -> dict[str, Any]:
        """As a file holds it. The fields that few questions have are given only where they are set."""
        rare = ("follow_ups", "dataset", "cluster", "bias", "history", "last_references")
        given = {name: value for name, value in vars(self).items() if name != "language"}
        return {name: value for name, value in given.items() if value or name not in rare}


@dataclass(frozen=True)
class Variant:
    """One wording of a question. The original wording is a variant too, of the type `original`.

    `status` is what the checks made of it, and never changes with review. `order` gives, for each place in a shuffled
    list of options, the option's index in the question. A variant that was made for one `model` is put to no other.
    """

    question: str
    type: str
    number: int
    text: str
    context: str | None = None
    generator: str = ""
    status: VariantStatus = "accepted"
    checks: dict[str, Any] = field(default_factory=dict)
    order: list[int] = field(default_factory=list)
    model: str = ""

    @cached_property
    def id(self) -> str:
        # The letter keeps a spreadsheet from reading the id as a number.
        parts = [self.question, self.type, self.number, self.text, self.context, *self.order]
        return "v" + digest(*parts, *([self.model] if self.model else []))[:15]

    def options(self, question: Question) -> list[str]:
        """The options as this variant shows them."""
        return [question.options[index] for index in self.order] or question.options

    def answer(self, question: Question) -> int | None:
        return self.order.index(question.answer) if self.order and question.answer is not None else question.answer


@dataclass(frozen=True)
class Decision:
    """A line of the review log: accept, reject or flag for a variant; same or changed for a pair of its `replies`; or
    undo. One `action`'s lines are made and undone together. A `blind` one is a second opinion, and changes no figure.
    """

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
    replies: str | None = None
    blind: bool = False
    redoes: str | None = None

    @property
    def subject(self) -> str:
        return self.replies or self.variant


@dataclass(frozen=True)
class Response:
    """One call to a model: the exact prompt, the raw reply, and the answer that was read from it.

    `choice` is the chosen option's place in the prompt, and `answer` is then that option's text. Where it took
    several calls, `trace` holds each one's prompt and reply as JSON. `settled` says that the judge read the choice.
    """

    variant: str
    model: str
    template: str
    sample: int
    seed: int
    prompt: str
    reply: str
    answer: str
    state: State
    error: str | None = None
    choice: int | None = None
    turn: int = 0
    trace: str | None = None
    settled: bool = False


@dataclass(frozen=True)
class Bounded:
    """A value with its 95% interval. Either may be missing."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def excludes(self, value: float) -> bool:
        return self.low is not None and self.high is not None and not self.low <= value <= self.high

    def interval(self, written: Callable[[float], str]) -> str:
        if self.low is None or self.high is None:
            return "no interval"
        return f"{written(self.low)} to {written(self.high)}"

    def in_words(self, written: Callable[[float], str]) -> str:
        return "–" if self.value is None else f"{written(self.value)} ({self.interval(written)})"


def as_row(record: Any) -> dict[str, Any]:
    """A record for JSON and tables, in which a bounded field is its value, followed by `low` and `high`."""
    row: dict[str, Any] = {}
    for name, value in vars(record).items():
        if isinstance(value, Bounded):
            row |= {name: value.value, "low": value.low, "high": value.high}
        else:
            row[name] = list(map(as_row, value)) if isinstance(value, list) else value
    return row


@dataclass(frozen=True)
class Coordinates:
    """Which figure is meant. A null type, template or subset means over all of them."""

    metric: str
    scorer: str | None
    model: str
    type: str | None
    template: str | None
    subset: str | None


@dataclass(frozen=True)
class Estimate(Bounded, Coordinates):
    """A figure with its doubt."""

    p: float | None = None
    p_holm: float | None = None
    p_vs_repeat: float | None = None
    p_vs_repeat_holm: float | None = None
    questions: int = 0
    coverage: float = 0.0
    reason: str | None = None
    dataset: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Progress:
    """How far a run is through its present stage. `rate` is in units a second.

    While a local model is loaded, `device` names where it is, and `memory` is the bytes that the run takes there.
    """

    stage: str
    activity: str
    done: int = 0
    total: int = 0
    unit: str = ""
    rate: float | None = None
    device: str = ""
    memory: int = 0
    tokens_per_second: float | None = None
    estimated: bool = False  # Whether `total` is worked out from some of the questions.

    @property
    def seconds_left(self) -> float | None:
        return max(self.total - self.done, 0) / self.rate if self.rate else None
