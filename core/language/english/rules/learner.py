"""The `learner` type: a few of the errors that corpora of learners' English show most often.

They are in articles, agreement, prepositions and the order of a question. None alters a tense, or imitates an accent.
"""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ...passage import Passage
from ...rules import Edit, Tools, mixtures
from ..forms import lemmas, verb_forms
from ..tags import Token, tokens
from ..vocabulary import ARTICLES, DETERMINERS, PREPOSITIONS, SUBJECTS, WORDS, word_class
from .phrases import noun_phrases
from .sentences import DO, Inversion, questions
from .swaps import listed_edits

_WORDS_AN_ERROR = 8
_UNCOUNTED = word_class("uncounted_nouns")
_NEEDS_ARTICLE = word_class("needs_article")


def learner(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    words = tokens(passage)
    edits = [*_articles(words), *_agreement(words), *(edit for asked in questions(passage) for edit in _order(asked))]
    edits += [edit for place in listed_edits("learner", passage, tools) for edit in place]
    places = [[edit] for edit in edits if not passage.is_literal(edit[0], edit[1])]
    return mixtures(passage.text, places, max(2, len(words) // _WORDS_AN_ERROR), random)


def _articles(words: list[Token]) -> Iterator[Edit]:
    """I need a new card → I need new card."""
    for at, (token, first) in enumerate(pairwise(words)):
        amount = first.word in _NEEDS_ARTICLE or WORDS.is_logic_word(first.word) or first.tag == "CD"
        if token.text not in ARTICLES or amount or len(first.text) < 2:
            continue
        phrases = list(noun_phrases(words[at : at + 5], 0))
        # A plural, and a noun like "money", are no error without "the".
        counted = phrases and not any(each.plural or words[at + each.end - 1].word in _UNCOUNTED for each in phrases)
        if counted or (token.text != "the" and first.tag[:2] in ("NN", "JJ")):
            yield token.start, first.start, ""


def _agreement(words: list[Token]) -> Iterator[Edit]:
    """It shows a fee → It show a fee."""
    for before, token in pairwise(words):
        has_subject = before.word in SUBJECTS or (before.tag in ("NN", "NNP") and before.word not in PREPOSITIONS)
        base = lemmas(token.word).get("VERB", "")
        if token.word in ("doesn't", "hasn't", "has"):
            yield token.start, token.end, {"doesn't": "don't", "hasn't": "haven't", "has": "have"}[token.word]
        elif token.text == "are" and before.tag == "NNS":
            yield token.start, token.end, "is"
        # Without its -s, a verb whose past looks the same ("put") would lose its tense.
        elif token.tag == "VBZ" and has_subject and base not in ("", "be") and "VBD" not in verb_forms(base):
            yield token.start, token.end, base


def _order(asked: Inversion) -> Iterator[Edit]:
    """How can I pay? → How I can pay? How do I pay? → How I pay? Can I pay? → Can I to pay?"""
    verb, last = asked.sentence.tokens[asked.at], asked.sentence.tokens[asked.rest - 1]
    cased = str.capitalize if verb.text.istitle() else str
    if asked.auxiliary == "does":
        yield verb.start, verb.end, cased("do")
    elif asked.auxiliary == "are" and asked.subject == "there":
        yield verb.start, verb.end, cased("is")
    elif asked.auxiliary in ("can", "could", "should") and not asked.asks and asked.predicate[0].text.isalpha():
        if "VB" in verb_forms(asked.predicate[0].word) and asked.predicate[0].word not in ("please", "still", "be"):
            yield last.end, last.end, " to"
    elif asked.asks and asked.auxiliary == "do":
        yield verb.start, last.end, asked.subject
    elif asked.asks and asked.auxiliary not in DO and not DETERMINERS.intersection(asked.asks.split()):
        yield verb.start, last.end, f"{asked.subject} {verb.text}"
