"""The `word_order` type: rules that move one phrase or clause, and add or drop no word.

Without a parser, a rule cannot always tell what a phrase belongs to. Each one therefore applies only to the shapes
where the move is safe, and gives no variant elsewhere.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ....assets import load_asset
from ...passage import Passage
from ...rules import Tools, apply_edits
from ..forms import lemma, verb_forms
from ..tags import Token
from ..vocabulary import DETERMINERS, PREPOSITIONS, QUESTION_WORDS, SUBJECTS, THIRD_PERSON_BE
from . import moves
from .sentences import Sentence, sentences

_RULES = load_asset("lexicons/word_order.toml")
_CONJUNCTIONS, _SETTINGS, _BINDERS, _PLACES, _TIMES, _PIED_PIPED, _SETTLED = (
    frozenset(_RULES[name].split())
    for name in ("conjunctions", "settings", "binders", "places", "times", "pied_piped", "settled_verbs")
)
_NO_PLACES = frozenset(_RULES["no_places"].split())
_EMBEDDERS = QUESTION_WORDS | _CONJUNCTIONS | {"that", "whether", "but", "than", "so"}
_NOT_FRONTED = {"but", "then", "because", "so", "thought", "should", "shouldn't", "supposed", "already"}
_TAKE_CLAUSE = {"for", "of", "about", "from"}
_BACK_REFERENCES = {"it", "its", "they", "their", "them", "he", "his", "him", "she", "her"}


def word_order(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Everyday moves come first. The quiz form ("The capital of France is what?") is grammatical but rarer."""
    found = list(filter(_is_simple, sentences(passage)))
    everyday = (_opening_to_end, _clause_to_front, _setting_to_front, _preposition, *moves.WITHIN_SENTENCE)
    for rules in (everyday, (_quiz_form,)):
        edits = [sentence.becomes(text) for sentence in found for rule in rules for text in rule(sentence)]
        yield from (apply_edits(passage.text, [edit]) for edit in random.sample(edits, len(edits)))
    yield from moves.question_moved(passage)


def _is_simple(sentence: Sentence) -> bool:
    has_asides = any(word in ';:()—–-"“”' for word in sentence.words)
    return len(sentence.tokens) > 3 and not sentence.opens_with_literal and not has_asides


def _can_open(sentence: Sentence, index: int) -> bool:
    """Whether a token may take a capital, and the present first word may go inside the sentence."""
    token = sentence.tokens[index]
    first_moves = sentence.opens_plainly or sentence.tokens[0].tag.startswith("NNP")
    return first_moves and (sentence.passage.is_free(token.start, token.end) or not token.text[0].islower())


def _is_clause(words: list[Token]) -> bool:
    if len(words) < 2 or words[0].is_verb or words[0].word in PREPOSITIONS:
        return False
    return words[0].word in SUBJECTS or any(token.is_auxiliary or token.tag in ("VBZ", "VBD", "VBP") for token in words)


def _embeds(words: list[Token], infinitives: bool = True) -> bool:
    """Whether a second clause, to which a later phrase might belong, starts after the first word."""
    return any(
        token.word in _EMBEDDERS or (infinitives and token.word == "to" and following.tag in ("VB", "NN", "VBP"))
        for token, following in zip(words[1:], [*words[2:], words[-1]], strict=False)
    )


def _negated(words: list[Token]) -> bool:
    return any(token.word in ("not", "never", "no", "cannot") or token.word.endswith("n't") for token in words)


def _opening_to_end(sentence: Sentence) -> Iterator[str]:
    """If rates rise, what happens? → What happens if rates rise?"""
    words = sentence.words
    if words.count(",") != 1 or words[0] not in _CONJUNCTIONS | _SETTINGS:
        return
    comma = words.index(",")
    opening, main = sentence.tokens[:comma], sentence.tokens[comma + 1 :]
    if len(opening) < 2 or len(main) < 3 or main[0].word in ("then", "and", "or", "but"):
        return
    # In "When did it start, and why?" the first word asks. A pronoun may not get ahead of the noun that it stands for.
    if words[-1] in ("that", "this", "so") or (words[:comma].count("i") > 1 and "and" in words[:comma]):
        return
    if opening[1].is_auxiliary or (_BACK_REFERENCES.intersection(words[comma:]) and words[-2:] != ["it", "called"]):
        return
    asks = main[0].word in QUESTION_WORDS | PREPOSITIONS or main[0].is_auxiliary
    if asks != sentence.is_question or _negated(main) or {"and", "or"} & set(words[comma:]):
        return
    if words[0] not in _CONJUNCTIONS and (_embeds(main[1:]) or main[-1].word == words[0]):
        return
    if _can_open(sentence, comma + 1):
        yield f"{sentence.part(comma + 1)} {sentence.part(0, comma)}"


