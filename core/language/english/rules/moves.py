"""Changes of word order that suit a message: moving a time, a "please", a purpose, a topic or the question."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise

from ....assets import load_asset
from ...passage import Passage
from ...words import Span
from ..forms import lemmas, verb_forms
from ..vocabulary import PREPOSITIONS, QUESTION_WORDS, is_negation, word_class
from .phrases import noun_phrases
from .sentences import Sentence, asked_in, sentences

_RULES = load_asset("lexicons/word_order.toml")
_TIME = re.compile(rf"(?<!\S)(?:{_RULES['past_time']})(?!\S)")
_TOPICS = [re.compile(pattern) for pattern in _RULES["topics"]]
_PHRASAL = {tuple(pair.split("-")) for pair in _RULES["phrasal_verbs"].split()}
_ADVERBS, _MANNERS, _POINTERS = (
    frozenset(_RULES[name].split()) for name in ("sentence_adverbs", "manners", "pointers")
)
_COMMANDS = word_class("commands")
_LONGEST_PLEA = 15
_JOINS = {"and", "but", ","}
_STARTS_CLAUSE = QUESTION_WORDS | {"that", "if", "because", "since", "so", "i", "you", "it", "they", "he", "she", "or"}


def time_to_front(sentence: Sentence) -> Iterator[str]:
    """I paid yesterday → Yesterday, I paid."""
    words, joined = sentence.words, " ".join(sentence.words)
    if not sentence.is_own or not sentence.opens_plainly or sentence.is_question:
        return
    if words[0] == "i" and words[1] in _ADVERBS and not any(map(is_negation, words[:5])):
        yield f"{words[1]}, {sentence.part(0, 1)} {sentence.part(2)}"
    elif found := _TIME.search(joined):
        start, end = _places(sentence, found.span())
        main, rest = words[1:start], sentence.after(end)
        is_one_clause = not (_STARTS_CLAUSE | _JOINS).intersection(main) and not any(map(is_negation, main))
        ends_clause = end == len(words) or words[end] in _JOINS
        if len(main) > 1 and is_one_clause and ends_clause and main[-1] not in PREPOSITIONS - {"up", "out"}:
            yield f"{sentence.part(start, end)}, {sentence.part(0, start)}{rest}"


def time_to_end(sentence: Sentence) -> Iterator[str]:
    """Today I paid and it failed → I paid today and it failed."""
    words = sentence.words
    if not (found := _TIME.match(" ".join(words))):
        return
    size = len(found[0].split())
    start = size + (words[size : size + 1] == [","])
    end = next((at for at in range(start, len(words)) if words[at] in _JOINS), len(words))
    if (
        words[start : start + 1] in (["i"], ["my"], ["the"])
        and end - start > 2
        and not _STARTS_CLAUSE.intersection(words[start + 1 : end])
    ):
        rest = sentence.after(end)
        if not rest or _STARTS_CLAUSE.intersection(words[end : end + 3]):
            yield f"{sentence.part(start, end)} {found[0]}{rest}"


def please(sentence: Sentence) -> Iterator[str]:
    """Can you please check it? ↔ Can you check it, please?"""
    words = sentence.words
    if words.count("please") != 1 or len(words) > _LONGEST_PLEA or _JOINS.intersection(words[:-2]):
        return
    at, is_request = words.index("please"), words[0] in ("can", "could", "would", "will") and words[1] == "you"
    if at == (2 if is_request else 0):
        yield f"{sentence.part(0, at)} {sentence.part(at + 1)}, please".lstrip()
    elif at == len(words) - 1 and (is_request or (words[0] in _COMMANDS and not sentence.is_question)):
        start = 2 if is_request else 0
        yield f"{sentence.part(0, start)} please {sentence.part(start, at - (words[at - 1] == ','))}".lstrip()


def belief_to_end(sentence: Sentence) -> Iterator[str]:
    """I think my card is blocked → My card is blocked, I think."""
    words = sentence.words
    is_one_clause = (_JOINS | {"because", "so", "if"}).isdisjoint(words) and not sentence.is_question
    if is_one_clause and re.match(
        r"(?:i think|i believe|it seems|it appears) (?:my|the|someone|somebody|there|i) ", " ".join(words)
    ):
        yield f"{sentence.part(2)}, {sentence.part(0, 2)}"


def purpose_to_front(sentence: Sentence) -> Iterator[str]:
    """What do I need to do to get a card? → To get a card, what do I need to do?"""
    words, asked = sentence.words, asked_in(sentence)
    if not asked or asked.start or _JOINS.intersection(words) or asked.subject.lower() != "i":
        return
    for at in range(asked.rest + 1, len(words) - 2):
        follows = words[at - 1] in ("do", "go", "take", "be", "pay", "follow") or words[asked.rest] == "use"
        is_purpose = words[at] == "to" and follows
        has_verb = is_purpose and "VERB" in lemmas(words[at + 1]) and words[at - 2] != "going"
        if (has_verb or words[at : at + 3] == ["in", "order", "to"]) and not _POINTERS.intersection(words[at:]):
            yield f"{sentence.part(at)}, {sentence.part(0, at)}"
            return


def particle(sentence: Sentence) -> Iterator[str]:
    """How do I top up my account? → How do I top my account up?"""
    words = sentence.words
    for at in range(1, len(words) - 3):
        is_verb = words[at - 1] in ("i", "to", "you", "please", "just")
        if is_verb and (lemmas(words[at]).get("VERB", words[at]), words[at + 1]) in _PHRASAL:
            for phrase in noun_phrases(sentence.tokens, at + 2):
                ends = phrase.end == len(words) or words[phrase.end] in ("with", "by", "using", "but", ",", "if")
                if ends and phrase.end - at < 6 and words[at + 2] in ("my", "the", "this", "a", "an"):
                    parts = (0, at + 1), (at + 2, phrase.end), (at + 1, at + 2)
                    yield " ".join(sentence.part(*part) for part in parts) + sentence.after(phrase.end)


def topic_to_front(sentence: Sentence) -> Iterator[str]:
    """There is a fee on my bill that is wrong → On my bill, there is a fee that is wrong."""
    joined = " ".join(sentence.words)
    for found in filter(None, (pattern.match(joined) for pattern in _TOPICS)):
        start, end = _places(sentence, found.span("topic"))
        # After another verb, the phrase may belong to that one.
        later = sentence.tokens[4 if sentence.is_question else 2 : end]
        if not any(token.is_verb and token.word not in ("pending", "using") for token in later):
            yield f"{sentence.part(start, end)}, {sentence.part(0, start)}{sentence.after(end)}"


def yet(sentence: Sentence) -> Iterator[str]:
    """It has not arrived yet → It has not yet arrived."""
    words = sentence.words
    at = next((at + 1 for at, word in enumerate(words[:-1]) if word in ("not", "haven't", "hasn't")), 0)
    if at and words[-1] == "yet" and "VBN" in verb_forms(words[at]) and not (_STARTS_CLAUSE | _JOINS) & set(words[at:]):
        yield f"{sentence.part(0, at)} yet {sentence.part(at, -1)}"


def alternatives(sentence: Sentence) -> Iterator[str]:
    """Is it Visa or Mastercard? → Is it Mastercard or Visa?"""
    for at in range(2, len(sentence.words) - 1):
        before, first, link, second, *rest = sentence.tokens[at - 2 : at + 3]
        are_names = first.text[0].isupper() and second.text[0].isupper() and not before.text[0].isupper()
        are_whole = second.word != "i" and not any(token.tag[:2] == "NN" and token.text[0].isupper() for token in rest)
        if link.word == "or" and are_names and are_whole and before.word not in ("an", ",") and len(first.text) > 1:
            yield f"{sentence.part(0, at - 1)} {second.text} or {first.text}{sentence.after(at + 2)}"


def manner(sentence: Sentence) -> Iterator[str]:
    """Does it renew automatically? → Does it automatically renew?"""
    asked, words = asked_in(sentence), sentence.words
    if not asked or words[-1] not in _MANNERS or len(asked.predicate) < 2:
        return
    if "VB" in verb_forms(words[asked.rest]) and (_STARTS_CLAUSE | _JOINS | {"to"}).isdisjoint(words[asked.rest :]):
        yield f"{sentence.part(0, asked.rest)} {words[-1]} {sentence.part(asked.rest, -1)}"


def question_moved(passage: Passage) -> Iterator[str]:
    """I lost my card. What should I do? ↔ What should I do? I lost my card."""
    found = sentences(passage)
    if len(found) == 1 and (asked := asked_in(found[0])) and asked.start > 3:
        whole, comma = found[0], asked.start - 1
        found = [Sentence(passage, whole.tokens[:comma], []), Sentence(passage, whole.tokens[comma + 1 :], whole.marks)]
    asking = [sentence for sentence in found if sentence.is_question or _is_plea(sentence)]
    if len(found) < 2 or asking not in (found[:1], found[-1:]) or re.search(r'["“”:()\n]', passage.text):
        return
    question, statements = asking[0], [sentence for sentence in found if sentence is not asking[0]]
    # What stood second may not lean on what stood first, though "Can you fix this?" may as well point ahead.
    points_ahead = question.words[-1] == "this" and question.words[-2:-1] != ["do"]
    later = question.words[: -1 if points_ahead else None] if question is found[-1] else found[1].words
    known = {second for first, second in pairwise(later) if first == "the"} & set(found[0].words)
    is_own = statements[0].is_own and len(statements[-1].words) > 2
    stands_alone = _is_plea(question) or (question.opens_question(0) and len(question.words) > 2)
    if is_own and stands_alone and not known and _POINTERS.isdisjoint(later):
        moved = [question, *statements] if question is found[-1] else [*statements, question]
        texts = [passage.text[each.tokens[0].start : each.tokens[-1].end] + ".?"[each.is_question] for each in moved]
        yield " ".join(text[0].upper() + text[1:] for text in texts)


def _is_plea(sentence: Sentence) -> bool:
    return "help" in sentence.words and {"please", "help", "me"}.issuperset(sentence.words)


def _places(sentence: Sentence, span: Span) -> Span:
    """The tokens that a stretch of the sentence's joined words covers."""
    ends = list(accumulate(len(word) + 1 for word in sentence.words))
    return bisect(ends, span[0]), bisect(ends, span[1] + 1)


WITHIN_SENTENCE = (
    belief_to_end,
    time_to_front,
    time_to_end,
    please,
    purpose_to_front,
    particle,
    topic_to_front,
    yet,
    alternatives,
    manner,
)
