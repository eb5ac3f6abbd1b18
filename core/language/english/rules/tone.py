"""The `polite`, `angry` and `distraction` types, which add to a message and leave its request as it is."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ...change import Wording
from ...passage import Passage
from ...rules import Edit, Tools, apply_edits
from ..vocabulary import QUESTION_WORDS
from .requests import embedded
from .sentences import Sentence, sentences
from .typed import STYLES

_GREETING = re.compile(r"\s*(?:hello|hi|hey|dear \w+|good (?:morning|afternoon|evening))(?: there)?[,.!]?\s+", re.I)
_THANKS = re.compile(r"(?<=[.?!])\s+(?:many thanks|thanks|thank you)[^.?!]{0,30}[.!]*\s*\Z", re.IGNORECASE)


def polite(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    blunt, phrases = [] if "please" in passage.text.lower() else sentences(passage), STYLES["polite"]
    openings = [] if _GREETING.match(passage.text) else _unrelated(phrases["openings"], passage, tools)
    closings = [] if _THANKS.search(passage.text) else _unrelated(phrases["closings"], passage, tools)
    while passage.free_words:
        softened = filter(None, (_softened(sentence, random) for sentence in reversed(blunt)))
        for edit in (next(softened, None), None):
            text = apply_edits(passage.text, [edit] if edit else [])
            yield _between(_one(openings, random), replace(passage, text=text), _one(closings, random))


def angry(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Greetings and thanks go, since they would not be said in anger."""
    if greeting := _GREETING.match(passage.text):
        rest = passage.text[greeting.end() :]
        passage = replace(passage, text=rest[:1].upper() + rest[1:])
    passage = replace(passage, text=_THANKS.sub("", passage.text))
    found, phrases = sentences(passage), STYLES["angry"]
    openings, closings = (_unrelated(phrases[part], passage, tools) for part in ("openings", "closings"))
    while passage.free_words:
        for edits in ([edit for sentence in found[-2:] for edit in _heated(sentence, random)], []):
            edits = [edit for edit in edits if not passage.is_literal(edit[0], edit[1])]
            heated = replace(passage, text=apply_edits(passage.text, edits))
            yield _between(_one(openings, random), heated, _one(closings, random))


def distraction(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    phrases = STYLES["distraction"]
    asides = _unrelated(phrases["asides"], passage, tools) if passage.free_words else []
    # After an aside, a pronoun would point at it.
    must_open = _GREETING.match(passage.text) or re.search(r"\b(?:it|they|them|this|that|he|she)\b", passage.text, re.I)
    for aside in random.sample(asides, len(asides)):
        follows = _can_follow(passage) and (random.random() < 0.5 or must_open)
        lead = random.choice(phrases["closing_leads" if follows else "opening_leads"])
        told = f"{lead} {aside}"
        yield _between("", passage, told) if follows else _between(told, passage, "")


def _softened(sentence: Sentence, random: Random) -> Edit | None:
    words = sentence.words
    if sentence.opens_with_literal:
        return None
    if words[:2] == ["can", "you"] and words[2:3] != ["not"]:
        return sentence.becomes(f"Could you please {sentence.part(2)}", "?") if len(words) > 2 else None
    if words[:3] == ["i", "want", "to"]:
        return sentence.becomes(f"I would like {sentence.part(2)}")
    if question := embedded(sentence):
        lead, mark = random.choice(STYLES["polite"]["requests"])
        return sentence.becomes(f"{lead} {question}", mark)
    return None


def _heated(sentence: Sentence, random: Random) -> Iterator[Edit]:
    first, second = [*sentence.tokens, sentence.tokens[0]][:2]
    if first.word in QUESTION_WORDS - {"which", "whose", "whom"} and second.is_auxiliary:
        yield (
            first.end,
            first.end,
            random.choice([" the hell", " on earth" if first.word in ("why", "how") else " the heck"]),
        )
    # After a number, "!" is a factorial. A statement that ends in "?!" would be a protest against what it states.
    is_plain = sentence.opens_question(0) or not sentence.is_question
    if len(sentence.marks) == 1 and sentence.words[-1][-1].isalpha() and is_plain:
        yield sentence.marks[0].start, sentence.marks[0].end, "?!" if sentence.is_question else "!"


def _unrelated(phrases: list[str], passage: Passage, tools: Tools) -> list[str]:
    """Those that share no content with the text or its options."""
    taken = {*Wording(passage).content, *tools.option_words}
    return [phrase for phrase in phrases if taken.isdisjoint(Wording(replace(passage, text=phrase)).content)]


def _one(phrases: list[str], random: Random) -> str:
    return random.choice(phrases or [""])


def _can_follow(passage: Passage) -> bool:
    """Words after a stem, or after a task's data, would be taken for a part of it."""
    return passage.text.rstrip().endswith((".", "?", "!")) and not passage.ends_in_data


def _between(opening: str, passage: Passage, closing: str) -> str:
    return " ".join(filter(None, (opening, passage.text.strip(), closing if _can_follow(passage) else "")))
