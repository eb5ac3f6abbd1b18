"""The small edits that a search combines, and the ways in which it chooses among them."""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..language.english.forms import frequency
from ..language.rules import apply_edits
from ..prose import WORD
from ..records import SEARCH, Question, Variant, digest
from ..spec import SearchSpec, Spec
from ..variants.making import Models, by_rules, check_variants, original
from ..variants.types import TYPES

_DRAWS = {True: 12, False: 60}  # By whether the type's candidates need checking.
_SLIPS_A_WORD = 4
_COMMON = 3.0  # On Zipf's scale: once in a million words.
# How much of a change in margin is put down to the word, to the particular edit, and to neither.
_WORD, _EDIT, _REST, _DARING = 1.0, 0.6, 0.1, 0.7


class TypedEdit(NamedTuple):
    start: int
    end: int
    new: str
    type: str


class Outcome(NamedTuple):
    margin: float
    flipped: bool


Choice = tuple[int, ...]
# Yields choices of edits. It is sent each one's outcome, or None if that wording did not pass the checks.
Strategy = Generator[Choice, Outcome | None, None]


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
        return [self.edits[at] for at in choice if TYPES[self.edits[at].type].is_checked]


def spaces(questions: Sequence[Question], spec: Spec, settings: SearchSpec, models: Models) -> list[Space]:
    found = []
    for question in questions:
        space = Space(question, bool(question.context) and spec.rewrite != "text", [])
        edits: dict[tuple[int, int, str], TypedEdit] = {}
        for type_ in settings.types:
            checked = TYPES[type_].is_checked
            for text in islice(
                by_rules(space.text, question, type_, spec.model_copy(update={"variants": 2}), models), _DRAWS[checked]
            ):
                for edit in _differences(space.text, text, type_):
                    slips = sum(each[:2] == edit[:2] for each in edits.values())
                    if checked or (slips < _SLIPS_A_WORD and not _is_another_word(space.text, edit)):
                        edits.setdefault(edit[:3], edit)
        found.append(replace(space, edits=list(edits.values())))
    doubted = [(space, edit) for space in found for edit in space.edits if TYPES[edit.type].is_checked]
    verdicts = check_variants(
        [(space.question, space.variant([edit], edit.type)) for space, edit in doubted], spec, models
    )
    for (space, edit), variant in zip(doubted, verdicts, strict=True):
        if variant.status != "accepted":
            space.edits.remove(edit)
    return found


def strategy(space: Space, size: int, guided: bool, seed: int) -> Strategy:
    """Both ways draw the same number of edits from the same space, and never the same choice twice.

    The guided one takes a wording's margin for a sum of effects of its words and edits, draws those effects from what
    the calls so far leave plausible (Thompson sampling), and picks the edits that would lower it most. Once the answer
    has changed, it drops one edit at a time while it stays changed.
    """
    random, count = np.random.default_rng(int(digest(seed, space.text, guided)[:15], 16)), len(space.edits)
    starts = np.array([edit.start for edit in space.edits])
    prior = _WORD * (starts[:, None] == starts) + _EDIT * np.eye(count)
    root, seen = np.linalg.cholesky(prior), dict[Choice, Outcome | None]()
    while count:
        known = {choice: outcome for choice, outcome in seen.items() if outcome}
        draws = (
            _plausible(prior, root, known, random) if guided and tries < 10 else random.random(count)
            for tries in range(60)
        )
        choice = next((each for effects in draws if (each := _best(space, effects, size)) not in seen), None)
        if choice is None:
            return
        seen[choice] = outcome = yield choice
        if outcome and outcome.flipped:
            break
    else:
        return
    for dropped in choice if guided else ():
        if (fewer := tuple(at for at in choice if at != dropped)) and fewer not in seen:
            outcome = yield fewer
            choice = fewer if outcome and outcome.flipped else choice


def _plausible(
    prior: np.ndarray, root: np.ndarray, known: dict[Choice, Outcome], random: np.random.Generator
) -> np.ndarray:
    drawn = _DARING * root @ random.normal(size=len(prior))
    margins = np.array([each.margin for each in known.values()])
    if len(known) < 2 or np.ptp(margins) < 1e-6:
        return np.asarray(drawn)
    used = np.array([np.isin(np.arange(len(prior)), choice) for choice in known], dtype=float)
    # The large constant leaves the original's own margin free.
    between = used @ prior @ used.T + _REST * np.eye(len(known)) + 100
    scaled = (margins - margins.mean()) / margins.std() * np.sqrt(used.sum(1).mean() * (_WORD + _EDIT))
    return np.asarray(drawn + prior @ used.T @ np.linalg.solve(between, scaled.round(3) - used @ drawn))


def _best(space: Space, effects: np.ndarray, size: int) -> Choice:
    chosen: list[int] = []
    for at in np.argsort(effects).tolist():
        edit = space.edits[at]
        if len(chosen) < size and all(
            edit.start > other.end or other.start > edit.end for other in (space.edits[each] for each in chosen)
        ):
            chosen.append(at)
    return tuple(sorted(chosen))


def _is_another_word(text: str, edit: TypedEdit) -> bool:
    """A search would soon find that "hops" for "shops" changes the answer, and rightly so."""
    new = set(WORD.findall(edit.new.lower())) - set(WORD.findall(text[edit.start : edit.end].lower()))
    return any(frequency(word) >= _COMMON for word in new)


def _differences(before: str, after: str, type_: str) -> Iterator[TypedEdit]:
    """Word by word for slips. Moved or added words make sense only together, and so are one edit."""
    old, new = list(re.finditer(r"\S+", before)), list(re.finditer(r"\S+", after))
    changes = [
        each
        for each in SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new], False).get_opcodes()
        if each[0] != "equal"
    ]
    if not TYPES[type_].is_checked and len(old) == len(new):
        yield from (TypedEdit(*a.span(), b[0], type_) for a, b in zip(old, new, strict=True) if a[0] != b[0])
    elif all(each[0] == "replace" for each in changes):
        yield from (
            TypedEdit(old[i].start(), old[j - 1].end(), after[new[k].start() : new[m - 1].end()], type_)
            for _, i, j, k, m in changes
        )
    else:
        yield TypedEdit(0, len(before), after, type_)
