"""The words that an instruction works on. To reword them would be to set another task."""

import re
from collections.abc import Iterator

from ..words import Span

_MATERIAL = (
    r"(?:\w+ ){0,2}?(?:words?|letters|lists?|sentences?|texts?|strings?|phrases?|names|items|sequences?|paragraphs?|"
    r"passages?|reviews?|lines?)\b"
)
_TASKS = (
    "sort|arrange|alphabeti[sz]e|reverse|translate|count|spell|unscramble|proofread|correct|rewrite|rephrase|"
    "paraphrase|repeat|copy|capitali[sz]e|concatenate|extract|classify|summari[sz]e"
)
# What follows one of these, to the end of the text, is the data.
_LEAD_IN = re.compile(
    rf"\b(?:these|following|given) {_MATERIAL}[^.?:\n]{{0,120}}[.?:\n]"
    rf"|(?:\bthis {_MATERIAL}|\b{_MATERIAL} below|\balphabetical|(?:^|[.?!] |please |you )(?:{_TASKS})\b)"
    r"[^.?:\n]{0,120}(?::\s|\n)",
    re.IGNORECASE,
)
# A word that is spoken of, and not used.
_MENTION = re.compile(
    r"\b(?:the word|spell|spelling of|unscramble|rhymes? with|anagram of|(?:synonym|antonym) (?:of|for)|"
    r"(?:opposite|plural|past tense) of|(?:letters?|vowels|consonants|syllables|\w['’]s) (?:are |are there )?(?:in|of))"
    r" (?:the word )?(?!(?:the|an?|for|of|that|this|my|your|to|is)\b)(\w+)|\bwhat does (\w+) mean\b(?<!\bit mean)",
    re.IGNORECASE,
)


def spans(text: str) -> Iterator[Span]:
    if (lead_in := _LEAD_IN.search(text)) and (data := text[lead_in.end() :].lstrip()):
        yield len(text) - len(data), len(text.rstrip())
    for mention in _MENTION.finditer(text):
        yield mention.span(1 if mention[1] else 2)
