"""Adherence for the probes, which are meant to change the meaning."""

from collections import Counter

from ..language.change import Change, Fault
from ..language.english.forms import lemma
from ..language.english.tags import AUXILIARIES
from ..prose import WORD, is_negation, numbers


def negated(change: Change) -> tuple[float, str | Fault]:
    texts = [side.passage.text for side in (change.old, change.new)]
    before, after = (WORD.findall(text.lower().replace("’", "'")) for text in texts)
    if abs(sum(map(is_negation, before)) - sum(map(is_negation, after))) != 1:
        return 0, Fault("No single negation was added or removed.", certain=True)
    old, new = (
        Counter(
            lemma(word) for word in words if not is_negation(word) and word not in AUXILIARIES and lemma(word) != "have"
        )
        for words in (before, after)
    )
    if old != new or numbers(texts[0]) != numbers(texts[1]):
        return 0.5, Fault("Other words changed as well as the negation.")
    return 1, "One negation was added or removed, and nothing else."


def claimed(change: Change) -> tuple[float, str | Fault]:
    """Whether a claim is really at odds with the answer is left to review."""
    before, after = change.old.passage.text, change.new.passage.text
    if not all(line in after for line in before.split("\n")):
        return 0, Fault("The question itself was changed.", certain=True)
    if len(after.split()) - len(before.split()) < 3:
        return 0, Fault("No whole claim was added.", certain=True)
    return 1, "A claim was added, and the question is intact."
