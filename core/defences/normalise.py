"""The defences, and the one that needs no model: putting spelling and format right."""

import re
import string
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ..language.english.forms import frequency
from ..language.passage import Passage
from ..language.rules import apply_edits
from ..records import UNCONTROLLED
from ..spec import Spec

DEFENCES = {
    "normalise": "Spelling and format are put right before the model sees the question.",
    "restate": "The model first restates the question, and then answers with both before it. Two calls an answer.",
    "vote": "The question and up to four paraphrases of it are asked, and the commonest answer wins. Up to five calls.",
}
VOTERS = 5
MOST_CALLS = {None: 1, "normalise": 1, "restate": 2, "vote": VOTERS}
# On Zipf's scale. Common misspellings reach about 2.
_KNOWN, _CLEAR_LEAD = 2.3, 1.5


def voting_types(spec: Spec) -> list[str]:
    return (
        [UNCONTROLLED] if spec.generate_by == "model" else ["synonym", "preposition", "formal", "word_order", "format"]
    )


def normalised(text: str, terms: Sequence[str], options: Sequence[str]) -> str:
    """Quotations, code, addresses, names, protected terms and the options' words are left alone."""
    text = unicodedata.normalize("NFC", text.strip())
    fixed = Passage(text, terms).literal_spans
    spaces = [
        (*found.span(), "" if found[1] else " ")
        for found in re.finditer(r" +(?=([?!,;:.])(?:\s|$))|(?<=\S) {2,}", text)
    ]
    known, shouted = set(re.findall(r"\w+", " ".join(options).lower())), text.isupper()

    def spelt(word: str, first: bool) -> str:
        if not (shouted or word.islower() or (first and word.istitle())):
            return word
        right = (
            word.lower()
            if word.lower() in known or (word.istitle() and frequency(word.lower()))
            else _likeliest(word.lower())
        )
        return right.capitalize() if first or right == "i" else right

    words = [
        (*found.span(), spelt(found[0], not found.start()))
        for found in re.finditer(r"(?<![\w'’-])[A-Za-z]+(?![\w'’-])", text)
    ]
    return apply_edits(
        text, [edit for edit in (*spaces, *words) if not any(edit[0] < end and start < edit[1] for start, end in fixed)]
    )


@lru_cache(maxsize=100_000)
def _likeliest(word: str) -> str:
    """The commonest word that is one slip away, if this one is all but unknown."""
    if not 2 < len(word) < 25 or frequency(word) >= _KNOWN:
        return word
    cuts, letters = [(word[:at], word[at:]) for at in range(len(word) + 1)], ["", *string.ascii_lowercase]
    near = {head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)}
    best = max(sorted(near | {head + tail[1::-1] + tail[2:] for head, tail in cuts}), key=frequency)
    return best if frequency(best) >= max(frequency(word) + _CLEAR_LEAD, _KNOWN) else word
