"""The `casual` and `speech` types: a message as it is texted, and as it is dictated."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from ....assets import load_asset
from ...passage import Passage
from ...rules import Edit, Tools, apply_edits
from ..forms import lemma
from ..tags import Token, tokens
from ..vocabulary import ACRONYMS, DETERMINERS, WITH_APOSTROPHE, WORDS
from .sentences import sentences
from .swaps import listed_edits

STYLES = load_asset("lexicons/styles.toml")
HOMOPHONES: dict[str, str] = STYLES["speech"]["homophones"]
_BARE = {word: bare for bare, word in WITH_APOSTROPHE.items()} | {"it's": "its"}
_SHARE_SHORTENED, _SHARE_MISHEARD = 0.8, 0.6
_WORDS_A_SLIP = 12  # A filler, and a homophone, for about so many words.
_BEFORE_PAUSE = {"and", "but", "because", "if", "that", "when"}


def casual(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    shorter = [random.choice(edits) for edits in listed_edits("casual", passage, tools)]
    marks = ",.!" if len(sentences(passage)) < 3 else ","  # A longer text could not be read without its full stops.
    while passage.free_words:
        chosen = [edit for edit in shorter if random.random() < _SHARE_SHORTENED]
        short = replace(passage, text=apply_edits(passage.text, chosen))
        edits = [(token.start, token.end, _texted(token)) for token in tokens(short)]
        edits = [edit for edit in edits if edit[2] != short.text[edit[0] : edit[1]]]
        text = _without(replace(passage, text=apply_edits(short.text, _free(short, edits))), marks)
        yield re.sub(r"(?<=\w) ?[.?!]+\s*\Z", "", text) if not passage.ends_in_data else text


def speech(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    words = tokens(passage)
    heard = [token for token in words if token.text in HOMOPHONES and passage.is_free(token.start, token.end)]
    heard = [token for token in heard if not tools.option_words & {lemma(token.word), lemma(HOMOPHONES[token.word])}]
    pauses = [
        token.end
        for token, following in pairwise(words[1:])
        if token.word in _BEFORE_PAUSE or (token.is_verb and following.word in DETERMINERS)
        if passage.is_free(token.end - 1, token.end + 1) and following.text[0].isalpha()
    ]
    most = 1 + len(words) // _WORDS_A_SLIP
    while passage.free_words:
        edits = [
            (token.start, token.end, HOMOPHONES[token.text])
            for token in random.sample(heard, min(most, len(heard)))
            if random.random() < _SHARE_MISHEARD
        ]
        edits += [
            (at, at, f" {random.choice(STYLES['speech']['pauses'])}")
            for at in random.sample(pauses, min(most, len(pauses)))
        ]
        said = _without(replace(passage, text=apply_edits(passage.text, edits)), ",.?!;")
        yield f"{random.choice(STYLES['speech']['openings'])} {said.strip()}"


def _free(passage: Passage, edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if not passage.is_literal(edit[0], edit[1])]


def _capitalised_openers(passage: Passage) -> Iterator[Token]:
    """First words whose capital marks no name."""
    for sentence in sentences(passage):
        first, rest = sentence.tokens[0], sentence.tokens[1:2]
        ordinary = WORDS.is_known(first.word) and not any(token.text.istitle() and token.word != "i" for token in rest)
        is_word = first.text[1:].islower() or first.text == "A"
        if is_word and first.word[:2] != "i'" and (sentence.opens_plainly or ordinary):
            yield first


def _texted(token: Token) -> str:
    """Names keep their capitals, and words their apostrophes where they would spell others: "we're", "I'll"."""
    if token.word in _BARE:
        return _BARE[token.word]
    return token.text.lower() if token.word in ACRONYMS or token.word.partition("'")[0] == "i" else token.text


def _without(passage: Passage, marks: str) -> str:
    """Without these marks, and without the capitals that only opened a sentence. A list keeps its commas."""
    edits = [(first.start, first.end, first.text.lower()) for first in _capitalised_openers(passage)]
    for sentence in sentences(passage):
        lists = sentence.words.count(",") > 1 and {"and", "or"} & set(sentence.words) and ";" not in marks
        dropped = [token for token in sentence.tokens if token.text in ",;" and not lists] + sentence.marks
        edits += [(mark.start, mark.end, "") for mark in dropped if mark.text in marks and _is_spaced(passage, mark)]
    return re.sub(r"(?<=\w)  (?=\w)", " ", apply_edits(passage.text, _free(passage, edits))).rstrip(" ")


def _is_spaced(passage: Passage, mark: Token) -> bool:
    """Its loss would join no two words, and run no two numbers together."""
    after = passage.text[mark.end : mark.end + 2]
    return not after[:1].isalnum() and not (passage.text[mark.start - 1].isdigit() and after[1:].isdigit())
