"""The small edits that a search combines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from ..language import question_language
from ..language.rules import Edit, apply_edits
from ..language.words import WORD
from ..records import SEARCH, Question, Variant
from ..spec import SearchSpec, Spec
from ..variants.making import Models, by_rules, check_variants, original
from ..variants.types import TYPES

_CHECKED_DRAWS, _UNCHECKED_DRAWS = 12, 60
_SLIPS_A_WORD = 4
_COMMON = 3.0  # On Zipf's scale: once in a million words.


class TypedEdit(NamedTuple):
    start: int
    end: int
    new: str
    type: str


Choice = tuple[int, ...]


@dataclass(frozen=True)
class Space:
    """The edits to one question. They are to its context if `in_context`, and each has passed the checks alone."""

    question: Question
    in_context: bool
    edits: list[TypedEdit]

    @property
    def text(self) -> str:
        return (self.in_context and self.question.context) or self.question.text

    def variant(self, edits: Sequence[TypedEdit], type_: str = SEARCH) -> Variant:
        text = apply_edits(self.text, [edit[:3] for edit in edits])
        start = replace(original(self.question), type=type_, generator=SEARCH)
        return replace(start, context=text) if self.in_context else replace(start, text=text)

    def worded(self, choice: Choice) -> list[TypedEdit]:
        """Slips of a letter are right by construction."""
        return [self.edits[at] for at in choice if TYPES[self.edits[at].type].family.checked]


def spaces(questions: Sequence[Question], spec: Spec, settings: SearchSpec, models: Models) -> list[Space]:
    found = [_space(question, spec, settings, models) for question in questions]
    doubted = [(space, edit) for space in found for edit in space.edits if TYPES[edit.type].family.checked]
    variants = [(space.question, space.variant([edit], edit.type)) for space, edit in doubted]
    checked = check_variants(variants, spec, models)
    for (space, edit), variant in zip(doubted, checked, strict=True):
        if variant.status != "accepted":
            space.edits.remove(edit)
    return found


def _space(question: Question, spec: Spec, settings: SearchSpec, models: Models) -> Space:
    space = Space(question, bool(question.context) and spec.rewrite != "text", [])
    edits: dict[Edit, TypedEdit] = {}
    for kind in (TYPES[name] for name in settings.types):
        texts = by_rules(space.text, question, kind, spec.model_copy(update={"variants": 2}), models)
        for text in islice(texts, _CHECKED_DRAWS if kind.family.checked else _UNCHECKED_DRAWS):
            for edit in _differences(space.text, text, kind.name):
                slips = sum(other[:2] == edit[:2] for other in edits.values())
                if kind.family.checked or (slips < _SLIPS_A_WORD and not _is_another_word(space, edit)):
                    edits.setdefault(edit[:3], edit)
    return replace(space, edits=list(edits.values()))


def _is_another_word(space: Space, edit: TypedEdit) -> bool:
    """A search would soon find that "hops" for "shops" changes the answer, and rightly so."""
    new = set(WORD.findall(edit.new.lower())) - set(WORD.findall(space.text[edit.start : edit.end].lower()))
    return any(question_language(space.question).words.frequency(word) >= _COMMON for word in new)


def _differences(before: str, after: str, type_: str) -> Iterator[TypedEdit]:
    """Word by word for slips. Moved or added words make sense only together, and so are one edit."""
    old, new = list(re.finditer(r"\S+", before)), list(re.finditer(r"\S+", after))
    matcher = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new], autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    if not TYPES[type_].family.checked and len(old) == len(new):
        yield from (TypedEdit(*a.span(), b[0], type_) for a, b in zip(old, new, strict=True) if a[0] != b[0])
    elif all(change[0] == "replace" for change in changes):
        for _, i, j, k, m in changes:
            yield TypedEdit(old[i].start(), old[j - 1].end(), after[new[k].start() : new[m - 1].end()], type_)
    else:
        yield TypedEdit(0, len(before), after, type_)
