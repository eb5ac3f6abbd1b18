"""What every generator by rules looks like."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from ..models.interface import MaskedModel
from .passage import Passage

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Tools:
    """What a generator may use besides its text. The masked model is loaded by the first call for it.

    `option_words` are the lemmas in the question's options, which no swap may take away or bring in.
    """

    typo_rate: float
    masked_model: Callable[[], MaskedModel]
    option_words: frozenset[str] = frozenset()


# Yields candidates, the best first. It may go on for ever, and may repeat itself: the caller takes what it needs.
Generator = Callable[[Passage, Random, Tools], Iterator[str]]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Replace each (start, end) by its new text. The stretches must not overlap."""
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def mixtures(text: str, places: Sequence[Sequence[Edit]], most: int, random: Random) -> Iterator[str]:
    """The text with up to `most` places edited, then with fewer and fewer. Each place offers one or more edits.

    Every edit was judged beside the original words, so two that touch are never made together.
    """
    for size in range(min(most, len(places)), 0, -1):
        for _ in range(4):
            chosen: list[Edit] = []
            for edits in random.sample(places, size):
                edit = random.choice(edits)
                if all(edit[0] > other[1] + 1 or other[0] > edit[1] + 1 for other in chosen):
                    chosen.append(edit)
            yield apply_edits(text, chosen)
    yield from (apply_edits(text, [edit]) for edits in places for edit in edits)
