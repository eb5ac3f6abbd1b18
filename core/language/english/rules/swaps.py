"""Swaps from a lexicon, inflected to match, and kept only where a masked language model agrees.

`synonym` and `preposition` are nothing more than this, and `formal` builds on it. assets/lexicons/README.md gives the
lexicons' format.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from ....assets import load_asset
from ...change import Change
from ...passage import Passage, positions
from ...rules import Edit, Tools, mixtures
from ..forms import article, inflect, lemma, lemmas
from ..tags import Token, tokens
from ..vocabulary import BE, DETERMINERS, HAVE, MODALS, SUBJECTS, is_negation

_MOST_PLACES = 10
_A_FURTHER_WORD = 3.0
_FORMS = {
    "noun": ("NN", "NNS"),
    "verb": ("VB", "VBZ", "VBD", "VBN", "VBG"),
    "adjective": ("JJ", "JJR", "JJS"),
    "adverb": ("RB",),
    "phrase": ("",),
}
_BEFORE_VERB = SUBJECTS | MODALS | {"to", "not", "who"}
_BEFORE_PARTICIPLE = "|".join(sorted(BE | HAVE | {"get", "gets", "got"}))
_PARTICIPLE = re.compile(rf"\b({_BEFORE_PARTICIPLE})\b[^,.;?]*$", re.IGNORECASE)
_ARTICLE = re.compile(r"\b([Aa])n? $")
_MENTION = re.compile(r"\b(word|term|called|named|spell|define|meaning of) $", re.IGNORECASE)


@dataclass(frozen=True)
class Swap:
    """One form of a lexicon entry. `before` and `after` are patterns that the text around it must match."""

    spelling: str
    part: str
    form: str
    replacements: tuple[str, ...]
    before: str
    after: str


def synonym(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Replace about one word in four, and at least two, as far as the lexicon allows."""
    places = fitting_swaps("synonyms", passage, random, tools)
    return mixtures(passage.text, places, max(2, round(len(passage.text.split()) / 4)), random, gap=0)


