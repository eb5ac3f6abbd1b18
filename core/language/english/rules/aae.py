"""The `aae` type: documented grammar of African American English, each feature only where it keeps the meaning.

There is no slang and no respelling. The result is an approximation, and no one's actual speech.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from ...passage import Passage
from ...rules import Edit, Tools, mixtures
from ..forms import inflect, lemmas, verb_forms
from ..tags import Token, tokens
from ..vocabulary import DETERMINERS, PREPOSITIONS, QUESTION_WORDS, SUBJECTS

_EDGE = Token("", 0, 0, ".")
_STATIVE = {"be", "have", "know", "like", "love", "want", "need", "mean", "prefer", "seem", "believe", "own", "cost"}
_HABITUAL = {"usually", "always", "often", "typically", "normally", "regularly", "sometimes"}
_CONCORD = {"any": "no", "anything": "nothing", "anyone": "nobody", "anybody": "nobody", "anywhere": "nowhere"}
_LEVELLED = {"were": "was", "weren't": "wasn't", "doesn't": "don't"}
_AINT = {"isn't", "aren't"}


@dataclass(frozen=True)
class Place:
    """A token in its text. `place[1]` is the next token, and `place[-1]` the one before."""

    words: list[Token]
    index: int

    def __getitem__(self, step: int) -> Token:
        return self.words[self.index + step] if 0 <= self.index + step < len(self.words) else _EDGE

    @property
    def earlier(self) -> list[Token]:
        """The tokens before this one in its clause."""
        marks = [at for at in range(self.index) if self.words[at].text in ".?!,;:"]
        return self.words[marks[-1] + 1 if marks else 0 : self.index]

    @property
    def follows_subject(self) -> bool:
        previous = self[-2] if self[-1].tag == "RB" and self[-1].word not in ("there", "here") else self[-1]
        return previous.word in SUBJECTS | {"who", "one"} or previous.tag.startswith("NN")

    def becomes(self, new: str, through: int = 0) -> Edit:
        return self[0].start, self[through].end, new.capitalize() if self[0].text[0].isupper() else new

    def dropped(self) -> Edit:
        return self[-1].end, self[0].end, ""


def aae(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    words = tokens(passage)
    places = []
    for index in range(len(words)):
        at = Place(words, index)
        edit = next(filter(None, (feature(at) for feature in _FEATURES)), None)
        if edit and not passage.is_literal(edit[0], edit[1]) and (not at.earlier or at[0].text.islower()):
            places.append([edit])
    return mixtures(passage.text, places, len(places), random)


def _existential_it(at: Place) -> Edit | None:
    """There are two ways → It's two ways."""
    if at[0].word == "there" and at[1].word in ("is", "are") and not at.earlier:
        return at.becomes("it's", 1) if at[2].word in ("a", "an", "some", "many") or at[2].tag == "CD" else None
    return at.becomes("it's") if at[0].word == "there's" and not at.earlier and at[1].word in ("a", "an") else None


def _aint(at: Place) -> Edit | None:
    """She is not ready → She ain't ready."""
    if not at.follows_subject or at[1].tag == "." or at[2].tag == ".":
        return None
    if at[0].word in ("is", "are", "am") and at[1].text == "not":
        return at.becomes("ain't", 1)
    return at.becomes("ain't") if at[0].word in _AINT else None


def _negative_concord(at: Place) -> Edit | None:
    """She didn't see anything → She didn't see nothing."""
    negated = any(token.word.endswith("n't") or token.word == "never" for token in at.earlier[-3:])
    return at.becomes(_CONCORD[at[0].word]) if negated and at[0].word in _CONCORD and at[1].word != "of" else None


