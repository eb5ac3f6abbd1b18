"""Which of a reply's numbers is its answer."""

import re
from bisect import bisect, bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ..quantities import Quantity, quantities
from ..quantities.dates import Date, Time
from .answer import Answer
from .stance import is_denied
from .text import is_negation, sentences, statements, topic, words
from .tokens import tokens_of

_COUNTED = re.compile(r"(?i)\bhow (?:many|much) (?:more )?(\w+)")
_STEP = re.compile(r"(?i)\bstep \d+[.:)]?")
_ITEM = re.compile(r"(?m)^(?:#+ )?\d\d?[.)] (?=\S)")
_CONCLUSION = re.compile(r"(?i)(?:^|, )(?:so|therefore|thus|hence|in total|altogether|in all|that (?:makes|leaves))\b")
_CLAUSE_END = re.compile(r"[;,:] (?!\d{4}\b)| (?:but|whereas|while|because|since|although|and|which|-) (?=[^\W\d])")
# Each of these is sought in the words just before a number.
_CITED = re.compile(r"(?i)(\b(?:page|pp?\.|section|clause|chapter|table|figure|note|article|item|version)|§) ?$")
_DATED = re.compile(r"(?i)(?:\b(?:in|of|since|by|from|until|for|during|year|fiscal|late|early|the|FY)|[(,]) ?$")
_BOUND = re.compile(r"(?i)(?:\b(?:more|less|fewer|greater) than|\bat least|[<>≤≥]) ?$")
_DATE_BOUND = re.compile(r"(?i)\b(?:before|after) $")
_CIRCUMSTANCE = re.compile(r"(?i)\b(?:for|in|after|over|with|from|on|per|all|the|each|every|across|among|out of) $")
_CONTEXT = 30  # In characters.
_OPENING = 3  # The most words in a clause that is no more than the answer.


@dataclass(frozen=True)
class Asked:
    """A question that wants a number, and the language in which it and its reply write theirs."""

    text: str
    language_code: str

    @cached_property
    def sentence(self) -> str:
        """The one that asks."""
        return next((sentence for sentence in reversed(sentences(self.text)) if "?" in sentence), self.text)

    @cached_property
    def given(self) -> list[Fraction | Date | Time]:
        return [quantity.value for quantity in quantities(self.text, self.language_code)]

    @cached_property
    def counted(self) -> str:
        """The "moons" of "how many moons"."""
        found = _COUNTED.search(self.sentence)
        return found[1] if found else ""

    @cached_property
    def subject(self) -> set[str]:
        return topic(self.sentence)

    @cached_property
    def is_negative(self) -> bool:
        return any(map(is_negation, words(self.sentence)))

    def nearness(self, text: str) -> float:
        """How many of the question's words a text has. What is counted weighs less, since an aside counts it too."""
        shared = topic(text) & self.subject
        return len(shared) - len(shared & topic(self.counted)) / 2

    def with_zeros(self, text: str) -> str:
        """To "how many moons", both "none" and "no moons" say 0."""
        return re.sub(rf"(?i)^none\b|\bno(?= {self.counted}\b)", "0", text) if self.counted else text


@dataclass(frozen=True)
class Mention:
    """A quantity in its sentence, which is the reply's `place`th."""

    quantity: Quantity
    sentence: str
    place: int

    @property
    def before(self) -> str:
        return self.sentence[max(self.quantity.start - _CONTEXT, 0) : self.quantity.start]

    @property
    def after(self) -> str:
        return self.sentence[self.quantity.end : self.quantity.end + _CONTEXT]

    @property
    def is_bound(self) -> bool:
        return bool(_BOUND.search(self.before) or (self.quantity.date and _DATE_BOUND.search(self.before)))

    def is_denied(self, asked: Asked) -> bool:
        tokens = tokens_of(self.sentence)
        start = bisect(tokens, self.quantity.start, key=lambda token: token.end)
        end = bisect_left(tokens, self.quantity.end, key=lambda token: token.start)
        return start < end and not self.is_bound and is_denied(self.sentence, tokens, (start, end), asked.is_negative)

    @property
    def is_year(self) -> bool:
        return bool(self.quantity.date and _DATED.search(self.before))


def mentions_in(text: str, asked: Asked) -> list[Mention]:
    """Without the numbers of steps and list items, and those that cite a page or the like that was not asked for."""
    text = _STEP.sub("", asked.with_zeros(text))
    if len(_ITEM.findall(text)) > 1:
        text = _ITEM.sub("", text)
    mentions = []
    for place, sentence in enumerate(statements(text)):
        for quantity in quantities(sentence, asked.language_code):
            mention = Mention(quantity, sentence, place)
            cited = _CITED.search(mention.before)
            if not cited or cited[1].lower() in asked.text.lower():
                mentions.append(mention)
    return mentions


