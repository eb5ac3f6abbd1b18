"""The two scorers. Each takes pairs of unequal, non-empty answers, and yields their scores as they become ready."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..models.interface import Embedder, Model
from .judge import Score, Scores, ask_judge

SCORERS = {
    "embedding": "The cosine between the two replies' sentence embeddings. Quick, but blind to small words like “not”.",
    "judge": "A language model's answer, from 0 to 1, to whether the two replies say the same.",
}


@dataclass(frozen=True)
class Pair:
    question: str
    first: str
    second: str


def by_embedding(embedder: Embedder, pairs: Sequence[Pair]) -> Scores:
    texts = sorted({text for pair in pairs for text in (pair.first, pair.second)})
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    cosines = (np.clip(vectors[pair.first] @ vectors[pair.second], -1, 1) for pair in pairs)
    yield {position: Score(float(cosine)) for position, cosine in enumerate(cosines)}


def by_judge(judge: Model, pairs: Sequence[Pair]) -> Scores:
    """The two texts go in sorted order, so that a pair has one score."""
    cases = [{"question": p.question, "first": min(p.first, p.second), "second": max(p.first, p.second)} for p in pairs]
    return ask_judge(judge, "similarity", cases)
