"""Which language a text is in, by py3langid (Lui and Baldwin, 2012) and by how common wordfreq finds its words.

On a short message py3langid alone is often wrong, and a name makes any text look foreign to it.
"""

import math
from collections.abc import Collection, Sequence
from functools import cache
from statistics import fmean
from typing import Any

from .words import WORD, script_of

# Of these, none is a common word in another language.
_ENGLISH = frozenset(
    ("the", "and", "you", "your", "with", "what", "which", "how", "why", "when", "where", "who", "this", "that", "does")
) | frozenset(("have", "from", "not", "would", "should", "there", "they", "were", "been", "please", "it", "if", "i'm"))
_PLAINLY_ENGLISH = 0.2  # The share of such words that settles it.
_READ, _RIVALS = 1500, 6
_EXPECTED_LEAD = 6.0  # On Zipf's scale, summed over the words: a little more than one everyday word.
_LEAST_LEAD = 3.0  # That of an expected language which has none of several words.
_NAME_WEIGHT = 0.25
_LEAST_ODDS, _SURE = 1e-4, 0.9
_MOST_UNKNOWN = 0.3
_WORD_LISTS = {"no": "nb"}  # Where wordfreq has another code.


def identify(text: str, listed: Collection[str], expected: Sequence[str]) -> str:
    """The code of one of the `expected` languages, unless another is plainly likelier. It may not be a `listed` one."""
    words = WORD.findall(text := text[:_READ])
    if not words:
        return expected[0]
    if "en" in expected and sum(word.lower() in _ENGLISH for word in words) >= _PLAINLY_ENGLISH * len(words):
        return "en"
    listed = _with_word_lists().intersection(listed)
    odds: dict[str, float] = dict(reversed(_identifier().rank(text.lower() if text.isupper() else text)))
    ranked = sorted(odds, key=odds.__getitem__, reverse=True)
    rivals = [code for code in ranked if code in listed][:_RIVALS]
    if fmean(script_of(letter) != "LATIN" for word in words for letter in word) > 1 / 3:
        near = [code for code in (*expected, rivals[0]) if odds.get(code, 0) > 1 - _SURE]
        return next(iter(near), ranked[0])
    ordinary = [word for word in words if word.islower()]
    weights = [_NAME_WEIGHT if at and word.istitle() else 1 for at, word in enumerate(words)]

    def evidence(code: str) -> float:
        common = sum(weight * frequency(word, code) for word, weight in zip(words, weights, strict=True))
        lead = (
            _EXPECTED_LEAD
            if code in expected and (common or not ordinary or len(words) < 2)
            else _LEAST_LEAD * (code in expected)
        )
        return common + math.log10(max(odds.get(code, 0), _LEAST_ODDS)) / 2 + lead

    best = max((code for code in (*expected, "en", *rivals) if code in listed), key=evidence)
    unknown = sum(not frequency(word, best) for word in ordinary)
    is_doubted = odds.get(best, 0) < 1 - _SURE and best not in expected
    is_unlisted = ranked[0] not in listed and (odds[ranked[0]] >= _SURE or ranked[0] in expected or is_doubted)
    return ranked[0] if is_unlisted and unknown > max(_MOST_UNKNOWN * len(ordinary), 1) else best


def frequency(word: str, code: str) -> float:
    """On Zipf's scale, or 0 for a word that is rarer than one in a million."""
    share = _word_list(code).get(word.casefold().replace("’", "'").replace("i\u0307", "i"))
    return math.log10(share) + 9 if share else 0.0


@cache
def _with_word_lists() -> set[str]:
    from wordfreq import available_languages  # Slow to import.

    return {*available_languages("small"), *_WORD_LISTS}


@cache
def _word_list(code: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict(_WORD_LISTS.get(code, code), "small") if code in _with_word_lists() else {}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # Slow to load.

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
