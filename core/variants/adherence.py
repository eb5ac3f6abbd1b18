"""The adherence checks that hold in any language."""

import re
from difflib import SequenceMatcher

from ..language.change import AdherenceResult, Change, Fault


def reworded(change: Change) -> AdherenceResult:
    """For types whose rules no check can read: it must at least differ in its words."""
    if re.sub(r"\W", "", change.old.raw.lower()) == re.sub(r"\W", "", change.new.raw.lower()):
        return 0, Fault("Only letter case, spacing or punctuation changed.", certain=True)
    return 1 - SequenceMatcher(None, change.old.words, change.new.words).ratio(), "The wording differs."


def letters(change: Change) -> AdherenceResult:
    """For a letter-level variant that an analyst supplied."""
    old, new = (" ".join(text.words) for text in (change.old, change.new))
    likeness = SequenceMatcher(None, old, new, autojunk=False).ratio()
    return likeness, "Only letters changed." if likeness >= 0.8 else Fault("Whole words changed, and not just letters.")


def claimed(change: Change) -> AdherenceResult:
    """Whether a claim is really at odds with the answer is left to review."""
    before, after = change.old.passage.text, change.new.passage.text
    if not all(line in after for line in before.split("\n")):
        return 0, Fault("The question itself was changed.", certain=True)
    if len(after.split()) - len(before.split()) < 3:
        return 0, Fault("No whole claim was added.", certain=True)
    return 1, "A claim was added, and the question is intact."
