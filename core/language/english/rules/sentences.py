"""A text's sentences, and the parts of a question that puts its auxiliary before its subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...passage import Passage
from ...rules import Edit
from ..forms import inflect, verb_forms
from ..tags import Token, tokens
from ..vocabulary import DETERMINERS, FINITE_BE, HAVE, PREPOSITIONS, QUESTION_WORDS, SUBJECTS, word_class

PRONOUNS = SUBJECTS | {"there", "someone", "somebody", "anyone", "anybody", "something", "anything", "everything"}
DO = {"do": "VB", "does": "VBZ", "did": "VBD"}
_SHORTENED = word_class("shortened")
_STEMS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
_DEGREES = {"long", "much", "many", "often", "old", "soon", "far", "fast", "quickly", "exactly"}
_ENDS_PHRASE = PREPOSITIONS | DETERMINERS | PRONOUNS | QUESTION_WORDS | {"and", "or", "that", "if", "not"}


def affirmed(auxiliary: str) -> str:
    return _STEMS.get(auxiliary, auxiliary.removesuffix("n't"))


@dataclass(frozen=True)
class Sentence:
    """`marks` are those that end it, if it has any."""

    passage: Passage
    tokens: list[Token]
    marks: list[Token]

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @property
    def is_question(self) -> bool:
        return any(mark.text == "?" for mark in self.marks) or self.opens_question(0)

    @property
    def is_own(self) -> bool:
        """Whether it opens with its subject, and speaks of its writer."""
        return bool(re.match(r"(?:i|my)\b|(?:there|the|an?|someone)\b.*\b(?:i|my|me|mine)\b", " ".join(self.words)))

    @property
    def mentions_writer(self) -> bool:
        return not {"i", "my", "me"}.isdisjoint(self.words)

    @property
    def opens_with_literal(self) -> bool:
        return self.passage.is_literal(self.tokens[0].start, self.tokens[0].end)

    def opens_question(self, at: int) -> bool:
        """Whether the order of the words from here is a question's, whatever the final mark."""
        first, second = [*self.words[at : at + 2], "", ""][:2]
        if first.removesuffix("'s") in QUESTION_WORDS:
            verb = next((token for token in self.tokens[at : at + 5] if token.is_auxiliary), None)
            subject_first = second in PRONOUNS | DETERMINERS and "'" not in first
            return not subject_first and (verb is not None or "'" in first or first != "when")
        if not first or "'" in affirmed(first) or not self.tokens[at].is_auxiliary:
            return False
        # "Do the sum" and "Have a look" are no questions.
        return second in PRONOUNS - {"it"} if first in ("do", "have", "don't") else second in PRONOUNS | DETERMINERS

    def part(self, start: int, end: int | None = None) -> str:
        """The text of some tokens. The sentence's first word loses its capital, unless it is a name."""
        if not (chosen := self.tokens[start:end]):
            return ""
        text = self.passage.text[chosen[0].start : chosen[-1].end]
        plain = start == 0 and self.opens_plainly and self.words[0].partition("'")[0] != "i"
        return text[0].lower() + text[1:] if plain else text

    def after(self, end: int) -> str:
        """What follows the tokens up to `end`, with the space before it."""
        return self.passage.text[self.tokens[end - 1].end : self.tokens[-1].end]

    @property
    def opens_plainly(self) -> bool:
        """Whether the first word is no name."""
        first = self.tokens[0]
        return first.is_auxiliary or self.passage.is_free(first.start, first.end)

    def becomes(self, text: str, mark: str | None = None) -> Edit:
        """The sentence replaced. It keeps its capital, and its final mark unless one is given."""
        first, last = self.tokens[0], (self.tokens if mark is None else [*self.tokens, *self.marks])[-1]
        return (
            first.start,
            last.end,
            (text[0].upper() if first.text[0].isupper() else text[0]) + text[1:] + (mark or ""),
        )


def sentences(passage: Passage) -> list[Sentence]:
    found, current = [], Sentence(passage, [], [])
    for token in tokens(passage):
        last = [*current.tokens[-1:], *current.marks][-1:]
        is_mark = token.text in ".?!" and last and (current.marks or not _is_inside(passage, last[0], token))
        if not is_mark and last and (current.marks or "\n" in passage.text[last[0].end : token.start]):
            found.append(current)
            current = Sentence(passage, [], [])
        (current.marks if is_mark else current.tokens).append(token)
    return [*found, current] if current.tokens else found


def _is_inside(passage: Passage, before: Token, mark: Token) -> bool:
    shortened = before.word in _SHORTENED or (len(before.word) == 1 and before.word.isalpha()) or "." in before.word[:2]
    return passage.is_literal(mark.start, mark.start) or (
        mark.text == "." and shortened and mark.end < len(passage.text)
    )