def _clause_to_front(sentence: Sentence) -> Iterator[str]:
    """What happens if rates rise? → If rates rise, what happens?"""
    words = sentence.words
    at = next((index for index, word in enumerate(words) if index > 1 and word in _CONJUNCTIONS), None)
    if at is None or "," in words or at + 2 > len(words) or not _can_open(sentence, at):
        return
    main, clause = sentence.tokens[:at], sentence.tokens[at + 1 :]
    # What the writer does sets the scene for the whole sentence: "when I paid", "while travelling".
    is_doing = (
        words[at] in ("when", "while") and "VBG" in verb_forms(words[at + 1]) and words[-1] not in _BACK_REFERENCES
    )
    is_own = words[at] != "because" and (words[at + 1].partition("'")[0] in ("i", "my") or is_doing)
    if not (is_doing or _is_clause(clause)) or (words[at] == "because" and sentence.is_question):
        return
    before = {form for word in words[max(at - 3, 0) : at] for form in (word, lemma(word))}
    if words[at - 1] in _TIMES | THIRD_PERSON_BE | DETERMINERS | _TAKE_CLAUSE or _BINDERS & before:
        return
    # What a writer runs on after the clause, or sets against the main one, may not go in front with it.
    is_message = not {"i", "my", "you"}.isdisjoint(words)
    if is_message and (_NOT_FRONTED.intersection(words[at:]) or (is_doing and _is_clause(clause[2:]))):
        return
    if _embeds(main[1:] if words[0] in PREPOSITIONS else main, infinitives=not is_own):
        return
    if is_own and ("and" in words[:at] or words[:2] == ["how", "long"] or words.count(words[at]) > 1):
        return
    if words[at + 1] == "i" and {"it", "them"} & set(words[at:]):
        return  # The pronoun would get ahead of the noun that it stands for.
    if (_negated(main) or words[0] == "why") and not (is_own and words[at] in ("when", "whenever", "while")):
        return
    # The clause must run to the end: "Is a loss when rates rise covered?" has more of the main clause after it.
    whole = is_own or any(token.is_verb for token in main[1:]) or not (main[0].is_auxiliary or main[0].word == "the")
    joined = any(a.word in ("and", "or") and b.word in _EMBEDDERS for a, b in pairwise(clause))
    if whole and not joined and (is_own or words[1] not in THIRD_PERSON_BE or any(token.is_verb for token in main[2:])):
        yield f"{sentence.part(at)}, {sentence.part(0, at)}"


def _setting_to_front(sentence: Sentence) -> Iterator[str]:
    """What is the currency in Japan? → In Japan, what is the currency?"""
    words = sentence.words
    starts = [index for index, word in enumerate(words) if index > 2 and word in _SETTINGS]
    if not starts or "," in words or not _can_open(sentence, at := starts[-1]):
        return
    main, phrase = sentence.tokens[:at], sentence.tokens[at + 1 :]
    if words[at] == "in" and sentence.mentions_writer and not sentence.is_question:
        return  # In "I was paid in Euros", nothing tells a currency or a language from a place.
    if not _is_setting(words[at], phrase) or _negated(main) or _embeds(main) or words[0] in PREPOSITIONS:
        return
    if {"and", "or"} & set(words) or main[-1].word in _BINDERS | PREPOSITIONS | THIRD_PERSON_BE | DETERMINERS:
        return
    # "Is Paris in France?" and "Who lives in France?" need their phrase where it is.
    verbless = [token.word for token in main if token.is_verb] in [[word] for word in THIRD_PERSON_BE]
    if _SETTLED.intersection(words[:at]) or (verbless and words[0] in (*THIRD_PERSON_BE, "why", "when", "where")):
        return
    stands_alone = words[1] in THIRD_PERSON_BE or main[-1].is_verb or "there" in words
    if THIRD_PERSON_BE.intersection(words[1:at]) and not stands_alone:
        return
    if sentence.is_question or any(token.is_verb for token in main):
        yield f"{sentence.part(at)}, {sentence.part(0, at)}"


