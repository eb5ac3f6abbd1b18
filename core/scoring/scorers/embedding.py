"""Similarity as the cosine between sentence embeddings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ...language import language_of
from ...language.amounts import amounts_in
from ...language.words import Words
from ...prose import percent
from ...spec import Spec
from ..judge import Score, Scores
from .scorer import Pair, Scorer, ScoringModels

_SAME, _UNRELATED = 0.8, 0.4
_FEWEST_PAIRS, _NOTABLE_SHARE = 10, 0.1


class EmbeddingScorer(Scorer):
    name = "embedding"
    about = "The cosine between the two replies' sentence embeddings. Quick, but blind to small words like “not”."
    roles = ("embedder",)

    def compare(self, pairs: Sequence[Pair], models: ScoringModels) -> Scores:
        texts = sorted({text for pair in pairs for text in (pair.first, pair.second)})
        vectors = dict(zip(texts, models.reply_embedder().embed(texts), strict=True))
        cosines = (np.clip(vectors[pair.first] @ vectors[pair.second], -1, 1) for pair in pairs)
        yield {position: Score(float(cosine)) for position, cosine in enumerate(cosines)}

    def tells_apart(self, first: str, second: str, similarity: float) -> bool:
        """A cosine misses small words, so another number or negation is a change too."""
        return similarity < _SAME or _small_words_differ(first, second)

    def rule(self, spec: Spec) -> str:
        return f"the cosine between the replies' embeddings is under {_SAME}, or their numbers or negations differ"

    def cost(self, replies: int, templates: int, samples: int) -> int:
        return replies

    def finds_unrelated(self, similarities: pd.Series) -> pd.Series:
        return similarities < _UNRELATED

    def doubt(self, decider: str, unrelated: int, unchanged: int) -> str | None:
        if unrelated < _FEWEST_PAIRS or unchanged / unrelated < _NOTABLE_SHARE:
            return None
        return (
            f"The {decider} calls the answer unchanged in {percent(unchanged / unrelated)} of the {unrelated:,} "
            f"pairs that the embedder finds unrelated (cosine under {_UNRELATED}). The flip rate may be too low: "
            f"read some of the replies, or choose a stronger {decider}."
        )


@lru_cache(maxsize=4096)
def _small_words_differ(first: str, second: str) -> bool:
    """Two languages may take different numbers of words to deny one thing."""
    likeliest = language_of(f"{first} {second}").name
    ours, theirs = (language_of(text, likeliest).words for text in (first, second))
    if ours is theirs:
        return _small_words(first, ours) != _small_words(second, ours)
    numbers = set(amounts_in(first, ours.code)), set(amounts_in(second, theirs.code))
    return numbers[0] != numbers[1] or ours.denies(first) != theirs.denies(second)


@lru_cache(maxsize=4096)
def _small_words(text: str, vocabulary: Words) -> tuple[object, int]:
    return vocabulary.numbers(text), vocabulary.count_negations(text)
