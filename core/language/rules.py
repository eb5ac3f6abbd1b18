"""What every generator by rules looks like."""

import math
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
    masked_model: Callable[[], MaskedModel] | None
    option_words: frozenset[str] = frozenset()

    def fit(self, gaps: Sequence[tuple[str, str, str]]) -> list[float]:
        """The log-probability of each word in its gap. With no model to ask, every word fits."""
        return self.masked_model().fit(gaps) if self.masked_model and gaps else [0.0] * len(gaps)


# Yields candidates, the best first. It may go on for ever, and may repeat itself: the caller takes what it needs.
Generator = Callable[[Passage, Random, Tools], Iterator[str]]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Replace each (start, end) by its new text. The stretches must not overlap."""
    parts, reached = [], 0
    for start, end, new in sorted(edits):
        parts += [text[reached:start], new]
        reached = end
    return "".join([*parts, text[reached:]])


def mixtures(text: str, places: Sequence[Sequence[Edit]], most: int, random: Random, gap: int = 1) -> Iterator[str]:
    """The text with up to `most` places edited, then with half as many, and so on. Each place offers one or more edits.

    Every edit was judged beside the original words, so two that are within `gap` are never made together.
    """
    sizes = [min(most, len(places))] if places else []
    while sizes and sizes[-1] > 1:
        sizes.append(math.ceil(sizes[-1] / 2))
    for size in [size for size in sizes for _ in range(2)] * 3:
        chosen: list[Edit] = []
        for edits in random.sample(places, size):
            edit = random.choice(edits)
            if all(edit[0] > other[1] + gap or other[0] > edit[1] + gap for other in chosen):
                chosen.append(edit)
        yield apply_edits(text, chosen)
    yield from (apply_edits(text, [edit]) for edits in places for edit in edits)
