"""The `formal` type: the text tidied, plain words raised, questions made requests and contractions written out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from random import Random

from ...change import Change
from ...passage import Passage
from ...rules import Edit, Tools, apply_edits, mixtures
from ..forms import verb_forms
from ..tags import tokens
from ..vocabulary import AUXILIARIES, CONTRACTED, QUESTION_WORDS, SUBJECTS, word_class
from .requests import embedded, thing_asked
from .sentences import Sentence, affirmed, sentences
from .swaps import fitting_swaps
from .tidy import tidied

_WHOLE = {"can't": "cannot", "won't": "will not", "shan't": "shall not"}
_HOSTS = {"it", "he", "she", "that", "there", "here", "what", "who", "where", "how"}
_EXPLAINED = {
    "process",
    "procedure",
    "policy",
    "policies",
    "steps",
    "rules",
    "reason",
    "difference",
    "problem",
    "issue",
}
_COMMANDS = word_class("commands")
_WISHES = {"want", "would", "wish", "please", "know", "hope", "how", "wondering"}
_MOST_REQUESTS = 2


def formal(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Every change that applies is made at once, since half a change of register reads oddly."""
    tidy = replace(passage, text=tidied(passage, tools))
    places = fitting_swaps("formal", tidy, random, tools)
    for text in chain(mixtures(tidy.text, places, len(places), random, gap=0), [tidy.text]):
        found = sentences(replace(passage, text=text))
        requests = [edit for edit in map(_as_request, found) if edit][-_MOST_REQUESTS:] or _as_notice(found)
        for frames in (requests, []):
            asked = apply_edits(text, frames)
            full = apply_edits(asked, _contractions(replace(passage, text=asked)))
            if frames or _is_enough(tidy, full, found):
                yield full


def _is_enough(tidy: Passage, text: str, found: list[Sentence]) -> bool:
    """In a message, one raised word does not show, and none does beside a question that is still put bluntly."""
    changes = len(Change(tidy, replace(tidy, text=text)).edits) + tidy.text.count("'") - text.count("'")
    if not any(sentence.mentions_writer for sentence in found):
        return changes > 0
    is_blunt = any(sentence.is_question and "please" not in sentence.words for sentence in found)
    return changes > 1 + is_blunt or text.count("would like") > tidy.text.count("would like")


def _contractions(passage: Passage) -> Iterator[Edit]:
    words = tokens(passage)
    for index, token in enumerate(words[:-1]):
        following, full = words[index + 1], None
        if passage.is_literal(token.start, token.end) or token.word == "ain't":
            continue
        if token.word.endswith("n't"):
            # "Why didn't she" would become "Why did not she".
            asks = index == 0 or words[index - 1].word in QUESTION_WORDS | set(".?!,")
            if not asks and following.word not in SUBJECTS and affirmed(token.word) in AUXILIARIES:
                full = _WHOLE.get(token.word, token.word.replace("n't", " not"))
        elif ending := next((ending for ending in CONTRACTED if token.word.endswith(ending)), None):
            full = f"{token.word.removesuffix(ending)} {CONTRACTED[ending]}"
        elif token.word == "i'd" and following.word in ("like", "prefer", "love", "appreciate", "be"):
            full = "I would"
        elif token.word.endswith("'s") and token.word[:-2] in _HOSTS:
            upcoming = next((later for later in words[index + 1 :] if later.tag != "RB"), following)
            # Before a participle, 's may be "is" or "has".
            if upcoming.word in ("been", "got") or "VBN" not in verb_forms(upcoming.word):
                full = token.word[:-2] + (" has" if upcoming.word in ("been", "got") else " is")
        if full:
            yield token.start, token.end, token.text[0] + full[1:]


def _as_request(sentence: Sentence) -> Edit | None:
    """Which organ makes insulin? → Please indicate which organ makes insulin."""
    words = sentence.words
    if len(words) < 3 or sentence.opens_with_literal:
        return None
    if words[:2] == ["can", "you"] and words[2] != "not":
        return sentence.becomes(f"could you {'' if 'please' in words else 'please '}{sentence.part(2)}")
    if "please" in words:
        return None
    if words[0] == "if" and words.count(",") == 1 and (comma := words.index(",")) < len(words) - 1:
        return _as_request(replace(sentence, tokens=sentence.tokens[comma + 1 :]))
    if words[0] in _COMMANDS and words[1] in ("me", "my", "this", "the") and not sentence.is_question:
        return sentence.becomes(f"please {words[0]} {sentence.part(1)}", ".")
    if thing := thing_asked(sentence):
        return sentence.becomes(f"please {'explain' if _EXPLAINED.intersection(words[:6]) else 'state'} {thing}", ".")
    if not (question := embedded(sentence)):
        return None
    asks, degree = question.split()[:2]
    manner = asks == "how" and degree not in ("much", "many", "long", "often", "old", "soon", "far")
    verb = "explain" if asks == "why" or manner else "advise" if sentence.mentions_writer else "indicate"
    return sentence.becomes(f"please {'confirm' if asks == 'whether' else verb} {question}", ".")


def _as_notice(found: list[Sentence]) -> list[Edit]:
    """My parcel is late → Please be advised that my parcel is late. Only for a short report of the writer's own."""
    words = [word for sentence in found for word in sentence.words]
    if (
        not 0 < len(found) < 4
        or any(sentence.is_question for sentence in found)
        or any(len(sentence.words) < 3 for sentence in found)
    ):
        return []
    is_own = found[0].is_own and found[0].opens_plainly and _WISHES.isdisjoint(words)
    return [found[0].becomes(f"please be advised that {found[0].part(0)}", ".")] if is_own else []