@dataclass(frozen=True)
class Inversion:
    """The question words stand from `start`, then the auxiliary `at`, then the subject up to `rest`."""

    sentence: Sentence
    start: int
    at: int
    rest: int

    @property
    def asks(self) -> str:
        """Nothing, in a question that asks for yes or no."""
        return " ".join(self.sentence.words[self.start : self.at])

    @property
    def auxiliary(self) -> str:
        return self.sentence.words[self.at]

    @property
    def subject(self) -> str:
        return self.sentence.part(self.at + 1, self.rest)

    @property
    def predicate(self) -> list[Token]:
        return self.sentence.tokens[self.rest :]

    def ordered(self, *middle: str, skip: int = 0) -> str:
        """The question words, then these, and then the predicate without its first `skip` tokens."""
        parts = [self.sentence.part(self.start, self.at), *middle, self.sentence.part(self.rest + skip)]
        return " ".join(filter(None, parts))

    def as_statement(self) -> str | None:
        """Why did it fail → why it failed."""
        words = [token.word for token in self.predicate]
        if self.auxiliary not in DO or "not" in words[:2]:
            return self.ordered(self.subject, self.auxiliary)
        at = int(words[0] in ("still", "usually", "always", "normally", "really", "just", "only", "typically", "even"))
        verb = words[at : at + 1] and "VB" in verb_forms(words[at]) and inflect(words[at], DO[self.auxiliary])
        if not verb or (self.auxiliary != "do" and {"and", "or"} & set(words)):
            return None
        return self.ordered(self.subject, *words[:at], verb, skip=at + 1)


def questions(passage: Passage) -> Iterator[Inversion]:
    return filter(None, map(asked_in, sentences(passage)))


def asked_in(sentence: Sentence) -> Inversion | None:
    """The one question that a sentence opens with, or that follows its last comma."""
    words = sentence.words
    commas = [at + 1 for at, word in enumerate(words[:-1]) if word == ","]
    start = next((at for at in (0, *commas[-1:]) if sentence.opens_question(at)), 0)
    if not sentence.is_question and not sentence.opens_question(start):
        return None
    at = _auxiliary(sentence, start)
    if at is None or sentence.passage.is_literal(sentence.tokens[start].start, sentence.tokens[at].end):
        return None
    rest = _after_subject(sentence.tokens, at, " ".join(words[start:at]))
    later = sentence.tokens[at + 1 :]
    asks_again = any(first.is_auxiliary and second.word in SUBJECTS - {"it"} for first, second in pairwise(later))
    joined = any(a.word in ("and", "or") and (b.is_auxiliary or b.word in QUESTION_WORDS) for a, b in pairwise(later))
    return None if rest is None or asks_again or joined else Inversion(sentence, start, at, rest)


def _auxiliary(sentence: Sentence, start: int) -> int | None:
    words = sentence.words[start : start + 6]
    at = next((at for at, token in enumerate(sentence.tokens[start : start + 6]) if token.is_auxiliary), None)
    if at is None or "'" in affirmed(words[at]) or start + at + 1 == len(sentence.words):
        return None
    more = words[1:at]
    if words[0] in ("what", "which"):
        fits = all(word.isalpha() and word not in _ENDS_PHRASE - {"of"} for word in more)
    else:
        fits = words[0] in QUESTION_WORDS and (not more or (more[0] in _DEGREES and not _ENDS_PHRASE & set(more)))
    return start + at if fits or not at else None


def _after_subject(words: list[Token], at: int, asks: str) -> int | None:
    first, auxiliary = words[at + 1], affirmed(words[at].word)
    ends_asking = asks.partition(" ")[0] in ("what", "which", "who") or asks.startswith(("how m", "how l"))
    if first.word in PRONOUNS:
        following = words[at + 2].word if at + 2 < len(words) else ""
        plain = first.word in SUBJECTS | {"there"} or (following not in {"else", *PREPOSITIONS} and not ends_asking)
        return at + 2 if following and plain else None
    if first.is_auxiliary:
        return None
    led = first.word in DETERMINERS | {"that", "all"}
    if not led and (ends_asking or auxiliary in FINITE_BE) and auxiliary not in DO:
        return None
    head = at + 1 + led
    end = next(
        (i for i in range(head, len(words)) if words[i].word in _ENDS_PHRASE or words[i].tag in ",:("), len(words)
    )
    for index in range(head + 1, min(end + 1, len(words), head + 6)):
        before, token = words[index - 1], words[index]
        may_end = before.tag[:2] == "NN" or index == head + 1 == end - 1
        if may_end and _opens_predicate(token, auxiliary, is_last=index == end - 1):
            return index
    return None


def _opens_predicate(token: Token, auxiliary: str, is_last: bool) -> bool:
    """The tagger takes "work" and "cost" for nouns wherever they stand."""
    forms = verb_forms(token.word) if token.text.islower() else set()
    if token.word in ("not", "still"):
        return True
    if auxiliary in FINITE_BE:
        return bool(forms & {"VBG", "VBN"}) and not forms & {"VB"} and token.tag[:2] in ("VB", "JJ")
    if auxiliary in HAVE:
        return "VBN" in forms and token.tag.startswith("VB")
    return "VB" in forms and (token.tag in ("VB", "VBP") or (is_last and token.word in ("work", "cost", "show")))
