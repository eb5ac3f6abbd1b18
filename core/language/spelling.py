"""The words that a misspelt one could stand for."""

from functools import lru_cache

from .words import Words

_MOST = 3


@lru_cache(maxsize=100_000)
def neighbours(word: str, vocabulary: Words) -> list[str]:
    """The commonest words that are at most one slip away, the very commonest first."""
    cuts, letters = [(word[:at], word[at:]) for at in range(len(word) + 1)], ["", *vocabulary.alphabet]
    near = {head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)}
    near |= {head + tail[1::-1] + tail[2:] for head, tail in cuts}
    return sorted(near, key=lambda each: (-vocabulary.frequency(each), each))[:_MOST]
