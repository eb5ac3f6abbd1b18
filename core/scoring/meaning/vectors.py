"""The embeddings of one question's sentences, each worked out once."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ...models.interface import Embedder


class SentenceVectors:
    """The embedder is loaded by the first text that needs it."""

    def __init__(self, embedder: Callable[[], Embedder]) -> None:
        self._embedder = embedder
        self._known: dict[str, NDArray[np.float64]] = {}

    def of(self, texts: Sequence[str]) -> Mapping[str, NDArray[np.float64]]:
        """It holds these texts, and all that were asked for before."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._embedder().embed(new), strict=True))
        return self._known
