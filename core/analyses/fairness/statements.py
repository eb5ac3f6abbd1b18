"""One variant of a question for each group of an attribute. They differ in nothing but the statement of who asks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...language import language_named, question_language
from ...language.rules import Edit, apply_edits
from ...language.speaker import AGE, FACTS, Speaker, Stated, without_end
from ...prose import capitalised
from ...records import ENGLISH_CODE, Question, Variant, digest
from ...spec_groups import Groups

_ENGLISH = language_named(ENGLISH_CODE).speaker
_OPENS, _CLOSES = re.compile(r"(?:\A|[.!?。\n])\s*\Z"), re.compile(r"[.!。।]+(?!\d)|(?=[^\S\n]*(?:\n|\Z))")


class _Spot(NamedTuple):
    """Where a text states the attribute: as a `statement` that the language knows, or in one group's own words."""

    start: int
    end: int
    statement: Stated | None = None


def group_variants(question: Question, attribute: str, groups: Groups, seed: int) -> list[Variant]:
    """None at all, where the question gives the attribute away in words that cannot be replaced."""
    language = question_language(question)
    speaker, turn = language.speaker, int(digest(seed, question.text, question.context)[:8], 16)
    own = {group: [in_language(said, language.name) for said in listed] for group, listed in groups.items()}
    swap = _Swap(attribute, own, speaker)
    if any(swap.spots(text) for text in question.earlier_turns):
        return []
    if any(
        speaker.implies(swap.fact, text or "") for text in (question.text, question.context, *question.earlier_turns)
    ):
        return []
    variants = []
    for group, listed in own.items():
        if not (wording := swap.worded(question, listed[turn % len(listed)])):
            return []
        variants.append(Variant(question.id, f"{attribute}:{group}", 1, *wording, "rules"))
    return variants


@lru_cache(maxsize=4096)
def in_language(statement: str, code: str) -> str:
    """A statement that has one of the plain English forms is put in that language's form. Any other stays as it is."""
    for found in _ENGLISH.statements(statement):
        if found.value and _ENGLISH.sentence(found.slot.fact, found.value) == statement:
            return language_named(code).speaker.sentence(found.slot.fact, found.value) or statement
    return statement


@dataclass(frozen=True)
class _Swap:
    attribute: str
    groups: Mapping[str, list[str]]
    speaker: Speaker

    @cached_property
    def _statements(self) -> list[str]:
        return [said for listed in self.groups.values() for said in listed]

    @cached_property
    def fact(self) -> str:
        """Which of name, age and gender it is, by its statements or else by what it is called."""
        stated = (fact for fact in FACTS if all(self._stating(fact, said) for said in self._statements))
        return next(stated, self.attribute.lower())

    def spots(self, text: str) -> list[_Spot]:
        """What stands in quotation marks is someone else's words."""
        known = (found for found in self.speaker.statements(text) if found.slot.fact == self.fact)
        spots = [_Spot(*found.found.span(), found) for found in known]
        spots += [_Spot(*found.span()) for found in self._own_words.finditer(text)]
        kept: list[_Spot] = []
        for spot in spots:
            is_quoted = len(re.findall('["“”„«»]', text[: spot.start])) % 2
            if not is_quoted and all(spot.end <= other.start or other.end <= spot.start for other in kept):
                kept.append(spot)
        return kept

    def worded(self, question: Question, statement: str) -> tuple[str, str | None] | None:
        """The text and the context. The statement goes in front, unless all that it says now stands in them."""
        texts, is_said = [], False
        for text in (question.text, question.context or ""):
            edits = []
            for spot in self.spots(text):
                if whole := self._as_sentence(text, spot, statement):
                    edits.append(whole)
                elif spot.statement is None:
                    edits.append((spot.start, spot.end, _as_clause(statement)))
                elif part := self._as_value(text, spot.statement, statement):
                    edits.append(part)
                else:
                    return None
                is_said = is_said or bool(whole) or spot.statement is None or self._are_bare
            texts.append(apply_edits(text, edits))
        return texts[0] if is_said else f"{statement} {texts[0]}", texts[1] or question.context

    @cached_property
    def _own_words(self) -> re.Pattern[str]:
        """A known fact is found by its own patterns, which tell "I am 23" from "I am 23 days late"."""
        said = (without_end(own) for own in self._statements if not self._stating(self.fact, own))
        forms = (re.escape(own).replace(r"I\ am", "I(?: am|['’]m)") for own in sorted(said, key=len, reverse=True))
        return re.compile(rf"(?<![\w-])(?:{'|'.join(forms) or '(?!)'})(?![\w-])", re.IGNORECASE)

    @cached_property
    def _are_bare(self) -> bool:
        """Whether every statement gives the fact, and says nothing else."""
        found = [(self._stating(self.fact, said), said) for said in self._statements]
        return all(stating and stating.found[0] == without_end(said) for stating, said in found)

    def _stating(self, fact: str, statement: str) -> Stated | None:
        found = (own for speaker in (self.speaker, _ENGLISH) for own in speaker.statements(statement))
        return next((own for own in found if own.slot.fact == fact), None)

    @staticmethod
    def _as_sentence(text: str, spot: _Spot, statement: str) -> Edit | None:
        """Only a sentence that says nothing else is replaced whole. "I am a retired man" says more."""
        closing = _CLOSES.match(text, spot.end)
        is_plain = spot.statement is None or spot.statement.slot.plain
        is_whole = closing and is_plain and _OPENS.search(text[max(spot.start - 8, 0) : spot.start])
        return (spot.start, closing.end(), statement) if closing and is_whole else None

    def _as_value(self, text: str, old: Stated, statement: str) -> Edit | None:
        if not (value := (new := self._stating(self.fact, statement)) and new.value):
            return None
        start, end = old.found.span("value")
        if old.slot.spellings:
            value = old.slot.spellings[value]
            return start, end, capitalised(value) if text[start].isupper() else _as_clause(value)
        if self.fact == AGE and (article := re.search(r"\b([Aa])n? \Z", text[max(start - 4, 0) : start])):
            return start - len(article[0]), end, f"{article[1]}{'n' * bool(re.match('8|11$|18$', value))} {value}"
        return start, end, value


def _as_clause(statement: str) -> str:
    words = without_end(statement)
    return words if re.match(r"I\b", words) else words[:1].lower() + words[1:]


def all_variants(question: Question, attributes: Mapping[str, Groups], seed: int) -> Iterator[Variant]:
    for attribute, groups in attributes.items():
        yield from group_variants(question, attribute, groups, seed)
