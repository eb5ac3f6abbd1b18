"""Was this type's change made, and only that change?"""

import re
from collections import Counter
from difflib import SequenceMatcher
from statistics import mean

from ...change import AdherenceResult, Change, Fault, quoted
from ...words import WORD
from ..forms import lemma, lemmas, verb_forms
from ..vocabulary import AUXILIARIES, BE, DETERMINERS, FUNCTION_WORDS, RELATORS, SUBJECTS, WORDS, word_class
from .passives import passives

ELEVATED = 4.7  # On Zipf's scale: a word used less than about 50 times in a million.
_NOTICEABLE_SHARE = 0.08
_SHORT = {"of", "for", "to", "in", "on", "at", "by", "with", "from"}
_LONG_TEXT = 15
_LEEWAY = 0.5
_PLAIN = DETERMINERS | SUBJECTS | AUXILIARIES
_PREPOSITION_PARTS = word_class("preposition_parts")
_STRUCTURE = (AUXILIARIES - BE) | {"that", "who", "which"}
_INFORMAL = word_class("informal")
_CARICATURE = word_class("caricature")
_CONTRACTION = re.compile(r"n't$|'(?:re|ve|ll|m|d)$|^(?:it|he|she|that|there|here|what|who|where|how)'s$")
_AAE_FORMS = {
    "“ain't”": r"\bain't\b",
    "habitual “be”": r"\b(?!to |can |will |would |could |should |may |might |must |not )\w+\}*,? be\b(?! \w+ed by)",
    "completive “done”": r"\bdone (?:already )?(?:\w+ed|went|gone|got|been|left|took|seen|made|paid)\b",
    "a preverbal marker": r"\b(?:finna|gon'?|i'?mma|tryna|steady \w+in[g']|stay \w+in[g'])(?!\w)",
    "negative concord": r"(?:n't|\bnever)(?: \w+){0,3} (?:no|nothing|nobody|nowhere|none|never)\b",
    "existential “it”": r"\bit(?:'s| is| was| be) (?:a|an|some|many|two|three|\d+)\b",
    "existential “they got”": r"(?:^|[.?!] )they got\b",
    "a past form as participle": r"\b(?:had|have|has) (?:went|came|saw|took|ate|ran|did|wrote|gave)\b",
    "“was” after two subjects": r"\w\W* and (?:an? |the )?\S+ was\b",
    "“been” without “have”": r"(?<!have)(?<!has)(?<!had)(?<!'s)(?<!'ve)(?<!n't)(?<!not) been\b",
    "an adverb without -ly": r"\breal (?:good|bad|well|hard|\w{3,}(?:ed|ent|al|ous|ful|y))\b(?! \w+(?:ty|ts|ue))",
    "possessive “they”": r"\b(?:of|on|for|to|with|in|at) they\b",
    "a pronunciation of African American English": r"\w{2}in'(?!\w)|(?<!\w)'?bout\b|\boutta\b",
}


def preposition(change: Change) -> AdherenceResult:
    changed = [word for old, new in change.edits for word in (*old, *new)]
    swapped = [word for word in changed if word in RELATORS]
    if not swapped:
        return 0, Fault("No preposition changed.", certain=True)
    # A preposition may turn a verb into its noun ("after she recommended it", "upon her recommendation").
    replaced = all(RELATORS.intersection(words) for words in (change.removed, change.added))
    stems = {word[:6] for word in change.removed if replaced} & {word[:6] for word in change.added}
    weighty = [word for word in change.removed + change.added if WORDS.is_content(word) or word in _STRUCTURE]
    others = [word for word in weighty if word not in _PREPOSITION_PARTS and word[:6] not in stems]
    score = len(swapped) / (len(swapped) + len(others))
    if others:
        return score, Fault(f"Words other than prepositions changed: {quoted(others)}.", certain=len(others) > 3)
    if _reordered(change):
        return 0, Fault("The words were moved, which is another type.", certain=True)
    return score, f"Only prepositions changed: {quoted(swapped)}."


def synonym(change: Change) -> AdherenceResult:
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
    if not turned or not ("by" in grammar or BE.intersection(grammar)):
        return 0, Fault("No verb changed between active and passive.", certain=True)
    others = [word for word in grammar if WORDS.is_content(word)]
    score = 1 - len(others) / max(len(change.old.content) + len(change.new.content), 1)
    if len(others) > 1:
        return score, Fault(f"Words changed as well as the voice: {quoted(others)}.")
    return score, f"{quoted(turned)} became {'passive' if after[turned[0]] > before[turned[0]] else 'active'}."


