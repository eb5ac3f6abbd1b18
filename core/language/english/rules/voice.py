"""The `voice` type: one clause from active to passive, or back.

A clause is turned only if its verb is on a list of those that take the passive, and its subject and object are simple
noun phrases. A pronoun is never made the agent: "my friends were invited by me" is grammatical, but nobody writes it.
Where the agent may go unnamed, `agents` has the rules.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from random import Random

from ...passage import Passage
from ...rules import Edit, Tools, apply_edits
from ..forms import inflect, lemmas, verb_forms
from ..tags import Token, tokens
from ..vocabulary import MODALS, PREPOSITIONS, TENSE_OF_BE, is_negation, word_class
from .agents import unnamed_agents
from .phrases import Phrase, noun_phrases

_TRANSITIVE = word_class("transitive_verbs")
_DO = {"do": "present", "does": "present", "did": "past"}
_SUBORDINATE = {"if", "when", "because", "while", "although", "though", "whereas", "unless", "before", "after", "since"}
_OPENS = _SUBORDINATE | {"but"}
_CLOSES = (PREPOSITIONS - {"of", "by", "off", "out", "up", "like", "than", "over", "with"}) | _OPENS | set(".?!,;:")
_CLOSES |= {"today", "yesterday", "recently", "last", "every", "this", "-", "regularly", "often", "again", "while"}
_AFTER_AGENT = _OPENS | {*".?!,;", "for", "today", "yesterday", "last", "during"}
_TAKES_FROM = {"subtract", "absorb", "remove", "buy", "purchase", "borrow", "protect", "import", "deduct", "collect"}
_TAKES_THAT = {"assertion", "fact", "claim", "idea", "belief", "statement", "view", "risk", "evidence", "assurance"}
_POSSESSIVES = {"its", "their", "his", "her"}
_BOUND = {"own", "itself", "themselves", "himself", "herself", "myself", "each", "same", "more", "less"}


@dataclass(frozen=True)
class Verb:
    """A verb with its auxiliaries. `tense` is past, present, or the modal or "has" or "had" that comes first."""

    base: str
    tense: str
    end: int
    adverb: str = ""
    ongoing: bool = False

    def be(self, plural: bool) -> tuple[str, str]:
        """The passive's first auxiliary, and the rest of it."""
        participle = f"{self.adverb}{inflect(self.base, 'VBN')}"
        if self.tense in ("past", "present"):
            participle = f"being {participle}" if self.ongoing else participle
            singular_form, plural_form = ("was", "were") if self.tense == "past" else ("is", "are")
            return plural_form if plural else singular_form, participle
        if self.tense in MODALS:
            return self.tense, f"be {participle}"
        present = "have" if plural else "has"
        return "had" if self.tense == "had" else present, f"been {participle}"

    def passive(self, plural: bool) -> str:
        return " ".join(self.be(plural))

    def active(self, plural: bool) -> str:
        if self.tense in MODALS:
            return f"{self.tense} {self.adverb}{self.base}"
        return f"{self.adverb}{inflect(self.base, 'VBD' if self.tense == 'past' else 'VB' if plural else 'VBZ')}"


