"""The dates and clock times in a text. Patterns find them, and dateutil reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from dateutil import parser

_NAMES = "|".join(name for names in parser.parserinfo.MONTHS for name in names)
_MONTH = rf"(?:{_NAMES})\b\.?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"[12]\d{3}"
_MERIDIEM = r"\s?[ap](?:\.m\.?|m\b)"
_DATES = (
    rf"(?P<numeric>\d\d?(?P<mark>[-/.])\d\d?(?P=mark){_YEAR}|\d\d?/\d\d?/\d\d)",  # 14/06/1985
    rf"{_YEAR}(?P<iso>[-/.])\d\d?(?P=iso)\d\d?(?:T[\d:]{{5,8}}Z?)?",  # 1985-06-14
    rf"{_YEAR}年\d\d?月(?:\d\d?日)?",
    rf"{_DAY}(?:\s(?:day\s)?of\s|\.?\s|-){_MONTH}(?:,?\s{_YEAR}|-{_YEAR})?",  # 14th of June, 1985
    rf"{_MONTH}\s(?:the\s)?{_DAY}(?:\s?,\s?{_YEAR}|\s{_YEAR})?",  # June 14, 1985
    rf"{_MONTH}(?:\s?,|\sof)?\s{_YEAR}",  # June 1985
    rf"{_YEAR}\s{_MONTH}\s{_DAY}",  # 1985 June 14
)
_TIMES = (
    rf"[012]?\d:[0-5]\d(?::[0-5]\d)?(?:{_MERIDIEM})?",  # 15:30
    rf"[01]?\d(?:\.[0-5]\d)?{_MERIDIEM}",  # 3.30 pm
    r"1?\d\so['’]clock",
    r"(?:12\s)?(?:noon|midday|midnight)",
)
# A date or time is no part of a longer word or number.
_START, _END = r"(?<![a-z\d_$£€])(?<!\d[.,:/])", r"(?![a-z\d%]|[.,:/]\d(?!\d{3}))"
_MOMENT = re.compile(rf"{_START}(?:{'|'.join(_DATES)}|(?P<time>{'|'.join(_TIMES)})){_END}", re.IGNORECASE)
_VERB = re.compile(r"\b(?:may|march|mar)\b")  # Without a capital or a year, these are no months.
# Both are leap years and long months, so that every day is valid. A part that follows them was not in the text.
_DEFAULTS = (datetime(4, 1, 1), datetime(8, 3, 2))


@dataclass(frozen=True)
class Date:
    """A part that the text leaves out is None. `either_order` marks one such as 03/04/2020."""

    year: int | None
    month: int | None = None
    day: int | None = None
    either_order: bool = False

    @property
    def parts(self) -> dict[str, int]:
        named = {"year": self.year, "month": self.month, "day": self.day}
        return {name: part for name, part in named.items() if part is not None}

    def agrees(self, other: "Date") -> bool:
        """Whether the two have a part in common, and differ in none that both state."""
        readings = [self]
        if self.either_order != other.either_order and self.day and other.day:
            readings.append(replace(self, month=self.day, day=self.month))
        shared = self.parts.keys() & other.parts.keys()
        return bool(shared) and any(all(date.parts[name] == other.parts[name] for name in shared) for date in readings)


@dataclass(frozen=True)
class Time:
    """Seconds after midnight. `either_half` marks one such as 3:30, which may be in the afternoon."""

    seconds: int
    either_half: bool = False

    def agrees(self, other: "Time") -> bool:
        period = 12 if self.either_half or other.either_half else 24
        return (self.seconds - other.seconds) % (period * 3600) == 0


def moments(text: str, day_first: bool) -> Iterator[tuple[int, int, Date | Time]]:
    """The start, end and value of each. `day_first` is the order tried first for a date all in digits."""
    for found in _MOMENT.finditer(text):
        written = found[0]
        value: Date | Time | None
        if found["time"]:
            value = _time(written.lower())
        elif _VERB.search(written) and not re.search(_YEAR, written):
            continue
        else:
            numeric = bool(found["numeric"])
            value = _date(written, numeric, numeric and (day_first or found["mark"] == "."))
        if value:
            yield found.start(), found.start() + len(written.rstrip(".")), value


@lru_cache(maxsize=4096)
def _date(written: str, numeric: bool, day_first: bool) -> Date | None:
    written = re.sub(r"[年月]", "-", written).rstrip("-日")
    try:
        first, second = (parser.parse(written, default=base, dayfirst=day_first, fuzzy=True) for base in _DEFAULTS)
    except ValueError:
        return None
    year = first.year if first.year == second.year else None
    day = first.day if first.day == second.day else None
    return Date(year, first.month, day, either_order=numeric and first.day <= 12)


def _time(written: str) -> Time | None:
    if written.endswith(("noon", "midday", "midnight")):
        return Time(0 if written.endswith("midnight") else 12 * 3600)
    digits = re.sub(r"(?<=\d)\.(?=\d)", ":", re.sub(r"\so['’]clock", ":00", written))
    try:
        time = parser.parse(digits, default=_DEFAULTS[0])
    except ValueError:
        return None
    either_half = "m" not in digits and 1 <= time.hour <= 12 and not digits.startswith("0")
    return Time(time.hour * 3600 + time.minute * 60 + time.second, either_half)
