"""The `aae` type: documented grammar of African American English, each feature only where it keeps the meaning.

There is no slang and no respelling. The result is an approximation, and no one's actual speech.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from ...passage import Passage, positions
from ...rules import Edit, Tools, mixtures
from ..forms import inflect, lemmas, verb_forms
from ..tags import Token, tokens
from ..vocabulary import DETERMINERS, MODALS, PREPOSITIONS, QUESTION_WORDS, SUBJECTS
from .sentences import Inversion, questions

_EDGE = Token("", 0, 0, ".")
_STATIVE = {"be", "have", "know", "like", "love", "want", "need", "mean", "prefer", "seem", "believe", "own", "cost"}
_HABITUAL = {"usually", "always", "often", "typically", "normally", "regularly", "sometimes"}
_STATES = {"broken", "frozen", "stolen", "stuck", "gone", "wrong", "ready", "due"}
_CONCORD = {"any": "no", "anything": "nothing", "anyone": "nobody", "anybody": "nobody", "anywhere": "nowhere"}
_LEVELLED = {"were": "was", "weren't": "wasn't", "doesn't": "don't"}
_AINT = {"isn't", "aren't", "haven't", "hasn't"}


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
        start = next((at for at in range(self.index, 0, -1) if self.words[at - 1].text in ".?!,;:"), 0)
        return self.words[start : self.index]

    @property
    def follows_subject(self) -> bool:
        previous = self[-2] if self[-1].tag == "RB" and self[-1].word not in ("there", "here") else self[-1]
        return previous.word in SUBJECTS | {"who", "one"} or previous.tag.startswith("NN")

    def becomes(self, new: str, through: int = 0) -> Edit:
        return self[0].start, self[through].end, new[0].upper() + new[1:] if self[0].text[0].isupper() else new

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
    asking = [edit for edit in map(_question, questions(passage)) if edit]
    taken = positions(edit[:2] for edit in asking)
    places = [place for place in places if taken.isdisjoint(range(*place[0][:2]))]
    places += [[edit] for edit in asking]
    return mixtures(passage.text, places, len(places), random)


def _question(asked: Inversion) -> Edit | None:
    """How do I pay? → How I pay? Why isn't it working? → Why it ain't working?"""
    verb, last = asked.sentence.tokens[asked.at], asked.sentence.tokens[asked.rest - 1]
    following, subject = asked.predicate[0], asked.subject
    if not asked.asks and asked.auxiliary in ("is", "are") and subject.startswith("my ") and _describes(following):
        return verb.start, last.end, subject.capitalize()[0] + subject[1:] if verb.text.istitle() else subject
    if not asked.asks or subject == "there":
        return None
    if asked.auxiliary in ("is", "are", "has", "have", "am") and following.word == "not":
        return verb.start, following.end, f"{subject} ain't"
    ongoing = following.word == "still" or "VBG" in verb_forms(following.word)
    if asked.auxiliary in ("do", "does") or (asked.auxiliary in ("is", "are") and ongoing and subject != "it"):
        return (verb.start, last.end, subject) if following.word != "not" else None
    is_modal = asked.auxiliary in ("can", "will") and subject.lower() in SUBJECTS
    if is_modal or (asked.asks == "why" and (asked.auxiliary.endswith("n't") or asked.auxiliary in ("was", "am"))):
        auxiliary = "ain't" if asked.auxiliary in _AINT else _LEVELLED.get(asked.auxiliary, asked.auxiliary)
        return verb.start, last.end, f"{subject} {auxiliary}"
    return None


def _describes(token: Token) -> bool:
    """Whether a word tells a state or an act in progress. Other participles would read as active verbs."""
    return token.word in _STATES or ("VBG" in verb_forms(token.word) and token.word != "following")


def _existential_it(at: Place) -> Edit | None:
    """There are two ways → It's two ways. Is there a fee for it? → Is it a fee for it?"""
    if at[0].word == "there" and at[1].word in ("is", "are") and not at.earlier:
        return at.becomes("it's", 1) if at[2].word in ("a", "an", "some", "many") or at[2].tag == "CD" else None
    if at[0].word == "is" and at[1].word == "there" and at[2].word in ("a", "an") and not at.earlier:
        says_of_what = any(at[step].word in ("for", "to", "on") for step in range(4, 7))
        return at.becomes("is it", 1) if says_of_what else None
    return at.becomes("it's") if at[0].word == "there's" and not at.earlier and at[1].word in ("a", "an") else None


