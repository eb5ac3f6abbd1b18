"""The `tidy` type: capitals, apostrophes, abbreviations, spelling and punctuation put right."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ....assets import load_asset
from ...passage import Passage, positions
from ...rules import Edit, Tools, apply_edits
from ...spelling import neighbours
from ..forms import article, lemmas
from ..tags import Token
from ..vocabulary import (
    ABBREVIATIONS,
    ACRONYMS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    QUESTION_WORDS,
    WITH_APOSTROPHE,
    WORDS,
    frequency,
    introduced_names,
)
from .sentences import Sentence, sentences

# On Zipf's scale, a misspelling is rare and its correction far commoner. The last is a log-probability.
_RARE, _CLEAR_LEAD, _LEAST_FIT = 3.2, 1.8, -9.0
_SPACING = {r"(?<=\w) +(?=[?!,;.]{1,2}(?:\s|\Z))": "", r"(?<=\S) {2,}(?=\S)": " ", r"(?<=[a-z]{2},)(?=[a-z]{2})": " "}
_NAMES = {name.lower(): name for name in load_asset("lexicons/word_classes.toml")["well_known_names"]}
_NAME = re.compile(rf"\b(?:{'|'.join(_NAMES)})\b", re.IGNORECASE | re.ASCII)
_SUBORDINATORS = {"if", "when", "because", "since", "as", "after", "before", "while", "although", "once", "that"}


def tidy(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """A message has one tidy form. Without the corrected spellings, it is only what to fall back on."""
    yield tidied(passage, tools)
    yield apply_edits(passage.text, mess(passage, bool(tools.option_words)))


def tidied(passage: Passage, tools: Tools) -> str:
    """A word is respelt only if a masked model finds that the other fits, since it may be a name."""
    text, edits = passage.text, []
    for start, end, rights in misspellings(passage):
        fit, right = max(zip(tools.fit([(text[:start], each, text[end:]) for each in rights]), rights, strict=True))
        edits += [(start, end, right)] if fit >= _LEAST_FIT else []
    spelt = apply_edits(text, edits)
    return apply_edits(spelt, mess(replace(passage, text=spelt), bool(tools.option_words)))


def misspellings(passage: Passage) -> Iterator[tuple[int, int, list[str]]]:
    """Each with the words that it may stand for."""
    doubtful = passage.uncapitalised_names - introduced_names(passage.text)
    for word in re.finditer(r"(?<![\w'’-])[a-z]{4,24}(?![\w'’-])", passage.text):
        is_odd = word[0] in doubtful and frequency(word[0]) < _RARE and not passage.is_literal(*word.span())
        if is_odd and (rights := [right for right in neighbours(word[0], WORDS) if _may_correct(word[0], right)]):
            yield word.start(), word.end(), rights


def _may_correct(word: str, right: str) -> bool:
    harmless = WORDS.is_known(right) and not WORDS.is_logic_word(right) and right not in WORDS.sensitive
    return harmless and right[0] == word[0] and frequency(right) >= frequency(word) + _CLEAR_LEAD


def mess(passage: Passage, may_be_stem: bool = False) -> list[Edit]:
    """An edit for everything untidy but spelling. A stem, which an option completes, needs no full stop."""
    edits = [(*gap.span(), new) for pattern, new in _SPACING.items() for gap in re.finditer(pattern, passage.text)]
    names = [(*name.span(), _NAMES[name[0].lower()]) for name in _NAME.finditer(passage.text)]
    named = positions(name[:2] for name in names)
    edits += [(start, end, name) for start, end, name in names if passage.text[start:end] != name]
    found, shouted = sentences(passage), passage.text.isupper() and len(passage.text.split()) > 2
    for sentence in found:
        split = _run_on(sentence)
        for at, token in enumerate(sentence.tokens):
            new = _written_out(sentence.tokens, at, token.text.lower() if shouted else token.text)
            if at in (0, split) and new.partition(" ")[0].islower() and (at or len(sentence.tokens) > 1):
                new = new[0].upper() + new[1:]
            if new != token.text and token.start not in named:
                edits.append((token.start, token.end, new))
        if split:
            before = sentence.tokens[split - 1]
            edits.append((before.start if before.text == "," else before.end, before.end, "."))
        if sentence.marks or sentence is found[-1]:
            edits += _final_mark(sentence, bool(split and sentence.opens_question(split)), may_be_stem)
    return [edit for edit in edits if not passage.is_literal(edit[0], edit[1])]


def _written_out(words: list[Token], at: int, text: str) -> str:
    word, previous = text.lower(), words[at - 1].word if at else ""
    following = words[at + 1] if at + 1 < len(words) else Token("", 0, 0, ".")
    plain = text.islower() or (not at and text.istitle())
    if plain and word in WITH_APOSTROPHE:
        new = WITH_APOSTROPHE[word]
    elif plain and word in ABBREVIATIONS and _is_abbreviation(word, previous, following):
        new = "you're" if word == "ur" and following.tag[:2] in ("VB", "RB", "DT") else ABBREVIATIONS[word]
    elif word == "its" and following.word in DETERMINERS | {"not", "been", "still", "just"}:
        new = "it's"
    elif plain and word in ACRONYMS and _is_acronym(word, previous):
        return ACRONYMS[word]
    elif text in ("a", "an") and len(following.text) > 3 and following.text.islower() and lemmas(following.word):
        return text if following.word in FUNCTION_WORDS or following.word[0] in "hu" else article(following.word)
    else:
        new = text
    new = text[0] + new[1:] if text[0].isupper() and new[0] == word[0] else new
    is_pronoun = following.text.isalpha() or "'" in new or " " in new
    return "I" + new[1:] if re.match(r"i(?:['’ ]|$)", new) and is_pronoun and following.word != "is" else new


def _is_acronym(word: str, previous: str) -> bool:
    """Two are also ordinary words: "busy atm", "a safety pin"."""
    if word == "pin":
        return previous in ("my", "your", "card")
    return word != "atm" or previous in DETERMINERS | PREPOSITIONS | {""}


def _is_abbreviation(word: str, previous: str, following: Token) -> bool:
    """Some stand for other words in other places: "no prob", "I've gotta", "wanna card"."""
    if word == "prob":
        return previous not in DETERMINERS
    if word == "gotta":
        return previous in ("i", "you", "we", "they") and following.is_verb
    return word not in ("wanna", "u") or (previous not in DETERMINERS and following.word not in ("a", "=", "is"))


def _run_on(sentence: Sentence) -> int | None:
    """Where another sentence starts straight after a statement: "I lost my card what do I do", "It failed, I left"."""
    words = sentence.words
    if words[0].partition("'")[0] not in {"i", "my", "the", "there", "it"}:
        return None
    for at, before in enumerate(sentence.tokens[2:-1], 3):
        if _SUBORDINATORS.intersection(words[:at]) and before.text != ",":
            continue
        has_verb = any(token.is_verb for token in sentence.tokens[:at])
        if has_verb and (_follows_comma(sentence, at) if before.text == "," else _asks_at_once(sentence, at)):
            return at
    return None


def _follows_comma(sentence: Sentence, at: int) -> bool:
    words = sentence.words
    if words[:at].count(",") > 1 or {"if", "when"} & set(words[:at]) or {"and", "or"} & set(words[at:]):
        return False
    states = words[at].partition("'")[0] in ("i", "it") and len(words) - at > 3 and not sentence.is_question
    return (
        states or (sentence.opens_question(at) and words[at] not in ("which", "who", "when")) or words[at:] == ["why"]
    )


def _asks_at_once(sentence: Sentence, at: int) -> bool:
    before, verb = sentence.tokens[at - 1], at + (not sentence.tokens[at].is_auxiliary)
    auxiliary, subject = [*sentence.words[verb : verb + 2], "", ""][:2]
    leads_on = (
        before.word in PREPOSITIONS | QUESTION_WORDS | {"and", "but", "or", "so", "me", "know", "-"}
        or before.tag in ":("
    )
    inverted = auxiliary in ("do", "can", "should", "could", "will", "did", "would") and subject in ("i", "you")
    return inverted and sentence.opens_question(at) and not leads_on


def _final_mark(sentence: Sentence, ends_asking: bool, may_be_stem: bool) -> Iterator[Edit]:
    last, marks = sentence.tokens[-1], "".join(mark.text for mark in sentence.marks)
    asks = ends_asking or sentence.is_question
    if not marks:
        unfinished = may_be_stem or last.word in DETERMINERS - {"this"} or last.word in ("is", "are", "called")
        is_whole = last.text[-1].isalnum() and len(sentence.tokens) > 1 and (asks or not unfinished)
        after = [at + 1 for at, word in enumerate(sentence.words) if word == ","][-1:]
        if is_whole and not sentence.passage.ends_in_data:
            yield last.end, last.end, "?" if asks or any(map(sentence.opens_question, after)) else "."
    elif (right := "?" if asks and marks != "!" else marks[0]) != marks and marks != "...":
        yield sentence.marks[0].start, sentence.marks[-1].end, right
