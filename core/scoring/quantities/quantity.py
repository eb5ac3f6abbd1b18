"""A number with its sign, scale and unit, or a date or time, and whether two of them agree."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from .dates import Date, Time, moments
from .numerals import LETTER, Numeral, numerals
from .units import CURRENCIES, CURRENCY_PATTERN, UNIT_PATTERN, conversion, unit_named

# One character for one, so that positions hold in the text as it was given.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–‐‑￡", "----£")
_PLAIN |= dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u200a\u202f\u3000"), ord(" "))

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "trillion": 10**12, "mn": 10**6, "mln": 10**6, "bn": 10**9, "bln": 10**9, "tn": 10**12}
_SCALES |= {"millionen": 10**6, "millones": 10**6, "milliard": 10**9, "milliarden": 10**9}
_SCALES |= {"千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_SUFFIXES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
_END = rf"(?![{LETTER}]|(?<=[{LETTER}])\d)"
_SCALE = re.compile(rf"(?i)(?: of an?| an?)?[ -]?({'|'.join(_SCALES)})s?{_END}")
_SUFFIX = re.compile(rf"(?:[kKM]){_END}")
_MONEY_SUFFIX = re.compile(rf"(?i) ?(?:k|mm?|b|t){_END}")
_AND_A_HALF = re.compile(r"(?i) and (?:a|one)[- ]half\b")
_ORDINAL = re.compile(rf"(?i:st|nd|rd|th){_END}")
_DECADE = re.compile(r"(?<=[12]\d\d0)['’]?s\b")
_UNIT = re.compile(rf"(?:(?<=half) an? |[ -]?)({UNIT_PATTERN}){_END}(?!(?<=[$£€¥])\d)")
_BEFORE = re.compile(
    rf"""(?P<sign> (?<!\d\ ) (?: (?<![\w)\]%+-])- | \b(?i:minus|negative)\  ) )?  # After a number, it subtracts.
    (?: (?<![{LETTER}]) \\? (?P<currency>{CURRENCY_PATTERN}) \ ? (?P<inner>-)? )? $
    """,
    re.VERBOSE,
)
_RANGE = re.compile(r" ?- ?| to | and | or ")
_JOINED = re.compile(f"[{LETTER}]")


@dataclass(frozen=True)
class Quantity:
    """An amount's `value` includes its `scale`, the million of "3 million". `spelt` says that it is in words."""

    start: int
    end: int
    value: Fraction | Date | Time
    unit: str = ""
    scale: int = 1
    spelt: bool = False
    ordinal: bool = False

    @property
    def date(self) -> Date | None:
        """The date that this is, or the year that it could be."""
        if not isinstance(self.value, Fraction):
            return self.value if isinstance(self.value, Date) else None
        ungrouped = self.spelt or self.end - self.start == 4
        bare = ungrouped and not self.unit and self.scale == 1 and self.value.denominator == 1
        return Date(int(self.value)) if bare and 1000 <= self.value <= 2100 else None

    def agrees(self, other: "Quantity", tolerance: float = 0.0) -> bool:
        """Whether the two can be the same. A unit, or a part of a date, that only one of them states is no difference.

        An amount may be off by `tolerance`, as a share of the other's value.
        """
        if isinstance(self.value, Time) and isinstance(other.value, Time):
            return self.value.agrees(other.value)
        if not (isinstance(self.value, Fraction) and isinstance(other.value, Fraction)):
            return self.date is not None and other.date is not None and self.date.agrees(other.date)
        if self.unit == other.unit and not tolerance:
            return self.value == other.value
        allowed = abs(other.value) * Fraction(str(tolerance))
        return any(abs(self.value * factor - other.value) <= allowed for factor in _factors(self.unit, other.unit))