def preposition(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    return mixtures(passage.text, fitting_swaps("prepositions", passage, random, tools), 3, random)


def listed_edits(name: str, passage: Passage, tools: Tools) -> list[list[Edit]]:
    """For each place in the text that has any, the edits that a lexicon offers there."""
    found = listed_swaps(name, passage, tools.option_words)
    edits = ([_edit(passage, start, swap, new) for new in swap.replacements] for start, swap in found)
    return [[(start, end, lead + new) for start, end, lead, new in place] for place in edits]


def fitting_swaps(name: str, passage: Passage, random: Random, tools: Tools) -> list[list[Edit]]:
    """The same, for a few places, and only where a masked model finds that they fit."""
    text, limits = passage.text, load_asset(f"lexicons/{name}.toml")["fit"]
    found = list(listed_swaps(name, passage, tools.option_words))
    found = random.sample(found, min(len(found), _MOST_PLACES))
    # The first edit at each place puts the original back, so that it is scored like the others.
    edits = [[_edit(passage, start, swap, new) for new in (swap.spelling, *swap.replacements)] for start, swap in found]
    gaps = [(text[:start] + lead, new, text[end:]) for place in edits for start, end, lead, new in place]
    scores = iter(tools.fit(gaps))
    places = []
    for _, *swaps in edits:
        floor = max(limits["least"], next(scores) - limits["most_loss"])
        # Each further word of a phrase costs probability, however well the phrase fits.
        fitting = [edit for edit in swaps if next(scores) >= floor - _A_FURTHER_WORD * edit[3].count(" ")]
        places.append([(start, end, lead + new) for start, end, lead, new in fitting])
    return [place for place in places if place]


@cache
def lexicon(name: str) -> dict[str, list[Swap]]:
    """Every form of every entry, under its first word, the longest first."""
    asset, patterns = load_asset(f"lexicons/{name}.toml"), load_asset("lexicons/contexts.toml")["patterns"]
    swaps = defaultdict(list)
    for part, forms in _FORMS.items():
        for word, entries in asset.get(part, {}).items():
            for entry in entries if isinstance(entries, list) else [entries]:
                fields = {"by": entry} if isinstance(entry, str) else entry
                before, after = (fields.get(key, "").format(**patterns) for key in ("before", "after"))
                for form in fields.get("forms", forms):
                    replacements = tuple(filter(None, (inflect(base, form) for base in fields["by"].split(", "))))
                    if (spelling := inflect(word, form)) and replacements:
                        swaps[spelling.split()[0]].append(Swap(spelling, part, form, replacements, before, after))
    return {first: sorted(found, key=lambda swap: -len(swap.spelling)) for first, found in swaps.items()}


def listed_swaps(name: str, passage: Passage, option_words: frozenset[str] = frozenset()) -> Iterator[tuple[int, Swap]]:
    """The entries that apply, each with its start."""
    text, words = passage.text, tokens(passage)
    fixed = positions(match.span() for match in _fixed_phrases().finditer(text))
    present, reached = {token.word for token in words}, 0

    def in_option(phrase: str) -> bool:
        return bool(option_words) and any(option_words & {word, lemma(word)} for word in phrase.split())

    for index, token in enumerate(words):
        before = text[max(token.start - 120, 0) : token.start]
        swaps = [
            swap
            for swap in lexicon(name).get(token.word, [])
            if token.start >= reached
            and swap.part in ("phrase", _part_of_speech(words, index))
            and not in_option(swap.spelling)
            and _applies(swap, passage, token.start, before)
            and fixed.isdisjoint(range(token.start, token.start + len(swap.spelling)))
        ]
        if {"VBD", "VBN"} <= {swap.form for swap in swaps}:
            swaps = [swap for swap in swaps if swap.form != ("VBD" if _PARTICIPLE.search(before) else "VBN")]
        for swap in swaps[:1]:
            # A synonym that is already in the text is being told apart from this word.
            unused = tuple(new for new in swap.replacements if swap.part == "phrase" or new not in present)
            if unused := tuple(new for new in unused if not in_option(new)):
                reached = token.start + len(swap.spelling)
                yield token.start, replace(swap, replacements=unused)


def swaps_made(name: str, change: Change) -> Iterator[tuple[str, str]]:
    """The entries by which a variant differs from its original, each as its words before and after."""
    for _, swap in listed_swaps(name, change.old.passage):
        for new in swap.replacements:
            before, after = (
                len(_pattern(rf"\b{re.escape(new)}\b").findall(text.raw)) for text in (change.old, change.new)
            )
            if after > before:
                yield swap.spelling, new


def _applies(swap: Swap, passage: Passage, start: int, before: str) -> bool:
    end = start + len(swap.spelling)
    after = passage.text[end : end + 200]
    # An entry that holds a negation keeps it: "do not", "don't".
    negates = any(map(is_negation, swap.spelling.split())) and not passage.is_literal(start, end)
    return (
        passage.text[start:end].lower().replace("’", "'") == swap.spelling
        and (passage.is_free(start, end) or negates)
        # Not part of a longer word, and not itself what the question asks about.
        and not re.match(r"[\w'’-]| means?\b", after)
        and not _MENTION.search(before)
        and (not swap.before or bool(_pattern(rf"(?:{swap.before})(?<! ) *\Z").search(before)))
        and (not swap.after or bool(_pattern(rf" ?+(?:{swap.after})").match(after)))
    )


@cache
def _pattern(text: str) -> re.Pattern[str]:
    """There are more patterns than `re` keeps, and few of them are needed for any one text."""
    return re.compile(text, re.IGNORECASE | re.DOTALL)


def _fixed_phrases() -> re.Pattern[str]:
    phrases = load_asset("lexicons/contexts.toml")["fixed_phrases"].strip().replace(",\n", "|").replace(", ", "|")
    return _pattern(rf"\b(?:{phrases})(?:e?s)?\b")


def _part_of_speech(words: list[Token], index: int) -> str | None:
    """The lexicon's tag for the word, corrected by its neighbour: "the purchase", but "to purchase"."""
    part = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}.get(words[index].tag[:2])
    previous = words[index - 1].word if index else ""
    following = words[index + 1] if index + 1 < len(words) else None
    if part == "noun" and following and following.tag == "NN" and "VERB" not in lemmas(following.word):
        return None  # The first half of a compound, such as "couch potato".
    if part == "verb" and previous in DETERMINERS - {"this", "these", "those"}:
        return "noun" if words[index].tag in ("VB", "VBP", "VBZ", "VBG") else "adjective"
    if part == "noun" and (previous in _BEFORE_VERB or not previous) and not words[index].word.endswith("s"):
        return "verb"
    return part


def _edit(passage: Passage, start: int, swap: Swap, word: str) -> tuple[int, int, str, str]:
    """Where a replacement goes, the "a" or "an" that suits it if there is one, and the word with any capital."""
    end = start + len(swap.spelling)
    new = word[0].upper() + word[1:] if passage.text[start].isupper() else word
    lead = _ARTICLE.search(passage.text, max(start - 3, 0), start)
    if not lead or not passage.is_free(*lead.span()):
        return start, end, "", new
    return lead.start(), end, f"{lead[1]}{article(word)[1:]} ", new
