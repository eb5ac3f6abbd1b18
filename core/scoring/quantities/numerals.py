"""Bare numbers in a text, in digits or in words, without their signs, scales and units."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from text_to_num import alpha2digit, find_numbers

from .units import CURRENCY_PATTERN

DECIMAL_COMMA = frozenset(("de", "es", "fr", "it", "nl", "pt"))
_SPELT_IN = DECIMAL_COMMA | {"en"}  # The languages that text2num reads.
_LONGEST_LINK = len(" virgule ")  # Between two words of one number.

_VULGAR = "[¼-¾⅐-⅞]"
# The letters of scripts that put spaces between words. In the others, a letter beside a digit makes no identifier.
LETTER = "A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ_"
_IDENTIFIER = re.compile(rf"(?:[{LETTER}]|[{LETTER}]-|[{LETTER}]\d{{1,9}}[-./])$")
_PREFIX = re.compile(rf"(?:(?i:\b(?:mid|pre|post|early|late|to|under|over|top)-)|\b(?:{CURRENCY_PATTERN})-?|\dx)$")
_TOKEN = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*|\S")
_WORD = re.compile(r"[^\W\d_]+")
_PRONOUN_BEFORE = re.compile(r"(?i)\b(?:no|the|this|that|which|any|each|every|some|another|a|per)[ -]$")
_PRONOUN_AFTER = re.compile(r"(?i) (?:of|another|who|can|could|might|may|must|should|would)\b|['’]s")
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
_PARTS |= {"eighth": 8, "ninth": 9, "tenth": 10}
_FRACTION = re.compile(
    rf"""\b(?: (?P<above>one|two|three|four|five|six|seven|eight|nine) [-\ ] (?P<below>{"|".join(_PARTS)}) s?\b
    | an?\ (?P<part>third|quarter|fifth|tenth) (?= \ of\b | \. | $ )  # But not "a third time".
    | (?<!first\ )(?<!second\ )(?<!the\ ) (?:a\ )? half\b (?!-) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The article of "within a week" counts, but not that of "$5 a week" or "the days in a week".
_ARTICLE = re.compile(
    r"(?i)\b(?:within|after|takes?|lasts?|about|around|up to|than|at least|for|have) "
    r"(an?) (?:minute|hour|day|week|fortnight|month|year)\b(?!['’-])"
)


class Numeral(NamedTuple):
    start: int
    end: int
    value: Fraction
    spelt: bool = False
    ordinal: bool = False


def numerals(text: str, language_code: str) -> list[Numeral]:
    """In order of their starts, the longer first. They may overlap."""
    found = list(_in_digits(text, language_code in DECIMAL_COMMA))
    if language_code == "en":
        found += _spelt_fractions(text)
        found += (Numeral(*article.span(1), Fraction(1), spelt=True) for article in _ARTICLE.finditer(text))
    if language_code in _SPELT_IN:
        found += _with_years(text, list(_in_words(text, language_code)))
    return sorted(found, key=lambda numeral: (numeral.start, -numeral.end))


@cache
def _digits_pattern(decimal_comma: bool) -> re.Pattern[str]:
    group, point = (r"\.", ",") if decimal_comma else (",", r"\.")
    gap = rf"(?:{group}|\{{{group}\}}|\\,|{group}\\!|['’ ])"  # LaTeX has three ways to write it.
    thousands = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}}){{1,12}}(?!\d)"
    lakhs = r"\d\d?(?:,\d\d){1,5},\d{3}(?!\d)"
    whole = rf"(?P<whole>{thousands}|{lakhs}|\d{{1,40}})"
    no_whole = r"(?<![\w.])(?=\.\d)"
    decimals = rf"(?:{point}|\.)(?P<decimals>\d{{1,40}})"
    power = r"(?:[eE]| ?(?:[x×*]|\\times|\\cdot) ?10\^\{?)(?P<power>[-+]?\d\d?)\}?"
    decimal = rf"(?:{whole}|{no_whole})(?:{decimals})?(?:{power})?"

    units = r"(?P<units>\d{1,9})(?:[ -]| and )??"  # The 2 of 2½.
    slashed = r"(?<!\d)(?P<above>\d{1,9})[/⁄](?P<below>[1-9]\d{0,8})(?![/⁄]\d|,\d{3})"
    latex = r"\\[dt]?frac\{(?P<top>-?\d{1,9})\}\{(?P<bottom>[1-9]\d{0,8})\}"
    fraction = rf"(?:{units})??(?:{slashed}|{latex}|(?P<vulgar>{_VULGAR}))"
    return re.compile(rf"(?=[\d.\\]|{_VULGAR})(?<!\d)(?<!\d\.)(?:{fraction}|{decimal})(?!\.?\d)")


