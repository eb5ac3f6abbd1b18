"""Adherence for the types that keep the words and change how they are put down: casual, speech, tidy and learner."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import SequenceMatcher

from ...change import AdherenceResult, Change, Fault, Wording, quoted
from ...words import PUNCTUATION
from ..forms import lemma, verb_forms
from ..rules.swaps import listed_swaps
from ..rules.tidy import mess, misspellings
from ..rules.typed import HOMOPHONES, STYLES
from ..vocabulary import ABBREVIATIONS, ARTICLES, FUNCTION_WORDS, WORDS, is_respelling, word_class
from .register import is_uninverted

_CHATTY = word_class("chatty")
_FILLERS = frozenset(STYLES["speech"]["fillers"].split())
_SOUNDS = {max(pair): min(pair) for pair in HOMOPHONES.items()}
_TEXTED = {"its": "it's", "you're": "your", "youre": "your", "ill": "i'll", "id": "i'd"}
_DROPPED_IN_TEXTING = ARTICLES | {"i", "am", "please", "hello", "that"}
_LEARNT_LATE = {"in", "on", "at", "to", "for", "of", "with", "about", "by"}
_GIVE_ROLES = {"to", "for", "by"}
_MAY_GO = ARTICLES | _LEARNT_LATE | {"do", "does", "is", "are", "am"}


def casual(change: Change) -> AdherenceResult:
    shortened = sum(not WORDS.is_known(word) for word in change.added)
    gain = _untidiness(change.new) - _untidiness(change.old) + shortened
    if gain <= 0:
        return 0, Fault("It is typed no more casually than the original.", certain=True)
    if others := _not_texted(change):
        return gain, _other_words(others)
    return gain, "It has the same words, as they would be texted."


def speech(change: Change) -> AdherenceResult:
    gained = Counter(change.new.spelt) - Counter(change.old.spelt)
    heard = [word for word in gained if word in _FILLERS - {"i", "you", "know"} or word in HOMOPHONES.values()]
    if not heard:
        return 0, Fault("It has no filler or homophone that the original lacks.", certain=True)
    if others := _not_spoken(change) + [word for word in gained if word in ABBREVIATIONS]:
        return len(heard), _other_words(others)
    before, after = (sum(word in ",.?!;" for word in text.spelt) for text in (change.old, change.new))
    if after and after >= before:
        return len(heard), Fault("It is still punctuated, which a dictated message is not.")
    return len(heard), f"It has the same words, with {quoted(heard)} and without punctuation."


def without_texting(change: Change) -> str:
    return (change.new if _not_texted(change) else change.old).passage.text


def without_speaking(change: Change) -> str:
    return (change.new if _not_spoken(change) else change.old).passage.text


def tidy(change: Change) -> AdherenceResult:
    before, after = (_untidiness(text) + len(list(misspellings(text.passage))) for text in (change.old, change.new))
    if after >= before:
        return 0, Fault("Nothing untidy was put right.", certain=True)
    small = FUNCTION_WORDS | _CHATTY | _FILLERS

    def is_corrected(old: str, new: str) -> bool:
        return lemma(old) == lemma(new) or is_respelling(old, new)

    if others := list(_unexplained(change, _TEXTED, is_corrected, small, FUNCTION_WORDS)):
        return before - after, _other_words(others)
    return before - after, "It has the same words, written out properly."


def learner(change: Change) -> AdherenceResult:
    old, new = Counter(change.old.words), Counter(change.new.words)
    removed, added = list((old - new).elements()), list((new - old).elements())
    reformed = [(before, after) for before in removed for after in added if _is_other_form(before, after)]
    others = [word for word in removed + added if word not in _MAY_GO and not any(word in pair for pair in reformed)]
    if _GIVE_ROLES.intersection(removed) and _GIVE_ROLES.intersection(added):
        others += sorted(_GIVE_ROLES.intersection(removed + added))
    right = {word for _, swap in listed_swaps("prepositions", change.old.passage) for word in swap.replacements}
    found = {
        "an article": sum(word in ARTICLES for word in removed) != sum(word in ARTICLES for word in added),
        "agreement": bool(reformed),
        "a preposition": bool(_LEARNT_LATE.intersection(removed + added))
        and not (removed and right.intersection(added)),
        "the form of a question": "do" in removed or is_uninverted(change),
    }
    if not (errors := [name for name, is_found in found.items() if is_found]):
        return 0, Fault("It has no error in an article, agreement, a preposition or a question's form.", certain=True)
    if others or "ain't" in set(change.new.spelt) - set(change.old.spelt):
        return len(errors), _other_words(others or ["ain't"])
    if [word for word in change.old.content if word in change.new.content] != change.new.content and not reformed:
        return len(errors), Fault("The words were moved, which is another type.")
    return len(errors), f"It errs in {' and '.join(errors)}."


def _untidiness(text: Wording) -> int:
    """One for each thing that is untidy, and one more for each character that it lacks."""
    return sum(1 + max(len(new) - (end - start), 0) for start, end, new in mess(text.passage))


def _is_other_form(old: str, new: str) -> bool:
    """Of the same word, and in the same tense."""
    return (lemma(old) == lemma(new) or new == f"{old}s") and _is_past(old) == _is_past(new)


def _is_past(word: str) -> bool:
    forms = verb_forms(word)
    return word == "were" or ("VBD" in forms and "VB" not in forms)


def _not_texted(change: Change) -> list[str]:
    def is_shortened(old: str, new: str) -> bool:
        letters = iter(old)
        is_word = len(new) > 1 and WORDS.is_known(new)
        return WORDS.is_known(old) and not is_word and all(letter in letters for letter in new)

    return [*_unexplained(change, _TEXTED, is_shortened, _DROPPED_IN_TEXTING, _CHATTY), *_lost_in_typing(change)]


def _not_spoken(change: Change) -> list[str]:
    return [*_unexplained(change, _SOUNDS, str.__eq__, (), _FILLERS), *_lost_in_typing(change)]


def _unexplained(
    change: Change,
    same_as: Mapping[str, str],
    stands_for: Callable[[str, str], bool],
    may_go: Collection[str],
    may_come: Collection[str],
) -> Iterator[str]:
    """The words that differ in more than these ways."""
    old, new = (
        [part for word in text.spelt if word not in PUNCTUATION for part in WORDS.written_out(same_as.get(word, word))]
        for text in (change.old, change.new)
    )
    as_spelt = {same_as.get(word, word): word for word in (*change.old.spelt, *change.new.spelt)}
    for kind, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone = [word for word in old[i:j] if word not in may_go and word not in new[k:m]]
        come = [word for word in new[k:m] if word not in may_come and word not in old[i:j]]
        alike = len(gone) == len(come) and all(map(stands_for, gone, come))
        joined = "".join(old[i:j]).replace("'", "") == "".join(new[k:m]).replace("'", "")
        if kind != "equal" and not alike and not joined:
            yield from (as_spelt.get(word, word) for word in come or gone)


def _lost_in_typing(change: Change) -> list[str]:
    """What a comparison of words misses: the sign of a number, the "A" of "plan A", and "US" become "us"."""
    old, new = change.old.raw, change.new.raw
    capitals = [] if old.isupper() else re.findall(r"\b[A-Z]{2,}\b", old)
    lost = [word for word in capitals if word.lower() in FUNCTION_WORDS and word not in new]
    labels = [label for label in re.findall(r"\w+ A\b", old) if label.lower() not in new.lower()]
    return [*lost, *labels, *sorted(map(str, WORDS.numbers(old) ^ WORDS.numbers(new)))]


def _other_words(words: list[str]) -> Fault:
    return Fault(f"Other words changed too: {quoted(words)}.", certain=len(words) > 3)
