"""Putting a misspelt word right, by how common its neighbours are."""

from functools import lru_cache

from .words import Words


@lru_cache(maxsize=100_000)
def commonest_neighbour(word: str, vocabulary: Words) -> str:
    """The commonest word that is at most one slip away."""
    cuts, letters = [(word[:at], word[at:]) for at in range(len(word) + 1)], ["", *vocabulary.alphabet]
    near = {head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)}
    return max(sorted(near | {head + tail[1::-1] + tail[2:] for head, tail in cuts}), key=vocabulary.frequency)
