"""Words with their likeliest part of speech, from TextBlob's lexicon, which needs no download."""

import re
from dataclasses import dataclass, replace

from ..passage import Passage
from .vocabulary import AUXILIARIES, CONTRACTED, DETERMINERS, WITH_APOSTROPHE

_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|\S")


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    tag: str

    @property
    def word(self) -> str:
        """In lower case, and with any apostrophe that was left out."""
        word = self.text.lower().replace("’", "'")
        return WITH_APOSTROPHE.get(word, word)

    @property
    def is_auxiliary(self) -> bool:
        return self.word in AUXILIARIES or self.word.endswith(tuple(CONTRACTED)) or self.word == "cannot"

    @property
    def is_verb(self) -> bool:
        return self.is_auxiliary or self.tag.startswith("VB")


def tokens(passage: Passage) -> list[Token]:
    """Penn Treebank tags, by word alone. A quotation, formula or protected term is one token, tagged as a name."""
    from textblob.en import parser  # Takes seconds to import.

    literal = {position for start, end in passage.literal_spans for position in range(start + 1, end)}
    spans: list[tuple[int, int]] = []
    for match in _TOKEN.finditer(passage.text):
        if spans and match.start() in literal:
            spans[-1] = (spans[-1][0], match.end())
        else:
            spans.append(match.span())
    texts = [passage.text[start:end] for start, end in spans]
    found = []
    for text, (start, end), (_, tag) in zip(texts, spans, parser.find_tags(texts), strict=True):
        # The lexicon takes "2" and "4" for "to" and "for".
        kind = "CD" if re.fullmatch(r"\W?\d[\d.,]*\w{0,2}%?", text) else "NNP" if start + 1 in literal else tag
        found.append(Token(text, start, end, kind.split("|")[0]))
    return _corrected(found)


def _corrected(words: list[Token]) -> list[Token]:
    """The lexicon takes "today" for a noun, and "my top-up" or "a top up" for none."""
    found: list[Token] = []
    for token in words:
        if token.word == "up" and len(found) > 1 and found[-1].word == "top" and found[-2].word in DETERMINERS:
            first = found.pop()
            token = Token(f"{first.text} {token.text}", first.start, token.end, "NN")
        elif token.word.endswith(("-up", "-ups")):
            token = replace(token, tag="NNS" if token.word.endswith("s") else "NN")
        elif token.word in ("today", "yesterday", "tomorrow"):
            token = replace(token, tag="RB")
        found.append(token)
    return found