def _zero_copula(at: Place) -> Edit | None:
    """They are walking → They walking. Never in the past, with "I" or "it", or at the end of a clause."""
    if at[0].word in ("they're", "you're", "we're") and at[1].tag[:2] in ("JJ", "VB", "DT"):
        return at.becomes(at[0].word[:-3])
    if at[0].word in ("who's", "where's", "what's") and at[1].word == "the" and not at.earlier:
        return at.becomes(at[0].word[:-2])
    if at[0].word not in ("is", "are") or at[1].word == "not":
        return None
    ahead = (at[1], at[2], at[3])
    rest = next((token for token in ahead if token.tag != "RB" and token.word not in ("most", "more")), _EDGE)
    if at[-1].word in QUESTION_WORDS and len(at.earlier) == 1:
        return at.dropped() if at[1].word in {"the", "you", "they", "we", "your", "some"} else None
    if not at.follows_subject or at[-1].word in ("it", "i") or at[1].word in SUBJECTS | {"there"}:
        return None
    # A participle without its "is" would read as an active verb, and an adjective after a question's noun as its own.
    plain = rest.tag in ("JJ", "JJR") and "VERB" not in lemmas(rest.word)
    predicate = plain or (rest.tag == "VBG" and rest.word != "following") or rest.word in ("a", "an", "the")
    relative = at[-1].word == "who" or any(token.word in ("that", "who", "whose") for token in at.earlier[1:])
    return at.dropped() if predicate and not relative else None


def _dropped_auxiliary(at: Place) -> Edit | None:
    """They have been waiting → They been waiting. What do you call it? → What you call it?"""
    if at[0].word in ("have", "has") and at[1].word == "been" and at.follows_subject:
        return at.dropped()
    if at[1].word not in ("you", "they", "we"):
        return None
    if at[0].word in ("do", "are") and not at.earlier and at[0].text[0].isupper():
        return at.becomes(at[1].word, 1)
    asks = at.earlier and at.earlier[0].word in QUESTION_WORDS
    return at.dropped() if at[0].word == "do" and asks else None


def _completive_done(at: Place) -> Edit | None:
    """She has already paid → She done already paid."""
    done = at[0].word in ("have", "has") and at[1].word == "already" and "VBN" in verb_forms(at[2].word)
    return at.becomes("done") if done and at.follows_subject and at[2].word != "been" else None


def _habitual_be(at: Place) -> Edit | None:
    """They often go → They often be going. Only beside an adverb that already makes it a habit."""
    if at[0].word in ("is", "are") and at[1].word in _HABITUAL and at[2].tag == "VBG" and at.follows_subject:
        return at.becomes(f"{at[1].word} be", 1)
    base = lemmas(at[0].word).get("VERB")
    if at[-1].word not in _HABITUAL or not base or base in _STATIVE or not verb_forms(at[0].word) & {"VB", "VBZ"}:
        return None
    if not at.follows_subject or any(token.is_auxiliary for token in at.earlier) or "VBD" in verb_forms(at[0].word):
        return None
    return at.becomes(f"be {inflect(base, 'VBG')}")


def _agreement(at: Place) -> Edit | None:
    """They were late → They was late. She likes it → She like it."""
    word = at[0].word
    if word in _LEVELLED:
        return at.becomes(_LEVELLED[word])
    if word == "are" and at[-1].tag in ("NNS", "NNPS") and at[1].word != "not":
        return at.becomes("is")
    if word == "has" and (at.follows_subject or at[-1].word in QUESTION_WORDS) and at[1].word != "been":
        return at.becomes("have")
    asks = not at.earlier or at.earlier[0].word in QUESTION_WORDS
    if word == "does" and (asks or at[1].word == "not"):
        return at.becomes("do")
    base = lemmas(word).get("VERB")
    if at[0].tag != "VBZ" or not base or base in ("be", "do") or at[-1].word in DETERMINERS | PREPOSITIONS:
        return None
    # Without its -s, a verb whose past looks the same ("put") would lose its tense.
    subject = at.follows_subject or at[-1].word in ("what", "that", "which")
    return at.becomes(base) if subject and "VBD" not in verb_forms(base) and at[1].word not in ("of", "been") else None


_FEATURES: tuple[Callable[[Place], Edit | None], ...] = (
    _existential_it,
    _aint,
    _negative_concord,
    _habitual_be,
    _zero_copula,
    _dropped_auxiliary,
    _completive_done,
    _agreement,
)