def quantities(text: str, language_code: str = "en") -> list[Quantity]:
    """Every amount, date and time, in order. Digits in an identifier, such as A380, are none."""
    text = text.translate(_PLAIN)
    found = [Quantity(*moment) for moment in moments(text, day_first=language_code != "en")]
    taken = {at for moment in found for at in range(moment.start, moment.end)}
    amounts: list[Quantity] = []
    for numeral in numerals(text, language_code):
        free_from = amounts[-1].end if amounts else 0
        if numeral.start < free_from or numeral.start in taken:
            continue
        amount = _amount(text, numeral, free_from)
        if amount is None:
            continue
        between = text[free_from : amount.start] if amounts else ""
        if between in (" ", " and ") and (total := _compound(amounts[-1], amount)):
            amounts[-1] = total
            continue
        if _RANGE.fullmatch(between):
            amounts[-1] = _start_of_range(amounts[-1], amount)
        amounts.append(amount)
    return sorted(found + amounts, key=lambda quantity: quantity.start)


def _factors(source: str, target: str) -> list[Fraction]:
    if source and target:
        factor = conversion(source, target)
        return [factor] if factor else []
    if "%" in (source, target):  # Both 25 and 0.25 may stand for 25%.
        return [Fraction(1), Fraction(1, 100) if source else Fraction(100)]
    return [Fraction(1)]


def _amount(text: str, numeral: Numeral, free_from: int) -> Quantity | None:
    """A numeral with the sign and currency before it, and the scale and unit after it."""
    start, end, value, spelt, ordinal = numeral
    unit, scale = "", 1
    if before := _BEFORE.search(text, max(start - 14, free_from), start):
        start, unit = before.start(), unit_named(before["currency"] or "")
        value = -value if before["sign"] or before["inner"] else value
    if not spelt and (ending := _ORDINAL.match(text, end)):
        end, ordinal = ending.end(), True
    if ordinal:
        return Quantity(start, end, value, spelt=spelt, ordinal=True)
    if decade := _DECADE.match(text, end):
        return Quantity(start, decade.end(), value, "decade")
    if half := _AND_A_HALF.match(text, end):
        end, value = half.end(), value + Fraction(1, 2)
    while scale < 10**15 and (word := _SCALE.match(text, end)):
        end, scale = word.end(), scale * _SCALES.get(word[1].lower(), 1)
    if scale == 1 and (suffix := (_MONEY_SUFFIX if unit else _SUFFIX).match(text, end)):
        end, scale = suffix.end(), _SUFFIXES.get(suffix[0].strip().lower(), 1)
    if after := _UNIT.match(text, end):
        named = unit_named(after[1])
        if not unit or named in CURRENCIES:
            end, unit = after.end(), named
            if not half and (half := _AND_A_HALF.match(text, end)):  # "An hour and a half".
                end, value = half.end(), value + Fraction(1, 2 * scale)
    if _JOINED.match(text, end):
        return None
    return Quantity(start, end, value * scale, unit, scale, spelt)


def _compound(first: Quantity, last: Quantity) -> Quantity | None:
    """The one amount that "2 hours 30 minutes" is, in its first unit."""
    factor = conversion(last.unit, first.unit)
    if not (factor and factor < 1 and isinstance(first.value, Fraction) and isinstance(last.value, Fraction)):
        return None
    part = last.value * factor
    return replace(first, end=last.end, value=first.value + part) if first.value >= 0 and 0 < part < 1 else None


def _start_of_range(first: Quantity, last: Quantity) -> Quantity:
    """The first of "3 to 5 million euros" takes the scale and the unit of the last."""
    if not (isinstance(first.value, Fraction) and isinstance(last.value, Fraction)) or first.date or first.ordinal:
        return first
    if first.agrees(last):  # "0.19 or 19%" says one amount twice.
        return first
    if first.scale == 1 and first.unit in ("", *CURRENCIES) and first.value * last.scale < last.value:
        first = replace(first, value=first.value * last.scale, scale=last.scale)
    return replace(first, unit=first.unit or last.unit)
