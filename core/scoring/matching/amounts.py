"""References that are one amount, date or time: which of a reply's numbers is its answer, and whether that agrees."""

import re
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from ..quantities.dates import Date, Time
from ..quantities import Quantity, quantities
from ..quantities.units import UNIT_PATTERN, conversion, unit_named
from .formulas import formula_spans, same_formula
from .text import ENGLISH, Answer, sentences, topic, words

_FILLERS = {"about", "around", "approximately", "roughly", "on", "in", "at", "the", "a", "of", "old", "age", "ad"}
_SCALES = {"dozen": 12, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ASKED_SCALE = re.compile(rf"(?i)\b(?:in(?: \S+)?|how many) \(?({'|'.join(_SCALES)})s?\b")
_ASKED_UNIT = re.compile(rf"(?i)(?:\bhow many (?:more )?|\bin (?=\w+s\b|square))({UNIT_PATTERN})(?![\w-])")
_ASKS_WHEN = re.compile(r"(?i)^\W*when\b|\b(?:what|which) (?:\w+ )?(?:year|date)\b|哪一?年|何年")
_COUNTED = re.compile(r"(?i)\bhow (?:many|much) (?:more )?(\w+(?: \w+)?)")

_NUMBERING = re.compile(r"(?im)^(?:#+ )?(?:step \d+[.:)]?|\d\d?[.)](?= \S.*\n+(?:.*\n){0,9}\d\d?[.)] ))|\bstep \d+")
_CITED = re.compile(r"(?i)(?:\b(?:page|pp?\.|section|clause|chapter|table|figure|note|article|item|version)|§) ?$")
_DATED = re.compile(r"(?i)(?:\b(?:in|of|since|by|from|until|for|during|year|fiscal|late|early|the|FY)|[(,]) ?$")
_DENIED = re.compile(r"(?i)(?:\bnot|n't|\bnever|\brather than|\binstead of|不是) ?(?:be |have |about |in |on )?$")
_BOUND = re.compile(r"(?i)(?:\b(?:more|less|fewer|greater) than|[<>≤≥]) ?$")
_CIRCUMSTANCE = re.compile(r"(?i)\b(?:for|in|after|over|with|from|on|per|all|the|each|every|across|among|out of) $")
_CONCLUSION = re.compile(r"(?i)(?:^|, )(?:so|therefore|thus|hence|in total|altogether|in all|that (?:makes|leaves))\b")
_REASON = re.compile(r" because ")
_ALTERNATIVE = re.compile(r"(?i),? ?(?:or|或者?|/)(?: maybe| perhaps| possibly| about| in| on)? ?")
_RANGE = re.compile(r"-| to ")
_CLAUSE_END = re.compile(r"[;,:] (?!\d{4}\b)| (?:but|whereas|while|because|since|although|and|which|-) (?=[^\W\d])")
_OPERATOR = re.compile(r"\\(?:sqrt|pi|frac|log|ln|sin|cos)|sqrt|[√π^]|\d(?:[²³]|!(?=.)| ?pi\b|[iyzn]\b)|\d ?[+*×] ?\d")


@dataclass(frozen=True)
class Mention:
    """A quantity in its sentence, which is the reply's `place`th."""

    quantity: Quantity
    sentence: str
    place: int

    @property
    def before(self) -> str:
        return self.sentence[max(self.quantity.start - 30, 0) : self.quantity.start]

    @property
    def after(self) -> str:
        return self.sentence[self.quantity.end : self.quantity.end + 30]


def as_amount(reference: str, question: str) -> Quantity | None:
    """The reference's one quantity, if its other words add nothing to the question's. "007" is a name."""
    found = quantities(_with_zeros(reference, question))
    if len(found) != 1 or (re.match(r"0\d", reference) and isinstance(found[0].value, Fraction)):
        return None
    rest = f"{reference[: found[0].start]} {reference[found[0].end :]}"
    others = " ".join(word for word in words(rest) if word not in _FILLERS)
    adds = topic(others) - topic(question) or any(word in ENGLISH.function_words for word in others.split())
    return None if adds or re.search(r"[<>≤≥^√\\(\[]", rest) else found[0]


def by_amount(answer: Answer, wanted: Quantity, question: str, tolerance: float) -> bool | None:
    asked = next((sentence for sentence in reversed(sentences(question)) if "?" in sentence), question)
    if wanted.date and _ASKS_WHEN.search(asked):
        wanted = replace(wanted, value=wanted.date)
    elif not wanted.unit and (unit := _ASKED_UNIT.search(asked)) and isinstance(wanted.value, Fraction):
        wanted = replace(wanted, unit=unit_named(unit[1]))
    stated = _mentions(_with_zeros(answer.final, question)) if answer.stated else ()
    mentions = stated or _mentions(_with_zeros(answer.whole, question))
    candidates = _candidates(list(mentions), wanted)
    if not candidates:
        return False if any(_agrees(mention.quantity, wanted, asked, tolerance) for mention in mentions) else None
    if stated:
        chosen = _result(candidates[0], candidates)
    elif (found := _choose(candidates, answer, question, asked)) is None:
        return None
    else:
        chosen = found
    if formula := _formula_around(chosen):
        return same_formula(str(wanted.value), formula, tolerance) if isinstance(wanted.value, Fraction) else None
    if _is_hedged(chosen, candidates):
        return False
    if _agrees(chosen.quantity, wanted, asked, tolerance):
        return None if _BOUND.search(chosen.before) else True
    # The choice among several numbers is a guess, and a vaguer date is no conflict.
    rivals = [] if stated else [mention.quantity for mention in candidates]
    doubtful = chosen.quantity.agrees(wanted) or any(_agrees(rival, wanted, asked, tolerance) for rival in rivals)
    return None if doubtful else False


def states(given: Quantity, wanted: Quantity, tolerance: float) -> bool:
    """Whether a quantity agrees with the reference's, and a date has all of its parts."""
    if isinstance(wanted.value, Date) and given.date and not given.date.parts.keys() >= wanted.value.parts.keys():
        return False
    if isinstance(given.value, Fraction) and isinstance(wanted.value, Fraction):
        # No decimal is exactly a third, so three places or more will do.
        repeats = 10**40 % wanted.value.denominator != 0
        if repeats and any(round(wanted.value, places) == given.value for places in range(3, 17)):
            given = replace(given, value=wanted.value)
    return given.agrees(wanted, tolerance)


def _agrees(given: Quantity, wanted: Quantity, asked: str, tolerance: float) -> bool:
    """A question that asks for a year needs no day, and one that asks for millions lets either side leave them out."""
    if isinstance(wanted.value, Date) and wanted.value.year and re.search(r"(?i)\b(?:what|which) year\b", asked):
        wanted = replace(wanted, value=Date(wanted.value.year))
    if states(given, wanted, tolerance):
        return True
    scale = _ASKED_SCALE.search(asked)
    if not (scale and isinstance(given.value, Fraction) and isinstance(wanted.value, Fraction)):
        return False
    size = _SCALES[scale[1].lower()]
    if wanted.scale == 1 and states(given, replace(wanted, value=wanted.value * size), tolerance):
        return True
    return given.scale == 1 and states(replace(given, value=given.value * size), wanted, tolerance)


def _with_zeros(text: str, question: str) -> str:
    """To "how many moons", both "none" and "no moons" say 0."""
    counted = _COUNTED.search(question)
    return re.sub(rf"(?i)^none\b|\bno(?= {counted[1].split()[0]}\b)", "0", text) if counted else text


@lru_cache(maxsize=256)
def _mentions(text: str) -> tuple[Mention, ...]:
    said = [sentence for sentence in sentences(_NUMBERING.sub("", text)) if not sentence.endswith("?")]
    return tuple(
        Mention(quantity, sentence, place) for place, sentence in enumerate(said) for quantity in quantities(sentence)
    )


def _prefer(mentions: list[Mention], test: Callable[[Mention], object]) -> list[Mention]:
    return [mention for mention in mentions if test(mention)] or mentions


def _candidates(mentions: list[Mention], wanted: Quantity) -> list[Mention]:
    """The mentions of the reference's kind that are not denied. Citations and years count only if nothing else does."""
    mentions = [mention for mention in mentions if not _DENIED.search(mention.before)]
    if isinstance(wanted.value, Date):
        return _prefer(mentions, lambda mention: mention.quantity.date)
    if isinstance(wanted.value, Time):
        return [mention for mention in mentions if isinstance(mention.quantity.value, Time)]
    mentions = _prefer(mentions, lambda mention: not _CITED.search(mention.before))
    mentions = _prefer(mentions, lambda mention: isinstance(mention.quantity.value, Fraction))
    mentions = _prefer(mentions, lambda mention: not (mention.quantity.date and _DATED.search(mention.before)))
    return _prefer(mentions, lambda mention: mention.quantity.ordinal == wanted.ordinal or not mention.quantity.spelt)


def _choose(candidates: list[Mention], answer: Answer, question: str, asked: str) -> Mention | None:
    """Working ends with its answer. Other replies open with it, or give it where they repeat the question's words."""
    given = quantities(question)
    first, last = candidates[0], candidates[-1]
    is_working = "=" in answer.whole or (len(given) > 1 and len(sentences(question)) > 1)
    opening = _CLAUSE_END.split(first.sentence)[0]
    opens = first.place == 0 and first.quantity.end <= len(opening) and len(opening.split()) <= 3
    is_step = "=" in first.sentence or ("=" in answer.whole and topic(opening) - topic(asked))
    if opens and not is_step and len(quantities(opening)) == 1:
        return first
    concluded = _CONCLUSION.search(last.sentence)
    if is_working or concluded:
        return None if answer.cut_off else _within([m for m in candidates if m.place == last.place], given, asked)
    candidates = _prefer(candidates, lambda mention: not _is_given(mention, given))
    subject = topic(asked)
    overlaps = {sentence: len(topic(sentence) & subject) for sentence in {mention.sentence for mention in candidates}}
    most = max(overlaps.values())
    # A later sentence must be much nearer to the question to outweigh the first that is about it.
    sentence = next(m.sentence for m in candidates if 2 * overlaps[m.sentence] > most) if most else last.sentence
    if answer.cut_off and (not most or answer.whole.endswith(sentence)):
        return None
    return _within([mention for mention in candidates if mention.sentence == sentence], given, asked)


def _within(mentions: list[Mention], given: list[Quantity], asked: str) -> Mention:
    """The answer among the numbers of one sentence."""
    sentence = mentions[0].sentence
    reason = _REASON.search(sentence, mentions[0].quantity.end)
    if reason and not _CONCLUSION.search(sentence, reason.end()):
        sentence = sentence[: reason.start()]
        mentions = [mention for mention in mentions if mention.quantity.start < reason.start()]
    start = max([sentence.rfind("="), *(found.start() for found in _CONCLUSION.finditer(sentence))])
    mentions = _prefer(mentions, lambda mention: mention.quantity.start > start)
    if sentence[start : start + 1] == "=":
        return mentions[0]
    mentions = _prefer(mentions, lambda mention: mention.before.count("(") <= mention.before.count(")"))
    mentions = _prefer(mentions, lambda mention: not _is_given(mention, given))
    ends = [0, *(end.end() for end in _CLAUSE_END.finditer(sentence)), len(sentence)]
    subject = topic(asked)
    clauses = {at: len(topic(sentence[ends[at] : ends[at + 1]]) & subject) for at in range(len(ends) - 1)}
    if not mentions[0].quantity.date:
        mentions = _prefer(mentions, lambda mention: not _CIRCUMSTANCE.search(mention.before))
    nearness = {mention: clauses[bisect(ends, mention.quantity.start) - 1] for mention in mentions}
    nearest = max(nearness.values())
    mentions = _prefer(mentions, lambda mention: nearness[mention] == nearest)
    if counted := _COUNTED.search(asked):
        noun = topic(counted[1])
        mentions = _prefer(mentions, lambda mention: noun & topic(" ".join(mention.after.split()[:2])))
    return mentions[0]


def _is_given(mention: Mention, given: list[Quantity]) -> bool:
    return any(mention.quantity.value == quantity.value for quantity in given)


def _result(first: Mention, candidates: list[Mention]) -> Mention:
    """A stated answer such as "9 * 2 = 18" is what its sum comes to."""
    clause_end = _CLAUSE_END.search(first.sentence, first.quantity.end)
    equals = first.sentence.rfind("=", 0, clause_end.start() if clause_end else None)
    if re.match(r" ?\(", first.after):
        return first
    return next((m for m in candidates if m.place == first.place and m.quantity.start > equals), first)


def _formula_around(mention: Mention) -> str:
    """The expression that a number is only a part of, as 6 is of 6√2."""
    quantity, sentence = mention.quantity, mention.sentence
    for start, end in formula_spans(sentence):
        if start <= quantity.start < end:
            formula = sentence[max(start, sentence.rfind("=", start, quantity.start) + 1) : end]
            formula = re.split(r" \(|, ", formula)[0].strip()
            if _OPERATOR.search(formula) and not _OPERATOR.search(sentence[quantity.start : quantity.end]):
                return formula
    return ""


def _is_hedged(chosen: Mention, candidates: list[Mention]) -> bool:
    """Whether it is one end of a range, or one of two values with "or" between them."""
    at = candidates.index(chosen)
    for left, right in pairwise(candidates[max(at - 1, 0) : at + 2]):
        first, second = left.quantity, right.quantity
        between = left.sentence[first.end : second.start]
        is_range = _RANGE.fullmatch(between) and not first.date and not left.before.lower().endswith("from ")
        is_range = is_range or (between == " and " and left.before.lower().endswith("between "))
        converted = first.unit and second.unit and conversion(first.unit, second.unit) is None
        if left.place == right.place and (is_range or _ALTERNATIVE.fullmatch(between)):
            if not converted and not first.agrees(second):
                return True
    return False