def _in_digits(text: str, decimal_comma: bool) -> Iterator[Numeral]:
    for found in _digits_pattern(decimal_comma).finditer(text):
        before = (max(found.start() - 12, 0), found.start())
        if not found[0] or (_IDENTIFIER.search(text, *before) and not _PREFIX.search(text, *before)):
            continue
        if found["vulgar"]:
            value = Fraction(unicodedata.numeric(found["vulgar"])).limit_denominator(10)
        elif below := found["below"] or found["bottom"]:
            value = Fraction(int(found["above"] or found["top"]), int(below))
        else:
            decimals = found["decimals"] or ""
            digits = re.sub(r"\D", "", found["whole"] or "") + decimals
            value = int(digits) * Fraction(10) ** (int(found["power"] or 0) - len(decimals))
        if found["units"] and value >= 1:  # No mixed number, but a subtraction or a list.
            yield Numeral(*found.span("units"), Fraction(int(found["units"])))
            yield Numeral(found.end("units") + 1, found.end(), value)
        else:
            yield Numeral(*found.span(), value + int(found["units"] or 0))


def _spelt_fractions(text: str) -> Iterator[Numeral]:
    for found in _FRACTION.finditer(text):
        above = alpha2digit(found["above"].lower(), "en", 0) if found["above"] else "1"
        below = _PARTS.get((found["below"] or found["part"] or "").lower(), 2)
        yield Numeral(*found.span(), Fraction(int(above), below), spelt=True)


class _Word:
    """A token, as text2num asks for it."""

    def __init__(self, written: str) -> None:
        self.written = written

    def text(self) -> str:
        return self.written

    def nt_separated(self, previous: "_Word") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


@lru_cache(maxsize=65_536)
def _is_number_word(word: str, language_code: str) -> bool:
    vague = language_code == "en" and word.lower().endswith("s")  # "Hundreds", "seconds".
    return not vague and alpha2digit(word, language_code, 0) != word


def _runs(text: str, language_code: str) -> list[tuple[int, int]]:
    """The stretches that hold number words, since text2num is slow over a whole reply."""
    runs: list[tuple[int, int]] = []
    for word in _WORD.finditer(text):
        if not _is_number_word(word[0], language_code):
            continue
        if runs and word.start() - runs[-1][1] <= _LONGEST_LINK:
            runs[-1] = (runs[-1][0], word.end())
        else:
            runs.append(word.span())
    return runs


def _in_words(text: str, language_code: str) -> Iterator[Numeral]:
    for run in _runs(text, language_code):
        tokens = list(_TOKEN.finditer(text, *run))
        for number in find_numbers([_Word(token[0]) for token in tokens], language_code, 0):
            start, end = tokens[number.start].start(), tokens[number.end - 1].end()
            if not _is_no_amount(text, start, end):
                yield Numeral(start, end, Fraction(str(number.value)), spelt=True, ordinal=number.is_ordinal)


def _with_years(text: str, spelt: list[Numeral]) -> Iterator[Numeral]:
    """text2num reads "nineteen eighty-nine" as two numbers."""
    yield from spelt
    for first, second in pairwise(spelt):
        if text[first.end : second.start] == " " and 11 <= first.value <= 20 and 10 <= second.value <= 99:
            yield Numeral(first.start, second.end, 100 * first.value + second.value, spelt=True)


def _is_no_amount(text: str, start: int, end: int) -> bool:
    """As in "no one", "one of them" and "per second"."""
    word, before = text[start:end].lower(), _PRONOUN_BEFORE.search(text, max(start - 9, 0), start)
    if word == "one":
        return bool(before or _PRONOUN_AFTER.match(text, end))
    return word == "second" and before is not None and before[0].lower().strip() in ("a", "per", "each", "every")
