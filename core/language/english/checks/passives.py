"""Which verbs of a text stand in the passive."""

from collections import Counter
from functools import lru_cache

from ...change import Wording
from ..forms import lemma, verb_forms
from ..vocabulary import AUXILIARIES, BE, SUBJECTS

_HELPERS = AUXILIARIES | BE | {"got", "."}


@lru_cache(maxsize=4)
def passives(text: Wording) -> Counter[str]:
    """A participle after a form of "be" or "get", or before "by"."""
    found: Counter[str] = Counter()
    for at, word in enumerate(text.tokens):
        if word not in BE and "VBN" in verb_forms(word):
            helpers = [token for token in text.tokens[max(at - 12, 0) : at] if token in _HELPERS]
            is_active = text.tokens[at - 1] in SUBJECTS and text.tokens[at - 2] not in BE
            follows_helper = not is_active and helpers and helpers[-1] in BE | {"got"}
            if follows_helper or text.tokens[at + 1 : at + 2] == ["by"]:
                found[lemma(word)] += 1
    return found
