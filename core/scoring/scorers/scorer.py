"""What a scorer is: one way to tell how alike two replies are, and whether the answer changed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import pandas as pd

from ...models.interface import Embedder, EntailmentModel, Model
from ..judge import Scores


class Pair(NamedTuple):
    """Two unequal, non-empty answers to a question."""

    question: str
    first: str
    second: str


class ScoringModels(Protocol):
    """Each is loaded when first asked for."""

    def judge(self) -> Model: ...
    def reply_embedder(self) -> Embedder: ...
    def entailment_model(self) -> EntailmentModel: ...


class Scorer(ABC):
    name: str
    about: str
    roles: tuple[str, ...] = ()  # The models that it needs: "judge", "embedder" or "entailment".
    precedence = 0  # Of a run's scorers, the one with the highest decides its flips.

    @abstractmethod
    def compare(self, pairs: Sequence[Pair], models: ScoringModels) -> Scores:
        """The pairs' similarities, of which 1 is the highest, by position and as they become ready."""

    @abstractmethod
    def tells_apart(self, first: str, second: str, similarity: float) -> bool:
        """Whether two answers that differ in their words are different answers."""

    def cost(self, replies: int, templates: int, samples: int) -> int:
        """The units in which its time is forecast. By default, about the number of pairs."""
        return replies * ((templates * samples - 1) // 2 + samples)

    def doubt(self, decider: str, similarities: pd.Series, flips: pd.Series) -> str | None:
        """A warning, if its own similarities speak against the flips that another scorer decided."""
        return None
