"""The parts of a text that no meaning-preserving type may change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .words import WORD, Span, Words

_SIGN = r"[-+−–*/×÷·=<>≤≥≠≈^±]"
_OPERAND = r"(?:[^\s?]{0,40}?[^\s?,.;:]|\?)"
_PATTERNS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"```.*?(?:```|\Z)|`[^`\n]+`",  # code
        r"(?m:^(?: {4}|\t)[^\n]+)",  # indented code
        r"\"[^\"]*\"|“[^“”]*”|«[^«»]*»",  # quotations
        r"(?<!\w)['‘](?=\S)(?:[^'‘’\n]|(?<=\w)['’](?=\w))+(?<=\S)['’](?!\w)",
        r"\$\$.+?\$\$|\$(?=[^\s$])[^$\n]*[^\s$]\$(?!\d)|\$\w\$|\\\(.+?\\\)|\\\[.+?\\\]",  # LaTeX
        r"\{[^{}]*\}|\[[^\[\]\n]*\]|</?\w[^<>\n]*>",  # placeholders, JSON and tags
        rf"(?<!\S){_OPERAND}(?: +(?:(?![-–]){_SIGN}|[=!<>]=) +{_OPERAND}(?=[?,.;:]*(?:\s|\Z)))+",  # spaced formulas
        r"\b(?:[^\W\d_]\.){2,}|\b(?:Mr|Mrs|Ms|Dr|Prof|St|No|vs|etc|Inc|Ltd|Corp|Co)\.",  # abbreviations
        r"(?<!\w)\(\w{1,3}\)|\b(?:vitamin|clause|section|option|type|plan|class) [a-z]\b",  # labels
        r"(?<=\d) ?(?:[kmcμ]?[gml]|km|lbs?|oz|mph|[ap]m|bps?)\b",  # units
    )
]
# A run of characters without spaces is technical if it holds a digit, a symbol, or a dot or bracket between letters.
_TECHNICAL = re.compile(r"[\d_@#$€£¥%&=+*^<>|~\\×÷≤≥°]|\w[.(]\w|\w\(\)|://|^/\w|/\w+/|^--?\w")
_NAME_LINKS = (" ", ". ", "-", " of ", " of the ")
_NEXT_NAME = re.compile(r"\s*[A-Z]\w")
_CHUNK = re.compile(r"\S+")


@dataclass(frozen=True)
class Passage:
    """A text with its protected spans: numbers, names, negations, quotations, code, formulas, URLs, a task's data and
    given terms."""

    text: str
    vocabulary: Words
    terms: Sequence[str] = ()

    @cached_property
    def literal_spans(self) -> list[Span]:
        """Protected stretches that may hold several words, and whose inside is not ordinary language."""
        spans = [match.span() for pattern in _PATTERNS for match in pattern.finditer(self.text)]
        spans += self.vocabulary.task_data(self.text)
        for chunk in _CHUNK.finditer(self.text):
            if _TECHNICAL.search(chunk[0]):
                spans.append((chunk.start(), chunk.start() + len(chunk[0].rstrip("?!.,;:"))))
        for term in self.terms:
            pattern = r"\s+".join(map(re.escape, term.split()))
            found = re.finditer(rf"(?<!\w){pattern}(?:e?s)?(?!\w)", self.text, re.IGNORECASE)
            spans += [match.span() for match in found]
        return spans

    @cached_property
    def spans(self) -> list[Span]:
        return [*self.literal_spans, *self._protected_words()]

    @cached_property
    def _locked(self) -> frozenset[int]:
        return positions(self.spans)

    @cached_property
    def _literal(self) -> frozenset[int]:
        return positions(self.literal_spans)

    def is_free(self, start: int, end: int) -> bool:
        return self._locked.isdisjoint(range(start, end))

    def is_literal(self, start: int, end: int) -> bool:
        """An empty stretch, where something would be inserted, is literal if both its sides are."""
        if start == end:
            return self._literal.issuperset((start - 1, start))
        return not self._literal.isdisjoint(range(start, end))

    @cached_property
    def ends_in_data(self) -> bool:
        return any(end >= len(self.text.rstrip()) for _, end in self.vocabulary.task_data(self.text))

    @cached_property
    def uncapitalised_names(self) -> set[str]:
        return self.vocabulary.uncapitalised_names(self.text)

    @cached_property
    def free_words(self) -> list[re.Match[str]]:
        """The words that may change. A lone letter other than "a" is a symbol."""
        words = (word for word in WORD.finditer(self.text) if len(word[0]) > 1 or word[0] in "aA")
        return [word for word in words if self.is_free(*word.span())]

    def survives_in(self, variant: str) -> bool:
        """Whether a variant keeps every protected span, and has gained no negation or number."""
        wanted = Counter(self.text[start:end] for start, end in set(self.spans))
        kept = all(variant.count(part) >= min(count, self.text.count(part)) for part, count in wanted.items())
        return kept and self._logic_words(variant) == self._logic_words(self.text)

    def _protected_words(self) -> Iterator[Span]:
        name_end = None
        for word in WORD.finditer(self.text):
            if self._is_name(word):
                yield word.span()
                # The link in "Bank of England" belongs to the name.
                if name_end is not None and self.text[name_end : word.start()] in _NAME_LINKS:
                    yield name_end, word.start()
                name_end = word.end()
            elif self.vocabulary.is_logic_word(word[0]):
                yield word.span()

    def _is_name(self, word: re.Match[str]) -> bool:
        """Any word with a capital, except a common sentence opener: "Bill" and "Apple" cannot be told from nouns."""
        stem = re.split("['’]", word[0])[0]
        if word[0] == word[0].lower():
            return stem in self.uncapitalised_names
        if stem.lower() in self.vocabulary.always_capitalised:
            return False
        before = self.text[max(word.start() - 4, 0) : word.start()]
        opens = not before.strip() or bool(re.search(r"(?:[.?!:][\"”')]?\s|\n|[¿¡])\s*\Z", before))
        if self.vocabulary.before_nouns and stem.istitle() and self._follows_determiner(word):
            return False
        if not opens or stem[1:] != stem[1:].lower():
            return True
        if stem.lower() in self.vocabulary.names_or_openers:
            return bool(_NEXT_NAME.match(self.text, word.end()))
        return not self.vocabulary.is_opener(stem.lower())

    def _follows_determiner(self, word: re.Match[str]) -> bool:
        before = self.text[max(word.start() - 12, 0) : word.start()].lower().split()
        return not self.vocabulary.before_nouns.isdisjoint(before[-1:])

    def _logic_words(self, text: str) -> Counter[str]:
        return Counter(word.lower() for word in WORD.findall(text) if self.vocabulary.is_logic_word(word))


def positions(spans: Iterable[Span]) -> frozenset[int]:
    return frozenset(position for start, end in spans for position in range(start, end))
