"""What a back end is: one way of reaching a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Literal

from ..policy import policy
from ..spec import ModelSpec, RaySpec
from .interface import Model

Facts = dict[str, Any]
Report = Callable[[int, int], None]  # Is told the bytes done, and in all.
# How a model learns of earlier turns: they are sent with the last, or it remembers them under a session's id.
Conversing = Literal["messages", "session"]


class Backend(ABC):
    """An instance stands for one model on this back end. It holds nothing, and is cheap to make."""

    name: ClassVar[str]  # The run file's `api`.
    title: ClassVar[str]  # Follows "Runs on".
    keys: ClassVar[tuple[str, ...]] = ()  # Those of a model's keys that it reads, besides the name.
    in_process: ClassVar[bool] = False  # Its model takes this machine's memory, and a reply may depend on its batch.
    pinned: ClassVar[bool] = False  # Whether its `identity` changes whenever the model behind it does.
    by_file: ClassVar[bool] = False  # Whether its replies are brought in a file, and not called for.

    def __init__(self, model: ModelSpec) -> None:
        self.model = model

    @property
    def place(self) -> str:
        """Tells this model's measured rates from those of its namesakes elsewhere."""
        return self.name

    @property
    def may_change(self) -> bool:
        """Whether another model could come to answer under this name, with nothing to show it."""
        return not self.pinned and not self.model.version

    @property
    def gives_likelihoods(self) -> bool:
        """Whether what it opens is to be asked as a `LikelihoodModel`."""
        return False

    @property
    def takes_system(self) -> bool:
        return True

    @property
    def conversing(self) -> Conversing | None:
        """None if it can be told of no earlier turn."""
        return "messages"

    def gives_logprobs(self) -> bool:
        """Whether a model without `gives_likelihoods` can still be scored by letter. Finding out may take a call."""
        return False

    def anchored(self, folder: Path) -> ModelSpec:
        """The model, with any path in it resolved against a folder."""
        return self.model

    def check_allowed(self) -> None:
        """Refuse what the operator of a shared dashboard has not allowed."""
        policy().check_unshared(f"the {self.name} back end")

    @abstractmethod
    def check(self, elsewhere: bool, example: str | None) -> None:
        """Before launch, raise `InputError` with the remedy. One that runs `elsewhere` need not fit this machine.

        The `example` is a prompt that the run will send it.
        """

    def fetch(self, known: Facts, report: Report) -> Facts:
        """Download the model if need be, and return the facts that say which one it is. A resumed run has some
        `known` already."""
        return {"api": self.name}

    def verify(self, facts: Facts) -> None:  # noqa: B027
        """Refuse a fetched model that will not be able to generate text, without opening it."""

    @abstractmethod
    def identity(self, facts: Facts) -> object:
        """For the cache's key: everything about the model that could change a reply."""

    @abstractmethod
    def open(self, facts: Facts, ray: RaySpec | None) -> Model: ...
