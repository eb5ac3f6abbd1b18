"""What a dialect is: how one kind of API is asked, and how its reply is read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...spec import ModelSpec, Sampling
from ..interface import Reply, Request
from .connection import HttpResponse
from .faults import HttpFault

# Asks another address of the same server, with a body or without, and gives None if that does not answer.
Aside = Callable[[str, Any], HttpResponse | None]


class Ask(NamedTuple):
    """With `letters`, their likelihoods are wanted in place of a reply."""

    request: Request
    sampling: Sampling
    letters: Sequence[str] = ()


class Dialect(ABC):
    url: str

    def __init__(self, model: ModelSpec) -> None:
        self.model = model

    @abstractmethod
    def body(self, ask: Ask, values: Mapping[str, Any]) -> Any:
        """`values` hold the key and the session."""

    @abstractmethod
    def read(self, response: HttpResponse, ask: Ask, aside: Aside) -> Reply | HttpFault: ...

    def adapt(self, fault: HttpFault, body: Any, ask: Ask) -> bool:
        """Whether it has learnt from the fault, so that the call is worth making again. May raise `InputError`."""
        return False


def tokens_in(document: Any) -> tuple[int, int] | None:
    """Those read and written, under OpenAI's names or Anthropic's."""
    for read, written in (("prompt_tokens", "completion_tokens"), ("input_tokens", "output_tokens")):
        with suppress(LookupError, TypeError, ValueError, OverflowError):
            counts = int(document["usage"][read]), int(document["usage"].get(written) or 0)
            if all(0 <= count < 2**31 for count in counts):
                return counts
    return None
