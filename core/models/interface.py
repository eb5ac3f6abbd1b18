"""What the rest of the program may ask of a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, Self, TypedDict, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..records import State
from ..spec import Sampling

TOO_LONG = "The prompt is too long:"


class Message(TypedDict):
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    seed: int = 0

    @classmethod
    def of(cls, prompt: str, seed: int = 0, history: Sequence[str] = ()) -> Self:
        """`history` holds the earlier turns of a conversation: a prompt, its reply, the next prompt, and so on."""
        texts = enumerate((*history, prompt))
        return cls([Message(role="assistant" if at % 2 else "user", content=text) for at, text in texts], seed)

    @property
    def prompt(self) -> str:
        return self.messages[-1]["content"]


@dataclass(frozen=True)
class Reply:
    text: str = ""
    state: State = "answered"
    error: str | None = None
    probabilities: tuple[float, ...] = ()
    likelihoods: tuple[float, ...] = ()


# Replies as they become ready, keyed by their request's position, so that the caller can store them as it goes.
# Every position comes once. A batch may be empty, which gives the caller a chance to stop while it waits.
Batches = Iterator[dict[int, Reply]]


class Model(Protocol):
    @property
    def generates_lists(self) -> bool:
        """Whether it can be asked for several things in one reply."""

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        """Answer each request. A call that fails gives a failed reply; a fault that dooms them all raises."""


@runtime_checkable
class LikelihoodModel(Protocol):
    def first_word(self, prompts: Sequence[str], words: Sequence[str]) -> Batches:
        """For each prompt, the probability that the reply starts with each word, capitalised or not."""

    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        """For each prompt, the log-likelihood that the reply starts with each of its continuations."""


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """One unit vector for each text."""


class MaskedModel(Protocol):
    def fit(self, gaps: Sequence[tuple[str, str, str]]) -> list[float]:
        """For each (before, word, after), the log-probability of the word between the two texts."""


class PerplexityModel(Protocol):
    def perplexity(self, texts: Sequence[str]) -> list[float]: ...


class Inference(NamedTuple):
    """The probabilities that a premise entails a hypothesis, and that it contradicts it."""

    entailment: float
    contradiction: float


class EntailmentModel(Protocol):
    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """For each premise and hypothesis."""

    def contradiction(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each pair, the probability that each text contradicts the other: the lower of the two."""


class AnswerExtractor(Protocol):
    def extract(self, question: str, text: str) -> list[tuple[int, int]]:
        """The starts and ends of the passages that may answer the question, the likeliest first."""