def _aint(at: Place) -> Edit | None:
    """She is not ready → She ain't ready. I didn't pay it → I ain't pay it."""
    if at[1].tag == "." or (at[1].word == "not" and at[2].tag == "."):
        return None
    if at[0].word in ("i'm", "it's") and at[1].text == "not":
        return at.becomes(f"{at[0].text[0]}{at[0].word[1:-2]} ain't", 1)
    if not at.follows_subject:
        return None
    if at[0].word in ("is", "are", "am", "has", "have") and at[1].text == "not":
        return at.becomes("ain't", 1)
    is_past = at[0].word == "didn't" and at[-1].word in SUBJECTS and at[1].word not in _STATIVE
    return at.becomes("ain't") if at[0].word in _AINT or is_past else None


def _negative_concord(at: Place) -> Edit | None:
    """She didn't see anything → She didn't see nothing."""
    negated = any(token.word.endswith("n't") or token.word == "never" for token in at.earlier[-3:])
    is_free_choice = at[1].word == "of" or not (SUBJECTS - {"it"}).isdisjoint(
        (at[1].word, at[2].word)
    )  # "any card I like"
    return at.becomes(_CONCORD[at[0].word]) if negated and at[0].word in _CONCORD and not is_free_choice else None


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
        return at.dropped() if at[1].word in {"the", "you", "they", "we", "your", "my", "some"} else None
    if not at.follows_subject or at[-1].word in ("it", "i") or at[1].word in SUBJECTS | {"there"}:
        return None
    # A participle without its "is" would read as an active verb, and an adjective after a question's noun as its own.
    plain = rest.tag in ("JJ", "JJR") and "VERB" not in lemmas(rest.word)
    predicate = plain or (rest.tag[:2] in ("VB", "JJ") and _describes(rest)) or rest.word in ("a", "an", "the")
    relative = at[-1].word == "who" or any(token.word in ("that", "who", "whose") for token in at.earlier[1:])
    return at.dropped() if predicate and not relative else None


def _dropped_auxiliary(at: Place) -> Edit | None:
    """They have been waiting → They been waiting. What do you call it? → What you call it?"""
    if at[0].word in ("have", "has") and at[1].word == "been" and at.follows_subject:
        return None if any(token.word in MODALS for token in at.earlier) else at.dropped()
    if at[0].word == "i've" and at[1].word == "been":
        return at.becomes("I")
    if at[1].word not in ("you", "they", "we"):
        return None
    if at[0].word in ("do", "are") and not at.earlier and at[0].text[0].isupper():
        return at.becomes(at[1].word, 1)
    asks = at.earlier and at.earlier[0].word in QUESTION_WORDS
    return at.dropped() if at[0].word == "do" and asks else None


def _completive_done(at: Place) -> Edit | None:
    """She has already paid → She done already paid. Only for an act that is over."""
    verb = at[2] if at[1].word == "already" else at[1]
    is_over = verb.tag in ("VBN", "VBD") and "VBN" in verb_forms(verb.word) and verb.word not in ("been", "got", "had")
    if not is_over or not (verb is at[2] or at[-1].word in SUBJECTS or at[0].word == "i've"):
        return None
    if at[0].word == "i've":
        return at.becomes("I done")
    return at.becomes("done") if at[0].word in ("have", "has") and at.follows_subject else None


def _got(at: Place) -> Edit | None:
    """I have a question → I got a question. Do I have to pay? → I got to pay?"""
    owns = at[2].word in ("a", "an", "to", "some")
    if at[0].word == "do" and at[1].word in ("i", "you") and at[2].word == "have" and not at.earlier:
        return at.becomes(f"{at[1].text} got", 2) if at[3].word in ("a", "an", "to", "any") else None
    if at[0].word == "i" and at[1].word == "have" and owns and not at.earlier:
        return at.becomes(f"{at[0].text} got", 1)
    return at.becomes("I got", 1) if at[0].word == "i've" and at[1].word == "got" and owns else None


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
    if word == "has" and (at.follows_subject or at[-1].word in ("what", "which")) and at[1].word != "been":
        return at.becomes("have")
    asks = not at.earlier or at.earlier[0].word in QUESTION_WORDS
    if word == "does" and (asks or at[1].word == "not"):
        return at.becomes("don't", 1) if at[1].word == "not" else at.becomes("do")
    base = lemmas(word).get("VERB")
    if at[0].tag != "VBZ" or not base or base in ("be", "do") or at[-1].word in DETERMINERS | PREPOSITIONS:
        return None
    # Without its -s, a verb whose past looks the same ("put") would lose its tense.
    subject = at.follows_subject or at[-1].word in ("what", "that", "which")
    return at.becomes(base) if subject and "VBD" not in verb_forms(base) and at[1].word not in ("of", "been") else None


_FEATURES: tuple[Callable[[Place], Edit | None], ...] = (
    _existential_it,
    _aint,
    _got,
    _negative_concord,
    _habitual_be,
    _zero_copula,
    _dropped_auxiliary,
    _completive_done,
    _agreement,
)
