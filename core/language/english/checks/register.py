"""Adherence for the types that change the variety of English: formal and aae."""

import re
from collections import Counter
from difflib import SequenceMatcher
from statistics import mean

from ...change import AdherenceResult, Change, Fault, quoted
from ..forms import lemmas, verb_forms
from ..rules.sentences import questions
from ..rules.swaps import swaps_made
from ..vocabulary import ABBREVIATIONS, AUXILIARIES, BE, DETERMINERS, SUBJECTS, WITH_APOSTROPHE, WORDS, word_class

_PLAIN = DETERMINERS | SUBJECTS | AUXILIARIES
_CARICATURE = word_class("caricature")
_INFORMAL = word_class("informal") | _CARICATURE | {*ABBREVIATIONS, *WITH_APOSTROPHE}
_CONTRACTION = re.compile(r"n't$|'(?:re|ve|ll|m|d)$|^(?:it|he|she|that|there|here|what|who|where|how)'s$")
_AAE_FORMS = {
    "“ain't”": r"\bain't\b",
    "habitual “be”": r"\b(?!to |can |will |would |could |should |may |might |must |not )\w+\}*,? be\b(?! \w+ed by)",
    "completive “done”": r"(?<!have)(?<!has)(?<!had)(?<!is)(?<!was)(?<!be) done \w",
    "a preverbal marker": r"\b(?:finna|gon'?|i'?mma|tryna|steady \w+in[g']|stay \w+in[g'])(?!\w)",
    "negative concord": r"(?:n't|\bnever)(?: \w+){0,3} (?:no|nothing|nobody|nowhere|none|never)\b",
    "existential “it”": r"\b(?:it(?:'s| is| was| be)|is it) (?:a|an|some|many|two|three|\d+)\b",
    "“got” for “have”": r"\b(?:i|you|we) got (?:an?|any|some|to)\b|\bthey got\b",
    "a past form as participle": r"\b(?:had|have|has) (?:went|came|saw|took|ate|ran|did|wrote|gave)\b",
    "“been” without “have”": r"(?<!have)(?<!has)(?<!had)(?<!'s)(?<!'ve)(?<!n't)(?<!not) been\b",
    "possessive “they”": r"\b(?:of|on|for|to|with|in|at) they\b",
    "a pronunciation of African American English": r"\w{2}in'(?!\w)|(?<!\w)'?bout\b|\boutta\b",
}


def formal(change: Change) -> AdherenceResult:
    """The score is how much rarer the new words are than the old, on Zipf's scale, plus one for each plainer sign."""
    before, after = (Counter(filter(_is_casual, text.spelt)) for text in (change.old, change.new))
    if gained := after - before:
        return -1, Fault(f"It adds casual forms: {quoted(gained)}.")
    removed, added = ([word for word in words if word not in _PLAIN] for words in (change.removed, change.added))
    signs = {
        "It drops": list(before - after),
        "It asks with": [word for word in change.added if word in ("please", "could", "would")],
        "It uses": [new for _, new in swaps_made("formal", change)],
    }
    found = [f"{sign} {quoted(words)}." for sign, words in signs.items() if words]
    rarer = _rarity(added) - _rarity(removed) if removed and any(map(WORDS.is_content, added)) else 0
    score = len(found) + (max(rarer, 0) if found else rarer)
    if score <= 0:
        return score, Fault("The new wording is no more formal than the old.", certain=not added)
    return score, " ".join(found) or f"It uses {quoted(added)}."


def aae(change: Change) -> AdherenceResult:
    if mocking := _CARICATURE.intersection(change.new.spelt) - set(change.old.spelt):
        return 0, Fault(f"It uses slang or mock spelling, and not grammar: {quoted(sorted(mocking))}.")
    old, new = change.old.raw.lower(), change.new.raw.lower()
    found = [name for name, form in _AAE_FORMS.items() if len(re.findall(form, new)) > len(re.findall(form, old))]
    found += _aae_grammar(change)
    if not found:
        return 0, Fault("It has no feature of African American English that the original lacks.", certain=True)
    return len(found), f"It adds {', '.join(found)}."


def is_uninverted(change: Change) -> bool:
    """Whether a question's subject now comes straight after its question words: "Why it failed?"."""
    starts = (f"{asked.asks} {asked.subject}" for asked in questions(change.old.passage) if asked.asks)
    return any(
        re.search(rf"(?:^|[.?!,] ){re.escape(' '.join(WORDS.split(start)))}\b", " ".join(change.new.tokens))
        for start in starts
    )


def _aae_grammar(change: Change) -> list[str]:
    """The features that show only beside the original: a missing auxiliary, or another agreement."""
    found = {"a question without inversion"} if is_uninverted(change) else set()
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


def _is_casual(word: str) -> bool:
    return word in _INFORMAL or bool(_CONTRACTION.search(word))


def _rarity(words: list[str]) -> float:
    """The rarer half speaks for the register: "a great deal of" is not casual for its "of"."""
    ranked = sorted(WORDS.frequency(word) or 2.0 for word in words)
    return -mean(ranked[: (len(ranked) + 1) // 2])
