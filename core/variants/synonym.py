"""The `synonym` type: swaps from a lexicon, inflected to match, and kept only where a masked language model agrees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from ..assets import load_asset
from .generator import Edit, Tools, apply_edits
from .protected import Passage
from .tags import DETERMINERS, SUBJECTS, Token, tokens

# A synonym must be this likely in its gap, and no further than this below the original word (natural logs).
LEAST_FIT = -10.0
MOST_LOSS = 7.0
_MOST_GAPS = 12
_FORMS = {
    "noun": ("NN", "NNS"),
    "verb": ("VB", "VBZ", "VBD", "VBN", "VBG"),
    "adjective": ("JJ", "JJR", "JJS"),
    "adverb": ("RB",),
}
_BEFORE_VERB = SUBJECTS | {"to", "can", "could", "will", "would", "should", "must", "may", "might", "not", "who"}
_PERFECT = re.compile(r"\b(is|are|was|were|be|been|being|has|have|had|get|gets|got)\b[^,.;?]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Swap:
    """One form of a lexicon entry. `before` and `after` are patterns that the text around the word must match."""

    part: str
    form: str
    synonyms: tuple[str, ...]
    before: re.Pattern[str] | None
    after: re.Pattern[str] | None


def synonym(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Replace about one word in eight, as far as the lexicon allows; then single words, for more variants."""
    options = _fitting(passage, _candidates(passage, random), tools)
    most = max(1, round(len(passage.text.split()) / 8))
    for size in range(min(most, len(options)), 0, -1):
        for _ in range(8):
            chosen: list[Edit] = []
            for edits in random.sample(options, size):
                edit = random.choice(edits)
                # Each swap was tested beside the original words, so two swaps may not touch.
                if all(edit[0] > other[1] + 1 or other[0] > edit[1] + 1 for other in chosen):
                    chosen.append(edit)
            yield apply_edits(passage.text, chosen)
    yield from (apply_edits(passage.text, [edit]) for edits in options for edit in edits)


@cache
def lexicon() -> dict[str, list[Swap]]:
    """Every inflected form in `assets/lexicons/synonyms.toml`, with its swaps."""
    asset = load_asset("lexicons/synonyms.toml")
    swaps = defaultdict(list)
    for part, forms in _FORMS.items():
        for word, entry in asset[part].items():
            fields = {"by": entry} if isinstance(entry, str) else entry
            before, after = (fields.get(key, "").format(**asset["patterns"]) for key in ("before", "after"))
            patterns = (
                re.compile(rf"(?:{before}) \Z", re.IGNORECASE) if before else None,
                re.compile(rf" ?+(?:{after})", re.IGNORECASE) if after else None,
            )
            for form in fields.get("forms", forms):
                synonyms = tuple(filter(None, (_inflect(each, form) for each in fields["by"].split(", "))))
                if (spelling := _inflect(word, form)) and synonyms:
                    swaps[spelling].append(Swap(part, form, synonyms, *patterns))
    return dict(swaps)


def _inflect(word: str, form: str) -> str | None:
    from lemminflect import getInflection

    if form in ("NN", "VB", "JJ", "RB"):
        return word
    spellings = getInflection(word, form, inflect_oov=form[0] != "J")
    return str(spellings[0]) if spellings else None


def _candidates(passage: Passage, random: Random) -> list[tuple[Token, list[str]]]:
    text, words = passage.text, tokens(passage)
    fixed = [match.span() for match in _fixed_phrases().finditer(text)]
    present = {token.word for token in words}
    found = []
    for index, token in enumerate(words):
        swaps = lexicon().get(token.word, [])
        if not swaps or not passage.is_free(token.start, token.end):
            continue
        before, after = text[max(token.start - 80, 0) : token.start], text[token.end :]
        # A word that is itself the subject of the question cannot be replaced.
        mentioned = re.search(r"\b(word|term|called|named|spell|define|meaning of) $", before, re.IGNORECASE)
        if mentioned or re.match(r" means?\b", after) or any(start <= token.start < end for start, end in fixed):
            continue
        swaps = [
            swap
            for swap in swaps
            if swap.part == _part_of_speech(words, index)
            and (not swap.before or swap.before.search(before))
            and (not swap.after or swap.after.match(after))
        ]
        if {"VBD", "VBN"} <= {swap.form for swap in swaps}:
            swaps = [swap for swap in swaps if swap.form != ("VBD" if _PERFECT.search(before) else "VBN")]
        # A synonym that is already in the text is being told apart from this word.
        synonyms = [each for swap in swaps[:1] for each in swap.synonyms if each not in present]
        if synonyms:
            found.append((token, synonyms))
    return random.sample(found, min(len(found), _MOST_GAPS))


@cache
def _fixed_phrases() -> re.Pattern[str]:
    phrases = re.split(r",\s*", load_asset("lexicons/synonyms.toml")["fixed_phrases"].strip())
    return re.compile(rf"\b(?:{'|'.join(phrases)})(?:e?s)?\b", re.IGNORECASE)


def _part_of_speech(words: list[Token], index: int) -> str | None:
    """The lexicon's tag for the word, corrected by its neighbour: "the purchase", but "to purchase"."""
    part = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}.get(words[index].tag[:2])
    previous = words[index - 1].word if index else ""
    if part == "verb" and previous in DETERMINERS:
        return "noun"
    if part == "noun" and (previous in _BEFORE_VERB or not previous) and not words[index].word.endswith("s"):
        return "verb"
    return part


def _fitting(passage: Passage, candidates: list[tuple[Token, list[str]]], tools: Tools) -> list[list[Edit]]:
    """For each word that has any, the edits whose synonym fits."""
    text = passage.text
    edits = [[_edit(passage, token, word) for word in (token.word, *synonyms)] for token, synonyms in candidates]
    gaps = []
    for start, end, new in (edit for group in edits for edit in group):
        article, space, word = new.rpartition(" ")
        gaps.append((text[:start] + article + space, word, text[end:]))
    scores = iter(tools.masked_model().fit(gaps) if gaps else [])
    options = []
    for _, *swaps in edits:
        floor = max(LEAST_FIT, next(scores) - MOST_LOSS)
        options.append([edit for edit in swaps if next(scores) >= floor])
    return [group for group in options if group]


def _edit(passage: Passage, token: Token, word: str) -> Edit:
    """Put a word in a token's place, with its capital, and with "a" or "an" to suit."""
    new = word.capitalize() if token.text[0].isupper() else word
    article = re.search(r"\b([Aa])n? $", passage.text[: token.start])
    if not article or not passage.is_free(*article.span()):
        return token.start, token.end, new
    vowel = re.match(r"(?!eu|one|uni|us[aeu]|ut[ie])[aeiou]|hon|hour", word)
    return article.start(), token.end, f"{article[1]}{'n' if vowel else ''} {new}"
