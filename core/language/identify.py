"""Which language a text is in, by py3langid (Lui and Baldwin, 2012)."""

from functools import cache
from typing import Any

from .words import WORD, Words

_SURE, _LIKELY = 0.9, 0.15
_COMMON = 3.0  # On Zipf's scale: once in a million words.
_MOST_UNKNOWN = 0.25
_AKIN = {"en": {"pcm"}}  # Plain English is often taken for Nigerian Pidgin, which shares most of its words.


def other_language(text: str, expected: Words) -> str | None:
    """The code of the text's language, if that is not the expected one.

    Names and short phrases look foreign in any language, so a doubtful guess must be borne out by words in lower case
    that the expected language hardly uses.
    """
    code, probability = _identifier().classify(text)
    if code == expected.code or probability < _LIKELY:
        return None
    ordinary = [word for word in WORD.findall(text) if not word[0].isupper()]
    unknown = sum(expected.frequency(word) < _COMMON for word in ordinary)
    if code in _AKIN.get(expected.code, ()) and unknown < 2:
        return None
    is_foreign = unknown > _MOST_UNKNOWN * len(ordinary) or (probability >= _SURE and len(ordinary) > 1)
    return str(code) if is_foreign else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # Slow to load, and the dashboard never needs it.

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
