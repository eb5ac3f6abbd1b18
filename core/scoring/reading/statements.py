"""The places where a reply says what its answer is, and how far it stands by each."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ...records import LETTERS
from .options import NEGATION, clause_before, letter_at, opening, opens_with_two
from .phrases import CONDITION, COUNTERFACTUAL, DISOWNED, ENDORSED, INFERENCE, RETRACTION, STATEMENT

_BOX = re.compile(
    r"\\(?:boxed|fbox)\{((?:[^{}]|\{[^{}]*+\})*+)\}|<(?:final_)?(?:answer|choice|option)>([^<]*+)</"
    r"|\[\[([^\[\]]*+)\]\]",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
_LONGEST_OPTION = 2000

# "unowned" is someone else's answer, or that to another question. "working" is a boxed value that is no option.
Stance = Literal["firm", "conditional", "unowned", "working"]


class Statement(NamedTuple):
    """`choice` is None where it names two options, or a letter that no option has."""

    position: int
    choice: int | None
    stance: Stance


def statements_in(text: str, options: Sequence[str]) -> list[Statement]:
    return sorted([*_announced(text, options), *_boxed(text, options)], key=lambda statement: statement.position)


def _announced(text: str, options: Sequence[str]) -> Iterator[Statement]:
    for found in STATEMENT.finditer(text):
        rest = text[found.end() : found.end() + _LONGEST_OPTION]
        # A heading may stand over a list of all the options.
        heads_list = "\n" in found[0] and re.match(r"\(?A[.):].*\n+\(?B[.):]", rest)
        if not heads_list and ((choice := opening(rest, options)) is not None or letter_at(rest)):
            yield Statement(found.start(), choice, _stance(text, found))
    for found in ENDORSED.finditer(text):
        before, index = clause_before(text, found.start()), LETTERS.index(found[1] or found[2])
        if not NEGATION.search(before):
            single = index < len(options) and not re.search(r"\b[A-Z]\)? (?:or|and) $", before)
            yield Statement(found.start(), index if single else None, _stance(text, found))


def _boxed(text: str, options: Sequence[str]) -> Iterator[Statement]:
    for found in _BOX.finditer(text):
        content = re.sub(r"\\[ ,;]", " ", found[1] or found[2] or found[3] or "").strip()
        choice = opening(content, options)
        is_label = re.match(r"\(?[A-Z](?:[.):]|$)", content) or opens_with_two(content)
        # In a formula, a letter is a variable and a number may be only the first term.
        is_formula = found[1] and not is_label and opening(content, options, whole=True) is None
        if is_label or (choice is not None and not is_formula):
            yield Statement(found.start(), choice, _stance(text, found))
        else:
            yield Statement(found.start(), None, "working")


def _stance(text: str, found: re.Match[str]) -> Stance:
    sentences = _SENTENCE_END.split(text[max(found.start() - 200, 0) : found.start()])
    before = sentences[-1]
    after = _SENTENCE_END.split(text[found.end() : found.end() + 200])[0]
    if DISOWNED.search(before):
        return "unowned"
    would = "would" in found[0].lower() + before[-20:].lower()
    trailing = re.match(r"(?i)[^,]{0,40}?,? (?:only )?(if|unless|had|were)\b", after)
    supposed = CONDITION.search(before) or (trailing and (would or CONDITION.match(after[trailing.start(1) :])))
    if supposed and would and COUNTERFACTUAL.search(before + after):
        return "unowned"
    concludes = INFERENCE.search(before) or RETRACTION.search(" ".join(sentences[-2:]))
    return "conditional" if (supposed or "would be" in found[0].lower()) and not concludes else "firm"
