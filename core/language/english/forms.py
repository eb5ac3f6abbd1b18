"""The forms of English words: lemmas and inflections from LemmInflect, which is slow to import."""

import re
from functools import lru_cache

_VOWEL_SOUND = re.compile(r"(?!eu|one|once|uni(?![mn])|us[aeu]|ut[ie]|ur[aei]|ubi)[aeiou]|hon|hour|heir")


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> dict[str, str]:
    """The base form under each part of speech (NOUN, VERB, ADJ, ADV) that a lower-case word can have."""
    from lemminflect import getAllLemmas

    return {part: found[0] for part, found in getAllLemmas(word).items()}


def lemma(word: str) -> str:
    """One base form, shared by all the forms of a word."""
    found = lemmas(word)
    base = found.get("VERB") or found.get("NOUN") or found.get("ADJ") or word
    return lemmas(base).get("VERB", base)


@lru_cache(maxsize=100_000)
def inflect(base: str, form: str) -> str | None:
    """A word in the form given by a Penn Treebank tag. In a phrasal verb, the first word is inflected."""
    from lemminflect import getInflection

    if form in ("NN", "VB", "JJ", "RB", ""):
        return base
    head, space, rest = base.partition(" ")
    spellings = getInflection(head, form, inflect_oov=form[0] != "J")
    return f"{spellings[0]}{space}{rest}" if spellings and (form[0] == "V" or not rest) else None


def verb_forms(word: str) -> set[str]:
    """Which of VB, VBZ, VBD, VBN and VBG a word can be."""
    base = lemmas(word).get("VERB")
    return {form for form in ("VB", "VBZ", "VBD", "VBN", "VBG") if base and inflect(base, form) == word}


def article(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"
