"""References in words: whether the reply asserts them, in any of their usual forms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..quantities import quantities
from .amounts import states
from .names import TITLES, find_name, is_personal
from .text import ENGLISH, UNSPACED, Answer, is_negation, sentences, topic, words
from .tokens import Span, Token, is_asked, is_chosen, is_denied, is_hedged, tokens_of

SHORT = 25  # In words. In a longer reply, "or" and "not" are too often innocent to settle the mark.
_ORDERED = re.compile(r"(?i)\b(?:order|sort|sorted|rank|arrange|sequence|respectively)\b")
_ASKS_WHERE = re.compile(r"(?i)\bwhere\b|\b(?:which|what) (?:\w+ )?(?:city|town)\b|\bcapital\b")
_LEAD_IN = re.compile(r"^(?:(?:[Ii]t|[Hh]e|[Ss]he|[Tt]hey) (?:is|was|are|were) |(?:in|on|at|as|by|from|to|for) )+(?=\S)")
_PARTS = re.compile(r",? (?:and|&) |[,;] |、")
_ASIDE = re.compile(r",? (?:whereas|while|although|though) ")
_LINKS = frozenset(("of", "in"))


def by_phrase(answer: Answer, reference: str, references: Sequence[str], question: str, tolerance: float) -> bool | None:
    text = _without_asides(_extent(answer, reference), question)
    search = _Search(text, question, references, tolerance, by_value=bool(quantities(reference)))
    outcomes = [search.says(form) for form in _forms(reference)]
    if search.by_value and not re.search(r"\d", reference):  # "One" in a name is not always read as a number.
        outcomes.append(replace(search, by_value=False).says(reference))
    if any(outcomes):
        return True
    return False if False in outcomes and len(search.tokens) <= SHORT else None


def _extent(answer: Answer, reference: str) -> str:
    """A short statement of the answer is all of it. What follows only explains."""
    said = sentences(answer.final)
    if answer.stated and said and not _PARTS.search(reference) and len(words(said[0])) <= len(words(reference)) + 3:
        return said[0] if not said[0].endswith(":") and re.search(r"[^\W\d]", said[0]) else answer.final
    return answer.final


def _without_asides(text: str, question: str) -> str:
    """Drops a clause of contrast, if the main clause says more of what was asked."""
    if not _ASIDE.search(text):
        return text
    subject, kept = topic(question), []
    for sentence in sentences(text):
        main, *rest = _ASIDE.split(sentence, maxsplit=1)
        is_aside = rest and len(topic(main) & subject) > len(topic(rest[0]) & subject)
        kept.append(main if is_aside else sentence)
    return "\n".join(kept)


def _forms(reference: str) -> list[str]:
    """As written, without what is in brackets or only leads in, and each side of an "or"."""
    bare = _LEAD_IN.sub("", re.sub(r' \([^()]*\)|(?<=\w) "\w+"(?= \w)', "", reference))
    nicknamed = re.sub(r'^\w+ "(\w+)"(?= \w)', r"\1", reference)
    sides = [] if _PARTS.search(bare) else bare.split(" or ")
    return list(dict.fromkeys([reference, bare, nicknamed, *sides]))


@dataclass(frozen=True)
class _Search:
    text: str
    question: str
    references: Sequence[str]
    tolerance: float
    by_value: bool

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return tokens_of(self.text, self.by_value)

    @cached_property
    def asked(self) -> tuple[Token, ...]:
        return tokens_of(self.question, self.by_value)

    @cached_property
    def asked_words(self) -> set[str]:
        return {token.key for token in self.asked}

    def says(self, reference: str) -> bool | None:
        """The whole reference, or else each of its parts."""
        outcome = self._asserts(reference)
        parts = [part for part in _PARTS.split(reference) if words(part)]
        if outcome is not None or len(parts) < 2:
            return outcome
        if _ASKS_WHERE.search(self.question) and " and " not in reference and self._places(parts[0]):
            return True
        if not all(self._asserts(part) for part in parts):
            return None
        closed = all(re.fullmatch(r"(?i)[\W\d]+|yes|no|true|false", part) for part in parts)
        if _ORDERED.search(self.question) or (closed and " and " not in reference):
            places = [min(self._spans(tokens_of(part, self.by_value))) for part in parts]
            return places == sorted(set(places))
        return True

    def _places(self, town: str) -> bool:
        """Whether the reply names the town of "Paris, Texas", and puts it in no other region."""
        spans = self._exact(tokens_of(town, self.by_value), self.tokens)
        following = [self.tokens[end] for _, end in spans if end < len(self.tokens)]
        return bool(self._asserts(town)) and not any(token.capital and token.gap == ", " for token in following)

    def _asserts(self, phrase: str) -> bool | None:
        wanted = tokens_of(phrase, self.by_value)
        if not wanted:
            return None
        echoes = list(self._exact(wanted, self.asked))
        negative = any(map(is_negation, self.asked_words))
        outcome = None
        for start, end in self._spans(wanted):
            begins, ends = self.tokens[start].start, self.tokens[end - 1].end
            if is_denied(self.text, self.tokens, start, end, negative) or is_hedged(self.text, begins, ends, self.references):
                outcome = False
            elif not is_asked(self.text, ends) and (not echoes or is_chosen(self.tokens, (start, end), self.asked, echoes)):
                return True
        return outcome

    def _spans(self, wanted: Sequence[Token]) -> Iterator[Span]:
        yield from self._exact(wanted, self.tokens)
        if is_personal(wanted, self.question):
            yield from find_name(wanted, self.tokens, self.asked_words)
        elif len(wanted) > 1 and not re.search(f"[{UNSPACED}]", wanted[0].key):
            yield from self._loose(wanted)
            yield from self._shortened(wanted)

    def _same(self, wanted: Token, token: Token) -> bool:
        if wanted.quantity and token.quantity and not wanted.key.startswith("0"):
            return states(token.quantity, wanted.quantity, 0.0 if wanted.quantity.date else self.tolerance)
        return token.key == wanted.key or token.unmarked in _noun_forms(wanted.key)

    def _exact(self, wanted: Sequence[Token], tokens: Sequence[Token]) -> Iterator[Span]:
        """Word for word, or with other spaces and hyphens, as "e-mail" is "email"."""
        joined = "".join(token.key for token in wanted)
        may_join = joined.isalpha()
        for start, token in enumerate(tokens if wanted else ()):
            stretch = tokens[start : start + len(wanted)]
            if len(stretch) == len(wanted) and all(map(self._same, wanted, stretch)):
                yield start, start + len(wanted)
            elif may_join and joined.startswith(token.key):
                for end in range(start + 1, min(start + len(wanted) + 3, len(tokens)) + 1):
                    pieces = tokens[start:end]
                    spaced = len(joined) < 7 and any(piece.gap == " " for piece in pieces[1:])
                    if not spaced and "".join(piece.key for piece in pieces) == joined:
                        yield start, end

    def _loose(self, wanted: Sequence[Token]) -> Iterator[Span]:
        """The content words close together. They may change places around "of", or around a number."""
        content = [token for token in wanted if token.key not in _LINKS]
        for start, token in enumerate(self.tokens):
            if len(content) < 2 or not any(self._same(word, token) for word in content):
                continue
            window = self.tokens[start : start + len(content) + 2]
            places = [next((at for at, near in enumerate(window) if self._same(word, near)), -1) for word in content]
            if min(places) != 0 or len(set(places)) < len(places):
                continue
            stretch = window[: max(places) + 1]
            extra = [near.key for at, near in enumerate(stretch) if at not in places]
            if any(near.opens_sentence for near in stretch[1:]) or any(map(is_negation, extra)) or "or" in extra:
                continue
            numbers = sum(word.quantity is not None for word in content)
            linked = len(content) < len(wanted) or bool(_LINKS & set(extra))
            inverted = len(content) == 2 and (numbers == 1 or "," in stretch[-1].gap) and not extra
            is_name = all(word.capital for word in content)
            if places == sorted(places):
                fits = not (is_name or numbers) or set(extra) <= _LINKS | {"to", "and", "through", "until"}
            else:
                fits = inverted or (linked and numbers < 2 and set(extra) <= _LINKS and not self._both_linked(wanted, extra))
            if fits:
                yield start, start + len(stretch)

    @staticmethod
    def _both_linked(wanted: Sequence[Token], extra: list[str]) -> bool:
        """ "The history of art" is "art history", but not "the art of history"."""
        return bool(extra) and any(token.key in _LINKS for token in wanted)

    def _shortened(self, wanted: Sequence[Token]) -> Iterator[Span]:
        """Without a title, or the words at either end that the question supplies: "Pacific", to "which ocean"."""
        kept = [at for at, token in enumerate(wanted) if token.key not in TITLES and not _noun_forms(token.key) & self.asked_words and token.key not in _LINKS]
        core = wanted[kept[0] : kept[-1] + 1] if kept else ()
        if len(core) == len(wanted) or all(token.key in ENGLISH.function_words or token.quantity for token in core):
            return
        for start, end in self._exact(core, self.tokens):
            following = self.tokens[end : end + 1]
            other_name = any(token.capital and token.gap == " " and token.key not in self.asked_words for token in following)
            if not other_name and (self.tokens[start].capital or not all(token.capital for token in wanted) or len(self.tokens) == len(core)):
                yield start, end


@lru_cache(maxsize=65_536)
def _noun_forms(word: str) -> frozenset[str]:
    """A word with its singular and plural, if the dictionary has it as a noun. Names are left as they are."""
    from lemminflect import getAllInflections, getAllLemmas  # Slow to import.

    bases = getAllLemmas(word, "NOUN").get("NOUN", ()) if len(word) > 2 else ()
    forms = (form for base in bases for own in getAllInflections(base, "NOUN").values() for form in own)
    return frozenset((word, *bases, *forms))