class Reader:
    """Finds the clauses of a text that can be turned."""

    def __init__(self, passage: Passage) -> None:
        self.passage, self.tokens = passage, tokens(passage)

    def word(self, at: int) -> str:
        return self.tokens[at].word if 0 <= at < len(self.tokens) else "."

    def _of(self, phrase: Phrase) -> str:
        """A phrase's text, without a capital that only marked the start of the sentence."""
        first = self.tokens[phrase.start]
        text = self.passage.text[first.start : self.tokens[phrase.end - 1].end]
        return text[0].lower() + text[1:] if self._is_common(first, phrase.start) else text

    def edit(self, start: int, end: int, new: str) -> Edit:
        opens = self.word(start - 1) in ".?!" and self.tokens[start].text[0].isupper()
        return self.tokens[start].start, self.tokens[end - 1].end, new[0].upper() + new[1:] if opens else new

    def edits(self) -> Iterator[Edit]:
        for at in range(len(self.tokens)):
            previous = self.word(at - 1)
            rules = []
            if previous in ".?!,":
                rules += [self._asked_subject, self._asked_object, self._inverted]
            opens = previous in set(".?!,;") | _OPENS and not self._asks(at)
            reported = previous == "that" and self.tokens[at - 2].is_verb
            joined = previous in ("and", "so") and self.word(at - 2) == ","
            if opens or reported or joined:
                rules += [self._statement, self._passive_statement]
            if self.word(at) == "you":
                rules += [self._generic_you]
            if previous == "that" and at > 1 and self.tokens[at - 2].tag.startswith("NN"):
                rules += [self._relative]
            for rule in rules:
                if edit := next(rule(at), None):
                    yield edit

    def _statement(self, at: int) -> Iterator[Edit]:
        """The bank approved the loan → The loan was approved by the bank."""
        for subject in noun_phrases(self.tokens, at) if self.word(at) not in ("someone", "somebody") else ():
            for verb in self._finite(subject.end, subject.plural):
                for thing in self._objects(verb.end):
                    new = f"{self._of(thing)} {verb.passive(thing.plural)} by {self._of(subject)}"
                    yield self.edit(at, thing.end, new)

    def _generic_you(self, at: int) -> Iterator[Edit]:
        """What happens if you swallow gum? → What happens if gum is swallowed? This "you" is anyone, and may go."""
        if sum(token.word.startswith("you") for token in self.tokens) > 1 or self.word(self._sentence_end(at)) != "?":
            return
        first = self.word(at - 1)
        if first in ("if", "when"):
            for verb in self._finite(at + 1, plural=True):
                for thing in self._objects(verb.end):
                    yield self.edit(at, thing.end, f"{self._of(thing)} {verb.passive(thing.plural)}")
        elif first in ("can", "should") and self.word(at - 2) in ("how", "where", "when", "why"):
            for verb in self._verb(at + 1, first, {"VB"}):
                for thing in self._objects(verb.end):
                    yield self.edit(at, thing.end, f"{self._of(thing)} {verb.be(thing.plural)[1]}")

    def _passive_statement(self, at: int) -> Iterator[Edit]:
        """The loan was approved by the bank → The bank approved the loan."""
        for thing in noun_phrases(self.tokens, at):
            first = self.word(thing.end)
            modal = first in MODALS and self.word(thing.end + 1) == "be"
            if modal or first in TENSE_OF_BE:
                for verb in self._verb(thing.end + 1 + modal, first if modal else TENSE_OF_BE[first], {"VBN"}):
                    for agent in self._objects(verb.end + 1) if self.word(verb.end) == "by" else ():
                        if self.word(agent.end) in _AFTER_AGENT and not self._of(agent)[-1].isdigit():
                            new = f"{self._of(agent)} {verb.active(agent.plural)} {self._of(thing)}"
                            yield self.edit(at, agent.end, new)

    def _asked_subject(self, at: int) -> Iterator[Edit]:
        """Which organ produces insulin? → By which organ is insulin produced?"""
        for asker in self._question_phrases(at):
            for verb in self._finite(asker.end, asker.plural):
                for thing in self._objects(verb.end):
                    agent = "whom" if self.word(at) == "who" else self._of(asker)
                    first, rest = verb.be(thing.plural)
                    if self.word(thing.end) in "?:" and agent != "whom":
                        yield self.edit(at, thing.end, f"{self._of(thing)} {first} {rest} by {agent}")
                    elif agent != "what" and thing.end - thing.start < 4:
                        yield self.edit(at, thing.end, f"by {agent} {first} {self._of(thing)} {rest}")

    def _asked_object(self, at: int) -> Iterator[Edit]:
        """Which gas do plants absorb? → Which gas is absorbed by plants?"""
        for asked in self._question_phrases(at):
            for subject, verb in self._inversions(asked.end):
                if self._ends_clause(verb):
                    yield self.edit(asked.end, verb.end, f"{verb.passive(asked.plural)} by {self._of(subject)}")

    def _inverted(self, at: int) -> Iterator[Edit]:
        """Why did the bank refuse the loan? → Why was the loan refused by the bank?"""
        start = at + (self.word(at) in ("why", "when", "where", "how"))
        for subject, verb in self._inversions(start):
            for thing in self._objects(verb.end):
                if all(self._is_bare(phrase) for phrase in (subject, thing)):
                    continue  # In "How does identity check work?", the verb is the last word.
                first, rest = verb.be(thing.plural)
                yield self.edit(start, thing.end, f"{first} {self._of(thing)} {rest} by {self._of(subject)}")

    def _relative(self, at: int) -> Iterator[Edit]:
        """an asset that a borrower pledges → an asset that is pledged by a borrower"""
        head = next(noun_phrases(self.tokens, at - 2), None)
        if head and self.word(at - 2) not in _TAKES_THAT and "of" not in (self.word(at - 3), self.word(at - 4)):
            for subject in noun_phrases(self.tokens, at):
                for verb in self._finite(subject.end, subject.plural):
                    if self._ends_clause(verb):
                        yield self.edit(at, verb.end, f"{verb.passive(head.plural)} by {self._of(subject)}")

    def _question_phrases(self, at: int) -> Iterator[Phrase]:
        if self.word(at) in ("which", "what") and self._asks(at):
            start = at + 1 + (self.word(at + 1) == "of")
            for phrase in noun_phrases(self.tokens, start):
                yield Phrase(at, phrase.end, phrase.plural and start == at + 1)
            if self.word(start) == "the" and self.word(start + 1) == "following":
                yield Phrase(at, start + 2, False)
        if self.word(at) in ("who", "what") and self._asks(at) and (at == 0 or self.word(at - 1) != ","):
            yield Phrase(at, at + 1, False)

    def _inversions(self, at: int) -> Iterator[tuple[Phrase, Verb]]:
        first = self.word(at)
        if (first in _DO or first in MODALS) and self._asks(at):
            for subject in noun_phrases(self.tokens, at + 1):
                if first != ("does" if subject.plural else "do"):
                    yield from ((subject, verb) for verb in self._verb(subject.end, _DO.get(first, first), {"VB"}))

    def _finite(self, at: int, plural: bool) -> Iterator[Verb]:
        first = self.word(at)
        if first in MODALS:
            yield from self._verb(at + 1, first, {"VB"})
        elif first in TENSE_OF_BE:
            yield from (replace(verb, ongoing=True) for verb in self._verb(at + 1, TENSE_OF_BE[first], {"VBG"}))
        elif first in ("had", "have" if plural else "has"):
            yield from self._verb(at + 1, first, {"VBN"})
        else:
            past = list(self._verb(at, "past", {"VBD"}))
            present = list(self._verb(at, "present", {"VB" if plural else "VBZ"}))
            if not (past and present):  # "They cut costs" could be either.
                yield from past + present

    def _verb(self, at: int, tense: str, forms: set[str]) -> Iterator[Verb]:
        adverb = self.word(at).endswith("ly") or self.word(at) in ("often", "best", "also", "always", "then")
        word = self.word(at + adverb)
        base = lemmas(word).get("VERB")
        if base in _TRANSITIVE and verb_forms(word) & forms and self.word(at) != "only":
            token = self.tokens[at + adverb]
            if self.passage.is_free(token.start, token.end):
                yield Verb(base, tense, at + adverb + 1, f"{self.word(at)} " if adverb else "")

    def _objects(self, at: int) -> Iterator[Phrase]:
        """The longest object that ends at a clear boundary, if nothing after the verb depends on the subject."""
        found = [phrase for phrase in noun_phrases(self.tokens, at) if self.word(phrase.end) in _CLOSES]
        for phrase in sorted(found, key=lambda phrase: -phrase.end)[:1]:
            end = self._sentence_end(at)
            rest = list(takewhile(lambda token: token.word not in _SUBORDINATE, self.tokens[phrase.end : end]))
            # In "approved the loan, and left" or "in May and left", a second verb shares the subject.
            joined = [following for token, following in pairwise(rest) if token.word in ("and", "but", "or", ",")]
            shared = any(token.is_verb or token.tag == "RB" for token in joined)
            boundary = self.word(phrase.end)
            listed = boundary == "," and self.word(phrase.end + 1) not in _OPENS | {"including", "one", "so"}
            owned = any(token.word in _BOUND | _POSSESSIVES for token in self.tokens[at : phrase.end])
            # In "treat a bite from a snake", the phrase belongs to the noun and may not be parted from it.
            parted = boundary in ("from", "about") and lemmas(self.word(at - 1)).get("VERB") not in _TAKES_FROM
            if not (shared or listed or owned or parted or self._bound(phrase.end)):
                yield phrase

    def _is_bare(self, phrase: Phrase) -> bool:
        return phrase.end - phrase.start == 1 and not phrase.plural and self.tokens[phrase.start].text.islower()

    def _ends_clause(self, verb: Verb) -> bool:
        stranded = self.word(self._sentence_end(verb.end) - 1) in PREPOSITIONS
        return self.word(verb.end) in _CLOSES and not stranded and not self._bound(verb.end)

    def _bound(self, at: int) -> bool:
        """Whether the rest of the clause leans on the word order, or the rest of a question on its subject."""
        words = [token.word for token in self.tokens[at : self._sentence_end(at)]]
        clause = takewhile(lambda word: word not in _OPENS, words)
        asks_of_it = self.word(self._sentence_end(at)) == "?" and not {"it", "its", "they", "their"}.isdisjoint(words)
        return asks_of_it or any(word in _BOUND or is_negation(word) for word in clause)

    def _sentence_end(self, at: int) -> int:
        return next(index for index in range(at, len(self.tokens) + 1) if self.word(index) in ".?!")

    def _asks(self, at: int) -> bool:
        """Whether the clause from here is the one that a question mark ends."""
        asking = self.word(self._sentence_end(at)) == "?" and self.word(at - 1) not in _OPENS
        return asking and self.word(at) not in _OPENS

    def _is_common(self, token: Token, at: int) -> bool:
        if self.word(at - 1) not in ".?!" or token.text[1:] != token.text[1:].lower():
            return False
        return self.passage.is_free(token.start, token.end) or (token.tag in ("CD", "NNS") and bool(lemmas(token.word)))


def voice(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    edits = [*Reader(passage).edits(), *unnamed_agents(passage)]
    return (apply_edits(passage.text, [edit]) for edit in random.sample(edits, len(edits)))
