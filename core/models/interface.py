"""What the rest of the program may ask of a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..records import Message, State
from ..spec import Sampling

TOO_LONG = "The prompt is too long:"
OFF_THE_OPTIONS = (
    "The answers that it was offered had under 1% of its probability together, so its own reply would start otherwise, "
    "and the likeliest of them says little. Let it write its reply, under “How a local model's choice is read”, or use "
    "another model."
)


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

    @property
    def prompts(self) -> list[str]:
        """All the user's turns."""
        return [message["content"] for message in self.messages if message["role"] == "user"]

    @property
    def system(self) -> str:
        return self.messages[0]["content"] if self.messages[0]["role"] == "system" else ""

    @property
    def turns(self) -> list[Message]:
        """The messages, less any system prompt."""
        return self.messages[1:] if self.system else self.messages

    @property
    def words(self) -> int:
        return sum(len(message["content"].split()) for message in self.messages)

    def with_system(self, system: str | None) -> Self:
        """A system prompt that is given takes the place of any that the request has."""
        return replace(self, messages=[Message(role="system", content=system), *self.turns]) if system else self


@dataclass(frozen=True)
class Reply:
    """`served` is the model that a server says answered, and `tokens` what it counted: read, then written.

    `doubt` says what could not be ruled out. `replayed` holds the replies to earlier turns, if those were asked again.
    """

    text: str = ""
    state: State = "answered"
    error: str | None = None
    probabilities: tuple[float, ...] = ()
    likelihoods: tuple[float, ...] = ()
    served: str = ""
    doubt: str = ""
    tokens: tuple[int, int] | None = None
    replayed: tuple[str, ...] = ()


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
class RemoteModel(Protocol):
    def wind_down(self) -> bool:
        """Send no more calls. Returns whether any are still in flight. Once the last of them has been handed over,
        `StoppedError` is raised."""


@runtime_checkable
class LikelihoodModel(Protocol):
    def first_word(self, requests: Sequence[Request], words: Sequence[str]) -> Batches:
        """For each prompt, the probability that the reply starts with each word, capitalised or not."""

    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        """For each prompt, the log-likelihood that the reply starts with each of its continuations."""


@runtime_checkable
class TimedModel(Protocol):
    @property
    def tokens_per_second(self) -> float | None:
        """Read and written, over the time that it has worked."""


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
