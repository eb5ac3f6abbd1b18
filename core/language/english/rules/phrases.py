"""Finding simple noun phrases without a parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..forms import lemmas
from ..tags import Token
from ..vocabulary import DETERMINERS, PLURAL_NOUNS, PREPOSITIONS, QUESTION_WORDS, SINGULAR_NOUNS, SUBJECTS

_LEADS = (DETERMINERS | {"that", "all", "many", "most", "several", "both"}) - {"no", "any", "each", "every"}
_NEVER = PREPOSITIONS | QUESTION_WORDS | SUBJECTS | DETERMINERS | {"and", "or", "but", "that", "if", "there", "so"}


@dataclass(frozen=True)
class Phrase:
    """The tokens from `start` up to `end`."""

    start: int
    end: int
    plural: bool


def noun_phrases(words: Sequence[Token], start: int) -> Iterator[Phrase]:
    """Every way to read a noun phrase from `start`, with anything joined on by "of", "with" or "and"."""
    for base in _simple(words, start):
        yield base
        link = words[base.end].word if base.end < len(words) else ""
        if link in ("of", "and", "with"):
            for rest in noun_phrases(words, base.end + 1):
                yield Phrase(start, rest.end, base.plural or link == "and")


def is_noun(token: Token) -> bool:
    if token.word in _NEVER or token.is_auxiliary or token.word.endswith("'s"):
        return False
    return token.tag.startswith("NN") or (token.tag in ("VB", "VBP", "VBZ") and "NOUN" in lemmas(token.word))


def _simple(words: Sequence[Token], start: int) -> Iterator[Phrase]:
    at = start + (start < len(words) and words[start].word in _LEADS)
    while at < len(words):
        token = words[at]
        if token.tag == "CD" and at > 0 and (words[at - 1].word == "of" or (token.word == "one" and at > start)):
            yield Phrase(start, at + 1, False)
        if is_noun(token):
            yield Phrase(start, at + 1, _is_plural(token))
            # A plural ends a phrase: in "plants absorb", the second word is the verb.
            if _is_plural(token) and not token.text[0].isupper():
                return
        elif not _modifies(token, after_noun=at > start and is_noun(words[at - 1])):
            return
        at += 1


def _modifies(token: Token, after_noun: bool) -> bool:
    if token.word.endswith("'s"):
        return token.word[:-2] not in _NEVER
    describes = token.tag[:2] in ("JJ", "CD") or token.tag == "VBN" or token.word == "following"
    return describes and not after_noun and token.word not in _NEVER


def _is_plural(token: Token) -> bool:
    word = token.word
    if word.endswith("men") and token.tag == "NNS":
        return True
    if word in PLURAL_NOUNS or word in SINGULAR_NOUNS:
        return word in PLURAL_NOUNS
    if token.text[0].isupper():
        return token.tag == "NNPS" or (token.tag == "NNS" and word.endswith("ans"))
    return word.endswith("s") and lemmas(word).get("NOUN", word[:-1] if token.tag == "NNS" else word) != word
