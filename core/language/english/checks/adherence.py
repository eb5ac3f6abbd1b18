"""Was this type's change made, and only that change?"""

import re
from collections import Counter

from ...change import AdherenceResult, Change, Fault, quoted
from ...words import WORD
from ..forms import lemma
from ..rules.negation import asks_the_same_when_negated
from ..rules.swaps import swaps_made
from ..vocabulary import AUXILIARIES, BE, FUNCTION_WORDS, RELATORS, SUBJECTS, WORDS
from .passives import passives

_STRUCTURE = (AUXILIARIES - BE) | {"that", "who", "which"}


def preposition(change: Change) -> AdherenceResult:
    changed = [word for old, new in change.edits for word in (*old, *new)]
    swapped = [word for word in changed if word in RELATORS or word == "using"]
    if not swapped:
        return 0, Fault("No preposition changed.", certain=True)
    weighty = [word for word in change.removed + change.added if WORDS.is_content(word) or word in _STRUCTURE]
    others = [word for word in weighty if word not in swapped]
    score = len(swapped) / (len(swapped) + len(others))
    if others:
        return score, Fault(f"Words other than prepositions changed: {quoted(others)}.", certain=len(others) > 3)
    if _reordered(change):
        return 0, Fault("The words were moved, which is another type.", certain=True)
    return score, f"Only prepositions changed: {quoted(swapped)}."


def synonym(change: Change) -> AdherenceResult:
    phrases, change = _without_listed_phrases(change)
    if phrases and not change.edits:
        return 1, f"Replaced {quoted(phrases)}."
    removed = [word for word in change.removed if word not in FUNCTION_WORDS]
    added = [word for word in change.added if word not in FUNCTION_WORDS]
    if not (change.removed and added) and not (removed and change.added):
        swapped = {*change.removed, *change.added} & {"although", "though", "while", "whereas"}
        if not swapped:
            return 0, Fault("No word was replaced by another.", certain=True)
    reshaped = [(old, new) for old, new in change.edits if not _is_swap(old, new)]
    score = 1 - len(reshaped) / len(change.edits)
    if reshaped or _reordered(change):
        where = quoted(" ".join(new or old) for old, new in reshaped or change.edits)
        return score, Fault(f"The structure changed too, at {where}.", certain=score < 0.3)
    swaps = ", ".join(f"“{' '.join(old)}” by “{' '.join(new)}”" for old, new in change.edits[:3])
    return score, f"Replaced {swaps}."


def _without_listed_phrases(change: Change) -> tuple[list[str], Change]:
    """The lexicon's phrases that were swapped, and the change that is left when they are put back."""
    text, phrases = change.new.raw, []
    for old, new in swaps_made("synonyms", change):
        if " " in old + new:
            text = re.sub(rf"\b{re.escape(new)}\b", old, text, count=1, flags=re.IGNORECASE)
            phrases.append(old)
    return phrases, change.with_variant(text) if phrases else change


def word_order(change: Change) -> AdherenceResult:
    if change.old.words == change.new.words or not any(old for old, _ in change.edits):
        return 0, Fault("Nothing moved.", certain=True)
    others = [word for word in (*change.removed, *change.added) if WORDS.is_content(word)]
    score = 1 - len(others) / max(len(change.old.words) + len(change.new.words), 1)
    if others:
        return score, Fault(f"Words changed as well: {quoted(others)}.", certain=True)
    if change.old.content == change.new.content and (change.removed or change.added):
        return 0, Fault("Small words changed, but nothing moved.", certain=True)
    if passives(change.old) != passives(change.new) and "by" in change.removed + change.added:
        return 0, Fault("The voice changed, which is another type.")
    return score, "The same words stand in another order."


def voice(change: Change) -> AdherenceResult:
    before, after = passives(change.old), passives(change.new)
    shared = set(change.old.lemmas) & set(change.new.lemmas)
    turned = [verb for verb in (after - before) + (before - after) if verb in shared]
    grammar = change.removed + change.added
    if not turned or not ("by" in grammar or (BE | {"got"}).intersection(grammar)):
        return 0, Fault("No verb changed between active and passive.", certain=True)
    others = [word for word in grammar if WORDS.is_content(word)]
    score = 1 - len(others) / max(len(change.old.content) + len(change.new.content), 1)
    if len(others) > 1:
        return score, Fault(f"Words changed as well as the voice: {quoted(others)}.")
    return score, f"{quoted(turned)} became {'passive' if after[turned[0]] > before[turned[0]] else 'active'}."


def negation(change: Change) -> AdherenceResult:
    texts = [side.passage.text for side in (change.old, change.new)]
    before, after = (WORD.findall(text.lower().replace("’", "'")) for text in texts)
    if abs(sum(map(WORDS.is_negation, before)) - sum(map(WORDS.is_negation, after))) != 1:
        return 0, Fault("No single negation was added or removed.", certain=True)
    if asks_the_same_when_negated(change.old.passage):
        return 0, Fault("With or without “not”, a request like this asks for the same.", certain=True)
    if _main_words(before) != _main_words(after) or WORDS.numbers(texts[0]) != WORDS.numbers(texts[1]):
        return 0.5, Fault("Other words changed as well as the negation.")
    return 1, "One negation was added or removed, and nothing else."


def _main_words(words: list[str]) -> Counter[str]:
    bases = (lemma(word) for word in words if not WORDS.is_negation(word) and word not in AUXILIARIES)
    return Counter(base for base in bases if base != "have")


def _reordered(change: Change) -> bool:
    """Whether the content words that both texts have stand in another order."""
    shared = set(change.old.content) & set(change.new.content)
    before, after = ([word for word in text.content if word in shared] for text in (change.old, change.new))
    return before != after and sorted(before) == sorted(after)


def _is_swap(old: list[str], new: list[str]) -> bool:
    """A few words in place of a few others. A particle may come or go with its verb."""
    if not old or not new:
        return all(word in RELATORS or word in ("a", "an") for word in old + new) and len(old + new) == 1
    helpers = AUXILIARIES | SUBJECTS
    grammar = [[word for word in side if word in helpers or WORDS.is_negation(word)] for side in (old, new)]
    return abs(len(old) - len(new)) <= 2 and grammar[0] == grammar[1]