def _is_setting(preposition: str, phrase: list[Token]) -> bool:
    """Whether a phrase plainly gives a place, a time or a source."""
    if preposition == "according":
        phrase = phrase[1:]
    rest = [token for token in phrase if token.word not in DETERMINERS]
    if not rest or any(token.is_verb or token.word in PREPOSITIONS | _EMBEDDERS | _BACK_REFERENCES for token in phrase):
        return False
    if preposition in ("according", "during"):
        return all(token.tag[:2] in ("NN", "JJ", "CD") for token in rest)
    if preposition == "under":
        return rest[-1].word in ("law", "act", "regulation", "rules", "policy", "contract") or rest[-1].text.isupper()
    year = len(rest) == 1 and bool(re.fullmatch(r"(1\d|20)\d\ds?", rest[0].text))
    named = all(token.text[0].isupper() and token.word not in _NO_PLACES for token in rest)
    named = named and (len(rest) < len(phrase) or not rest[0].text.isupper())
    return year or (preposition == "in" and (named or (len(rest) < 3 and rest[-1].word in _PLACES | _TIMES)))


def _preposition(sentence: Sentence) -> Iterator[str]:
    """In which city is it based? ↔ Which city is it based in?"""
    words = sentence.words
    if not sentence.is_question or "," in words or {"and", "or"} & set(words):
        return
    if words[0] in _PIED_PIPED and words[1] in ("which", "what") and _can_open(sentence, 1):
        inverted = any(token.is_auxiliary for token in sentence.tokens[3:6])
        if inverted and not _embeds(sentence.tokens[1:]) and words[-1] not in PREPOSITIONS and len(words) < 13:
            yield f"{sentence.part(1)} {sentence.part(0, 1)}"
    elif words[0] in ("which", "what") and words[-1] in _PIED_PIPED and _can_open(sentence, len(words) - 1):
        inverted = words[1] in _PLACES | _TIMES and sentence.tokens[2].is_auxiliary
        if inverted and not _embeds(sentence.tokens):
            yield f"{sentence.part(len(words) - 1)} {sentence.part(0, -1)}"


def _quiz_form(sentence: Sentence) -> Iterator[str]:
    """What is the capital of France? → The capital of France is what?"""
    words = sentence.words
    asks = [mark.text for mark in sentence.marks] in ([], ["?"]) and words[0] in ("what", "who")
    if not asks or words[1] not in THIRD_PERSON_BE or words[2] not in ("the", "a", "an"):
        return
    called = words[-1] == "called"
    subject = sentence.tokens[2:-1] if called else sentence.tokens[2:]
    # No one asks a service "The refund process is what?".
    is_quiz = called or any(token.word == "of" or token.tag in ("JJS", "RBS", "NNP") for token in subject)
    if (
        not is_quiz
        or {",", "i", "my", "you", "your"} & set(words)
        or len(subject) > 14
        or not subject[-1].tag.startswith(("NN", "CD"))
        or not _can_open(sentence, 2)
    ):
        return
    # A verb that no preposition or relative word introduces belongs to the question: "What is the bank doing in Rome?"
    first_verb = next((index for index, token in enumerate(subject) if token.is_verb), len(subject))
    if first_verb < len(subject) and subject[first_verb - 1].word not in PREPOSITIONS | {"that", "who"}:
        return
    if not any(token.word in _CONJUNCTIONS | {"and", "like", "worth"} for token in subject):
        yield f"{sentence.part(2, 2 + len(subject))} {words[1]} {'called ' if called else ''}{sentence.part(0, 1)}"
