"""What a defence is. It is given a variant's words and options, and never the original, the type or the key."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..language.language import Language
from ..models.interface import Model
from ..records import Variant
from ..spec import Spec
from ..variants.making import Models


class Exposed(NamedTuple):
    variant: Variant
    options: list[str]
    seed: int
    language: Language


class Defended(NamedTuple):
    """The wordings to ask in place of the given one, and the prompt and reply of any call that made them."""

    wordings: list[Variant]
    trace: list[tuple[str, str]]
    error: str | None = None


# By position. A batch may be empty, which gives the run a chance to stop.
DefendedBatches = Iterator[dict[int, Defended]]


@dataclass(frozen=True)
class Defence:
    """`apply` also gets the defended model, and those that make variants. `types` names the variants that it makes."""

    name: str
    about: str
    most_calls: int
    apply: Callable[[Sequence[Exposed], Spec, Model, Models], DefendedBatches]
    types: Callable[[Spec], Iterable[str]] = lambda spec: ()