def of_kind(mentions: list[Mention], wanted: Quantity) -> list[Mention]:
    """Those like the reference. For an amount, dates and years count only if nothing else does."""
    if isinstance(wanted.value, Date):
        return _prefer(mentions, lambda mention: mention.quantity.date)
    if isinstance(wanted.value, Time):
        return [mention for mention in mentions if isinstance(mention.quantity.value, Time)]
    mentions = _prefer(mentions, lambda mention: isinstance(mention.quantity.value, Fraction))
    mentions = _prefer(mentions, lambda mention: not mention.is_year)
    return _prefer(mentions, lambda mention: mention.quantity.ordinal == wanted.ordinal or not mention.quantity.spelt)


def stated_result(mentions: list[Mention]) -> Mention:
    """The first number of a stated answer, or what its sum comes to if it is one such as "9 * 2 = 18"."""
    first = mentions[0]
    if first.after.lstrip().startswith("("):
        return first
    clause_end = _CLAUSE_END.search(first.sentence, first.quantity.end)
    equals = first.sentence.rfind("=", 0, clause_end.start() if clause_end else None)
    return _prefer(_in_sentence(mentions, first.place), lambda mention: mention.quantity.start > equals)[0]


def likeliest(mentions: list[Mention], answer: Answer, asked: Asked) -> Mention | None:
    """Working ends with its answer. Other replies open with it, or give it where they repeat the question's words."""
    first, last = mentions[0], mentions[-1]
    if _opens_reply(first, answer, asked):
        return first
    is_word_problem = len(asked.given) > 1 and len(sentences(asked.text)) > 1
    if is_word_problem or "=" in answer.whole or _CONCLUSION.search(last.sentence):
        return None if answer.cut_off else _within_sentence(_in_sentence(mentions, last.place), asked)
    mentions = _prefer(mentions, lambda mention: mention.quantity.value not in asked.given)
    nearness = {sentence: asked.nearness(sentence) for sentence in {mention.sentence for mention in mentions}}
    most = max(nearness.values())
    # A later sentence must be much nearer to the question to outweigh the first that is about it.
    chosen = next((mention for mention in mentions if nearness[mention.sentence] > most / 2), mentions[-1])
    if answer.cut_off and (not most or answer.whole.endswith(chosen.sentence)):
        return None
    return _within_sentence(_in_sentence(mentions, chosen.place), asked)


def _opens_reply(first: Mention, answer: Answer, asked: Asked) -> bool:
    """Whether the reply begins with little but this number, and that is no step of its working."""
    opening = _CLAUSE_END.split(first.sentence)[0]
    if first.place > 0 or first.quantity.end > len(opening) or len(opening.split()) > _OPENING:
        return False
    if "=" in first.sentence or len(quantities(opening, asked.language_code)) > 1:
        return False
    is_worked = "=" in answer.whole or len(asked.given) > 1
    other_words = topic(opening[: first.quantity.start] + opening[first.quantity.end :]) - asked.subject
    return not (is_worked and other_words)


def _within_sentence(mentions: list[Mention], asked: Asked) -> Mention:
    sentence = mentions[0].sentence
    reason = sentence.find(" because ", mentions[0].quantity.end)
    if reason >= 0 and not _CONCLUSION.search(sentence, reason):
        sentence = sentence[:reason]
        mentions = [mention for mention in mentions if mention.quantity.start < reason]
    equals = sentence.rfind("=")
    conclusion = max((found.start() for found in _CONCLUSION.finditer(sentence)), default=-1)
    mentions = _prefer(mentions, lambda mention: mention.quantity.start > max(equals, conclusion))
    if equals > conclusion:
        return mentions[0]
    mentions = _prefer(mentions, lambda mention: mention.before.count("(") <= mention.before.count(")"))
    mentions = _prefer(mentions, lambda mention: mention.quantity.value not in asked.given)
    if not mentions[0].quantity.date:
        mentions = _prefer(mentions, lambda mention: not _CIRCUMSTANCE.search(mention.before))
    mentions = _in_nearest_clause(mentions, sentence, asked)
    counted = topic(asked.counted)
    mentions = _prefer(mentions, lambda mention: counted & topic(" ".join(words(mention.after)[:2])))
    mentions = _prefer(mentions, lambda mention: mention.before.endswith((" is ", " are ", " equals ", " makes ")))
    return mentions[0]


def _in_nearest_clause(mentions: list[Mention], sentence: str, asked: Asked) -> list[Mention]:
    ends = [end.end() for end in _CLAUSE_END.finditer(sentence)]
    clauses = [asked.nearness(clause) for clause in _CLAUSE_END.split(sentence)]
    nearness = [clauses[bisect(ends, mention.quantity.start)] for mention in mentions]
    most = max(nearness)
    return [mention for mention, own in zip(mentions, nearness, strict=True) if own == most]


def _in_sentence(mentions: list[Mention], place: int) -> list[Mention]:
    return [mention for mention in mentions if mention.place == place]


def _prefer(mentions: list[Mention], test: Callable[[Mention], object]) -> list[Mention]:
    """Those that pass the test, or all if none does."""
    return [mention for mention in mentions if test(mention)] or mentions
