"""References that are one amount, date or time: whether the number that a reply gives as its answer agrees."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from ...language import language_of
from ..quantities import Quantity, quantities
from ..quantities.dates import Date
from ..quantities.numerals import DECIMAL_COMMA
from ..quantities.units import UNIT_PATTERN, conversion, unit_named
from .answer import Answer
from .formulas import formula_spans, same_formula
from .mentions import Asked, Mention, likeliest, mentions_in, of_kind, stated_result
from .stance import OR
from .text import ENGLISH, topic, words

_PLAINLY_COMMONER = 5  # On Zipf's scale: about one everyday word that English lacks.
_FILLERS = {"about", "around", "approximately", "roughly", "on", "in", "at", "the", "a", "of", "old", "age", "ad"}
_SCALES = {"dozen": 12, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ASKED_SCALE = re.compile(rf"(?i)\b(?:in(?: \S+)?|how many) \(?({'|'.join(_SCALES)})s?\b")
_ASKED_UNIT = re.compile(rf"(?i)(?:\bhow many (?:more )?|\bin (?=\w+s\b|square))({UNIT_PATTERN})(?![\w-])")
_ASKS_WHEN = re.compile(r"(?i)^\W*when\b|\b(?:what|which) (?:\w+ )?(?:year|date)\b|哪一?年|何年")
_ASKS_YEAR = re.compile(r"(?i)\b(?:what|which) year\b")

_FALL = r"(?i)\b(?:los[set]\w*|deficit|decreas\w+|declin\w+|drop\w*|fall\w*|fell|down|reduc\w+)\b"
_ALTERNATIVE = re.compile(rf"(?i),? ?(?:{OR}|/) ?")
_CHANGE = re.compile(r"(?i)\b(?:rose|risen|fell|fallen|grew|grown|went|up|down|\w{3,}ed) from $")
_OPERATOR = re.compile(
    r"""\\(?:pi|pm|frac|log|ln|sin|cos) | sqrt | [√π^±]
    | \d (?: [²³] | !(?=.) | \ ?pi\b | [iyzn]\b )
    | \d\ ?[+*×]\ ?\d | \d\ -\ \d
    | \b[a-z]\ ?[+*/-]\ ?\d | \d\ ?[+*-]\ ?[a-z]\b
    """,
    re.VERBOSE,
)


def number_language(text: str) -> str:
    """English, unless the text's words are plainly commoner in another language whose numbers can be read."""
    sample = re.findall(r"\b[a-zß-ÿ]{2,}\b", text.lower())[:100]
    if not sample or (ENGLISH.function_words.intersection(sample) and language_of(text).words is ENGLISH):
        return "en"
    from wordfreq import zipf_frequency  # Slow to import.

    def commonness(code: str) -> float:
        return sum(zipf_frequency(word, code, "small") for word in sample)

    other = max(sorted(DECIMAL_COMMA), key=commonness)
    return other if commonness(other) > commonness("en") + _PLAINLY_COMMONER else "en"


def as_amounts(reference: str, asked: Asked) -> list[Quantity]:
    """The reference's one quantity, as the question's language reads it and as a data file would write it.

    There is none if its other words add something to the question's. "007" is a name.
    """
    reference = asked.with_zeros(reference)
    readings = []
    for language_code in dict.fromkeys([asked.language_code, "en"]):
        found = quantities(reference, language_code)
        if len(found) != 1 or (re.match(r"0\d", reference) and isinstance(found[0].value, Fraction)):
            continue
        rest = f"{reference[: found[0].start]} {reference[found[0].end :]}"
        others = [word for word in words(rest) if word not in _FILLERS]
        adds_words = topic(" ".join(others)) - topic(asked.text) or ENGLISH.function_words.intersection(others)
        if not adds_words and not re.search(r"[<>≤≥^√\\(\[]", rest):
            readings.append(found[0])
    return readings


