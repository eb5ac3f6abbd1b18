"""What a scorer is: one way to tell how alike two replies are, and whether the answer changed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import pandas as pd

from ...models.interface import AnswerExtractor, Embedder, EntailmentModel, Model
from ...records import ENGLISH_CODE
from ...spec import Spec
from ..judge import Scores


class Pair(NamedTuple):
    """Two unequal, non-empty answers to a question, with the codes of the `languages` in which it was asked."""

    question: str
    first: str
    second: str
    first_refused: bool = False
    second_refused: bool = False
    languages: tuple[str, ...] = (ENGLISH_CODE,)


class ScoringModels(Protocol):
    """Each is loaded when first asked for."""

    @property
    def spec(self) -> Spec: ...

    def judge(self) -> Model: ...
    def reply_embedder(self) -> Embedder: ...
    def entailment_model(self) -> EntailmentModel: ...
    def answer_extractor(self) -> AnswerExtractor: ...
    def aligner(self) -> Embedder: ...
    def multilingual_embedder(self) -> Embedder: ...
    def multilingual_entailment(self) -> EntailmentModel: ...


class Scorer(ABC):
    name: str
    about: str
    roles: tuple[str, ...] = ()  # The models that it needs: "judge", "embedder", or helpers of assets/presets.toml.
    multilingual_roles: tuple[str, ...] = ()  # Those that it also needs for other languages than English.
    suits_pdr = True  # Whether it is offered for PDR and drift, as well as for flips.

    @abstractmethod
    def compare(self, pairs: Sequence[Pair], models: ScoringModels) -> Scores:
        """The pairs' similarities, of which 1 is the highest, by position and as they become ready."""

    @abstractmethod
    def tells_apart(self, first: str, second: str, similarity: float) -> bool:
        """Whether two answers that differ in their words are different answers."""

    def rule(self, spec: Spec) -> str:
        """When an answer counts as changed, to follow those words."""
        return f"the {self.name} scorer tells the two replies apart"

    def cost(self, replies: int, templates: int, samples: int) -> int:
        """The units in which its time is forecast. By default, about the number of pairs."""
        return replies * ((templates * samples - 1) // 2 + samples)

    def finds_unrelated(self, similarities: pd.Series) -> pd.Series:
        """Which pairs are so unlike that it would doubt another scorer that found no flip in them."""
        return pd.Series(False, similarities.index)

    def doubt(self, decider: str, unrelated: int, unchanged: int) -> str | None:
        """A warning, given how many pairs it finds unrelated, and how many of those the decider calls unchanged."""
        return None
