"""References in words: whether the reply asserts them, in any of their usual forms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..quantities import quantities
from .amounts import states
from .answer import Answer
from .names import QUALIFIERS, TITLES, find_name, is_personal
from .stance import is_asked, is_chosen, is_denied, is_hedged
from .text import ENGLISH, is_negation, sentences, topic, words
from .tokens import Span, TextToken, keys_of, tokens_of

_SHORT = 25  # In words. In a longer reply, "or" and "not" are too often innocent to settle the mark.
_SHORTEST_COMPOUND = 7  # In letters. Shorter words are often spelt by two neighbours by chance.
_ORDERED = re.compile(r"(?i)\b(?:order|sort|sorted|rank|arrange|sequence|respectively)\b")
_ASKS_WHERE = re.compile(r"(?i)\bwhere\b|\b(?:which|what) (?:\w+ )?(?:city|town)\b|\bcapital\b")
_LEAD_IN = re.compile(r"^(?:(?i:it|he|she|they) (?:is|was|are|were) |(?:in|on|at|as|by|from|to|for) )+")
_PARTS = re.compile(r",? (?:and|&) |[,;] |、")
_CLOSED = re.compile(r"(?i)[\W\d]+|yes|no|true|false")  # In a list of these, the order is the answer.
_CONTRAST = re.compile(r",? (?:whereas|while|although|though|but) ")


def by_phrase(
    answer: Answer, reference: str, references: Sequence[str], question: str, tolerance: float
) -> bool | None:
    text = _without_asides(_extent(answer, reference), question)
    search = _Search(text, question, references, tolerance, by_value=bool(quantities(reference)))
    outcomes = [search.says(form) for form in _forms(reference)]
    if search.by_value and not re.search(r"\d", reference):  # "One" in a name is not always read as a number.
        outcomes.append(replace(search, by_value=False).says(reference))
    if any(outcomes):
        return True
    return False if False in outcomes and len(search.tokens) <= _SHORT else None


def _extent(answer: Answer, reference: str) -> str:
    """A short statement of the answer is all of it. What follows only explains."""
    said = sentences(answer.final)
    stated = answer.stated or answer.final.startswith(("It is ", "It's ", "It was "))
    if not stated or not said or _PARTS.search(reference):
        return answer.final
    is_short = len(words(said[0])) <= len(words(reference)) + 3
    is_heading = said[0].endswith(":") or not re.search(r"[^\W\d]", said[0])
    return said[0] if is_short and not is_heading else answer.final


def _without_asides(text: str, question: str) -> str:
    """Drops a clause of contrast, if the main clause says more of what was asked."""
    if not _CONTRAST.search(text):
        return text
    subject, kept = topic(question), []
    for sentence in sentences(text):
        main, *rest = _CONTRAST.split(sentence, maxsplit=1)
        asserts = not any(map(is_negation, words(main)))
        is_aside = rest and asserts and len(topic(main) & subject) > len(topic(rest[0]) & subject)
        kept.append(main if is_aside else sentence)
    return "\n".join(kept)


def _forms(reference: str) -> list[str]:
    """As written, without what is in brackets or only leads in, each side of an "or", and "art history"."""
    bare = _LEAD_IN.sub("", re.sub(r" \([^()]*\)", "", reference))
    sides = [] if _PARTS.search(bare) else bare.split(" or ")
    compound = re.sub(r"^(?:the )?(\w+) of (\w+)$", r"\2 \1", bare)
    return list(dict.fromkeys([reference, bare, *sides, compound]))


@dataclass(frozen=True)
class _Search:
    text: str
    question: str
    references: Sequence[str]
    tolerance: float
    by_value: bool

    @cached_property
    def tokens(self) -> tuple[TextToken, ...]:
        return tokens_of(self.text, self.by_value)

    @cached_property
    def asked(self) -> tuple[TextToken, ...]:
        return tokens_of(self.question, self.by_value)

    @cached_property
    def asked_words(self) -> set[str]:
        return set(keys_of(self.asked))

    def says(self, reference: str) -> bool | None:
        """The whole reference, or else each of its parts."""
        outcome = self._asserts(reference)
        parts = [part for part in _PARTS.split(reference) if words(part)]
        if outcome is not None or len(parts) < 2:
            return outcome
        is_set = " and " in reference
        if not is_set and _ASKS_WHERE.search(self.question) and self._names_town(parts[0]):
            return True
        if not all(map(self._asserts, parts)):
            return None
        if _ORDERED.search(self.question) or (not is_set and all(map(_CLOSED.fullmatch, parts))):
            places = [min(self._spans(tokens_of(part, self.by_value))) for part in parts]
            return places == sorted(set(places))
        return True

    def _names_town(self, town: str) -> bool:
        """Whether the reply names the town of "Paris, Texas", and puts it in no other region."""
        spans = self._exact(tokens_of(town, self.by_value), self.tokens)
        following = [self.tokens[end] for _, end in spans if end < len(self.tokens)]
        return bool(self._asserts(town)) and not any(token.capital and token.gap == ", " for token in following)

    def _asserts(self, phrase: str) -> bool | None:
        """False if the phrase is there only to be denied or hedged."""
        wanted = tokens_of(phrase, self.by_value)
        if not wanted:
            return None
        text, tokens = self.text, self.tokens
        echoes = list(self._exact(wanted, self.asked))
        negative_question = any(map(is_negation, self.asked_words))
        outcome = None
        for span in self._spans(wanted):
            if is_denied(text, tokens, span, negative_question) or is_hedged(text, tokens, span, self.references):
                outcome = False
            elif is_asked(text, tokens, span) or self._is_qualified(span):
                continue
            elif not echoes or is_chosen(tokens, span, self.asked, echoes):
                return True
        return outcome

    def _is_qualified(self, span: Span) -> bool:
        """Whether the word before makes it another thing, as in "West Virginia" and "non-renewable"."""
        if span[0] == 0:
            return False
        before, first = self.tokens[span[0] - 1], self.tokens[span[0]]
        if before.key in ("non", "anti", "ex"):
            return first.gap in ("-", " ")
        return before.capital and before.key in QUALIFIERS and first.continues_name

    def _spans(self, wanted: Sequence[TextToken]) -> Iterator[Span]:
        yield from self._exact(wanted, self.tokens)
        if is_personal(wanted, self.question):
            yield from find_name(wanted, self.tokens, self.asked_words)
        else:
            yield from self._shortened(wanted)

    def _same(self, wanted: TextToken, token: TextToken) -> bool:
        if wanted.quantity and token.quantity and not re.match(r"0\d", wanted.key):
            # A number without a unit is a name here, as in "Apollo 11", so it must be exact.
            return states(token.quantity, wanted.quantity, self.tolerance if wanted.quantity.unit else 0.0)
        return token.key == wanted.key or token.unmarked in _noun_forms(wanted.key)

    def _exact(self, wanted: Sequence[TextToken], tokens: Sequence[TextToken]) -> Iterator[Span]:
        """Word for word, or with other spaces and hyphens, as "e-mail" is "email"."""
        joined = "".join(keys_of(wanted))
        for start, token in enumerate(tokens if wanted else ()):
            stretch = tokens[start : start + len(wanted)]
            if len(stretch) == len(wanted) and all(map(self._same, wanted, stretch)):
                yield start, start + len(wanted)
            elif joined.isalpha() and joined.startswith(token.key):
                for end in range(start + 1, min(start + len(wanted) + 3, len(tokens)) + 1):
                    spaced = any(piece.gap == " " for piece in tokens[start + 1 : end])
                    if "".join(keys_of(tokens[start:end])) == joined and (
                        len(joined) >= _SHORTEST_COMPOUND or not spaced
                    ):
                        yield start, end

    def _shortened(self, wanted: Sequence[TextToken]) -> Iterator[Span]:
        """Without a title, or the words at either end that the question supplies: "Pacific", to "which ocean"."""
        kept = [at for at, token in enumerate(wanted) if not self._may_be_left_out(token)]
        core = wanted[kept[0] : kept[-1] + 1] if kept else ()
        if len(core) == len(wanted) or all(token.quantity for token in core):
            return
        is_name = all(token.capital for token in wanted)
        is_all = len(self.tokens) == len(core)
        if not is_all and all(token.key in ENGLISH.function_words for token in core):
            return
        for start, end in self._exact(core, self.tokens):
            following = self.tokens[end : end + 1]
            other_name = any(token.continues_name and token.key not in self.asked_words for token in following)
            if is_all or (not other_name and (self.tokens[start].capital or not is_name)):
                yield start, end

    def _may_be_left_out(self, token: TextToken) -> bool:
        if not token.key.isascii():  # It may be one character of a word.
            return False
        return token.key in TITLES or token.key in ("of", "in") or bool(_noun_forms(token.key) & self.asked_words)


@lru_cache(maxsize=65_536)
def _noun_forms(word: str) -> frozenset[str]:
    """A word with its singular and plural, if the dictionary has it as a noun. Names are left as they are."""
    from lemminflect import getAllInflections, getAllLemmas  # Slow to import.

    forms = {word}
    for base in getAllLemmas(word, "NOUN").get("NOUN", ()) if len(word) > 2 else ():
        forms.update([base], *getAllInflections(base, "NOUN").values())
    return frozenset(forms)