def by_amount(answer: Answer, reference: Quantity, asked: Asked, tolerance: float) -> bool | None:
    wanted = _as_asked(reference, asked)

    def is_right(mention: Mention) -> bool:
        return _agrees(mention.quantity, wanted, asked, 0.0 if mention.is_year else tolerance)

    stated = mentions_in(answer.final, asked) if answer.stated else []
    mentions = stated or mentions_in(answer.whole, asked)
    candidates = of_kind([mention for mention in mentions if not mention.is_denied(asked)], wanted)
    if not candidates:
        return False if any(map(is_right, mentions)) else None
    chosen = stated_result(candidates) if stated else likeliest(candidates, answer, asked)
    if chosen is None:
        return None
    if chosen.before.endswith("root of ") or chosen.after.startswith((" squared", " cubed", " to the power")):
        return None
    if formula := _formula_around(chosen):
        return same_formula(str(wanted.value), formula, tolerance) if isinstance(wanted.value, Fraction) else None
    if _is_hedged(chosen, candidates):
        return False
    if _is_fall(chosen, asked) and isinstance(chosen.quantity.value, Fraction):
        # A reference may give a fall without its sign, so only the signed value is settled.
        signed = replace(chosen.quantity, value=-abs(chosen.quantity.value))
        return _agrees(signed, wanted, asked, tolerance) or None
    if is_right(chosen):
        return None if chosen.is_bound else True
    # The choice among several numbers is a guess, and a vaguer date is no conflict.
    may_be_another = not stated and any(map(is_right, candidates))
    return None if may_be_another or chosen.quantity.agrees(wanted) else False


def states(given: Quantity, wanted: Quantity, tolerance: float) -> bool:
    """Whether a quantity agrees with the reference's, and a date has all of its parts."""
    if isinstance(wanted.value, Date) and given.date and wanted.value.parts.keys() - given.date.parts.keys():
        return False
    if isinstance(given.value, Fraction) and isinstance(wanted.value, Fraction):
        # No decimal is exactly a third, so three places or more will do.
        recurs = 10**40 % wanted.value.denominator != 0
        if recurs and any(round(wanted.value, places) == given.value for places in range(3, 17)):
            given = replace(given, value=wanted.value)
    return given.agrees(wanted, tolerance)


def _as_asked(reference: Quantity, asked: Asked) -> Quantity:
    """The question tells a year from a count, says that a year needs no day, and may supply a unit."""
    date = reference.date
    if date and date.year and _ASKS_YEAR.search(asked.sentence):
        return replace(reference, value=Date(date.year))
    if date and _ASKS_WHEN.search(asked.sentence):
        return replace(reference, value=date)
    unit = _ASKED_UNIT.search(asked.sentence)
    if unit and not reference.unit and isinstance(reference.value, Fraction):
        return replace(reference, unit=unit_named(unit[1]))
    return reference


def _agrees(given: Quantity, wanted: Quantity, asked: Asked, tolerance: float) -> bool:
    """A question that asks for millions lets either side leave them out."""
    if states(given, wanted, tolerance):
        return True
    scale = _ASKED_SCALE.search(asked.sentence)
    if scale is None:
        return False
    size = _SCALES[scale[1].lower()]
    return states(_scaled(given, size), wanted, tolerance) or states(given, _scaled(wanted, size), tolerance)


def _scaled(quantity: Quantity, size: int) -> Quantity:
    if quantity.scale == 1 and isinstance(quantity.value, Fraction):
        return replace(quantity, value=quantity.value * size)
    return quantity


def _formula_around(mention: Mention) -> str:
    """The expression that a number is only a part of, as 6 is of 6√2."""
    quantity, sentence = mention.quantity, mention.sentence
    if _OPERATOR.search(sentence[quantity.start : quantity.end]):
        return ""
    for start, end in formula_spans(sentence):
        if start <= quantity.start < end:
            right_side = max(start, sentence.rfind("=", start, quantity.start) + 1)
            formula = re.split(r" \(|, ", sentence[right_side:end])[0].strip()
            return formula if _OPERATOR.search(formula) else ""
    return ""


def _is_fall(mention: Mention, asked: Asked) -> bool:
    """As in "a loss of 500", to a question that speaks of none."""
    return bool(re.search(rf"{_FALL} (?:of|by) $", mention.before)) and not re.search(_FALL, asked.text)


def _is_hedged(chosen: Mention, candidates: list[Mention]) -> bool:
    at = candidates.index(chosen)
    neighbours = candidates[max(at - 1, 0) : at + 2]
    return any(_offers_both(left, right) for left, right in pairwise(neighbours) if left.place == right.place)


def _offers_both(left: Mention, right: Mention) -> bool:
    """Whether two values are the ends of a range, a list or alternatives. "5 km, or 3.1 miles" is one value."""
    first, second = left.quantity, right.quantity
    if first.agrees(second) or (first.unit and second.unit and conversion(first.unit, second.unit) is None):
        return False
    between = left.sentence[first.end : second.start]
    if between in ("-", " to "):
        return not first.date and not _CHANGE.search(left.before)
    if between == ", ":  # A bare list, but not "of the 20, 5 are left".
        return bool(re.match(r"[,.)\]]| or |$", right.after))
    if between == " and ":
        return left.before.lower().endswith("between ")
    return bool(_ALTERNATIVE.fullmatch(between))