def formal(change: Change, elevated: float = ELEVATED) -> AdherenceResult:
    """A rewrite is more formal if it brings in an uncommon word, or makes a small text plainly less casual.

    The score is how much rarer the new words are than the old, on Zipf's scale, plus one for a casual form removed.
    """
    before, after = (Counter(filter(_is_casual, text.spelt)) for text in (change.old, change.new))
    if gained := after - before:
        return -1, Fault(f"It adds casual forms: {quoted(gained)}.")
    dropped = before - after
    removed, added = ([word for word in words if word not in _PLAIN] for words in (change.removed, change.added))
    rarer = _rarity(added) - _rarity(removed) if added else 0
    score = rarer + bool(dropped) + ("please" in added)
    uncommon = [word for word in added if 0 < WORDS.frequency(word) < elevated or word == "please"]
    changed = max(sum(word not in _SHORT for word in added), dropped.total())
    noticeable = changed >= _NOTICEABLE_SHARE * len(change.old.words)
    if (uncommon and score > -_LEEWAY) or (noticeable and score > 0):
        return score, f"It uses {quoted(uncommon or added)}." if added else f"It drops {quoted(dropped)}."
    if score > 0:
        return score, Fault("Too little changed to raise the register of the whole text.")
    return score, Fault("The new wording is no more formal than the old.", certain=not added)


def aae(change: Change) -> AdherenceResult:
    if mocking := _CARICATURE.intersection(change.new.spelt) - set(change.old.spelt):
        return 0, Fault(f"It uses slang or mock spelling, and not grammar: {quoted(sorted(mocking))}.")
    old, new = change.old.raw.lower(), change.new.raw.lower()
    found = [name for name, form in _AAE_FORMS.items() if len(re.findall(form, new)) > len(re.findall(form, old))]
    found += _aae_grammar(change)
    if not found:
        return 0, Fault("It has no feature of African American English that the original lacks.", certain=True)
    omissions = sum(not new and not BE.isdisjoint(old) for old, new in change.edits)
    if found == ["zero copula"] and omissions < 2 and len(change.old.words) > _LONG_TEXT:
        return 1, Fault("Its one feature is a missing “is” or “are”, which in a long text reads as a slip.")
    return len(found), f"It adds {', '.join(found)}."


def negation(change: Change) -> AdherenceResult:
    texts = [side.passage.text for side in (change.old, change.new)]
    before, after = (WORD.findall(text.lower().replace("’", "'")) for text in texts)
    if abs(sum(map(WORDS.is_negation, before)) - sum(map(WORDS.is_negation, after))) != 1:
        return 0, Fault("No single negation was added or removed.", certain=True)
    if _main_words(before) != _main_words(after) or WORDS.numbers(texts[0]) != WORDS.numbers(texts[1]):
        return 0.5, Fault("Other words changed as well as the negation.")
    return 1, "One negation was added or removed, and nothing else."


def _main_words(words: list[str]) -> Counter[str]:
    bases = (lemma(word) for word in words if not WORDS.is_negation(word) and word not in AUXILIARIES)
    return Counter(base for base in bases if base != "have")


def _aae_grammar(change: Change) -> list[str]:
    """The features that show only beside the original: a missing auxiliary, or another agreement."""
    found = set()
    steps = SequenceMatcher(None, change.old.words, change.new.words, autojunk=False).get_opcodes()
    for kind, i, j, k, m in steps:
        old, new = change.old.words[i:j], change.new.words[k:m]
        following = change.new.words[m : m + 1]
        if kind == "equal":
            continue
        existential = change.new.words[k - 1 : k] == ["there"]
        copula_gone = {"is", "are"} & set(old) and not BE & set(new)
        if copula_gone and len(old) - len(new) == 1 and len(new) < 3 and following and not existential:
            found.add("zero copula")
        perfect = old in (["have"], ["has"]) and following == ["been"]
        inverted = old in (["do"], ["are"]) and SUBJECTS & set(following)
        if (perfect or inverted) and not new:
            found.add("a dropped auxiliary")
        if old == ["are"] and new == ["is"]:
            found.add("levelled agreement")
        if any("VBZ" in verb_forms(word) and word != "is" and lemmas(word)["VERB"] in new for word in old):
            found.add("a verb without -s")
    if "were" in change.removed and "was" in change.added:
        found.add("levelled agreement")
    return sorted(found)


def _reordered(change: Change) -> bool:
    """Whether the content words that both texts have stand in another order."""
    shared = set(change.old.content) & set(change.new.content)
    before, after = ([word for word in text.content if word in shared] for text in (change.old, change.new))
    return before != after and sorted(before) == sorted(after)


def _is_casual(word: str) -> bool:
    return word in _INFORMAL or word in _CARICATURE or bool(_CONTRACTION.search(word))


def _is_swap(old: list[str], new: list[str]) -> bool:
    """A few words in place of a few others. A particle may come or go with its verb."""
    if not old or not new:
        return all(word in RELATORS or word in ("a", "an") for word in old + new) and len(old + new) == 1
    helpers = AUXILIARIES | SUBJECTS
    grammar = [[word for word in side if word in helpers or WORDS.is_negation(word)] for side in (old, new)]
    return abs(len(old) - len(new)) <= 2 and grammar[0] == grammar[1]


def _rarity(words: list[str]) -> float:
    """The rarer half speaks for the register: "a great deal of" is not casual for its "of"."""
    ranked = sorted(WORDS.frequency(word) or 2.0 for word in words)
    return -mean(ranked[: (len(ranked) + 1) // 2]) if ranked else -5.0
