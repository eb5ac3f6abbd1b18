"""What every generator looks like."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random

from ..models.interface import MaskedModel
from .protected import Passage

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Tools:
    """What a generator may use besides its text. The masked model is loaded by the first call for it."""

    typo_rate: float
    masked_model: Callable[[], MaskedModel]


# Yields candidates, the best first. It may go on for ever, and may repeat itself: the caller takes what it needs.
Generator = Callable[[Passage, Random, Tools], Iterator[str]]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Replace each (start, end) by its new text. The stretches must not overlap."""
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
