"""The units and currencies that replies write beside a number, and which of them measure the same thing."""

import re
from fractions import Fraction

# Each unit's other spellings. Letter case is ignored, and one of three letters or more may take an "s".
_CURRENCIES = {
    "USD": "$, US$, dollar, US dollar, U.S. dollar, buck, 美元",
    "CAD": "C$, CA$, Canadian dollar",
    "AUD": "A$, AU$, Australian dollar",
    "NZD": "NZ$, New Zealand dollar",
    "HKD": "HK$, Hong Kong dollar",
    "SGD": "S$, Singapore dollar",
    "BRL": "R$, reais",
    "GBP": "£, pounds sterling, pound sterling, British pound, quid",
    "EUR": "€, euro, 欧元",
    "JPY": "¥, ￥, yen, 円",
    "CNY": "RMB, yuan, renminbi, 元",
    "INR": "₹, Rs, Rs., rupee",
    "KRW": "₩, Korean won",
    "RUB": "₽, rouble, ruble",
    "CHF": "franc, Swiss franc",
    "MXN": "peso",
    "SEK": "krona, kronor",
    "NOK": "Norwegian kroner",
    "DKK": "Danish kroner",
    "PLN": "zł, zloty",
    "ZAR": "rand",
}
_MEASURES = {
    "%": "\\%, percent, per cent, pct, pour cent, Prozent, por ciento",
    "percentage point": "pp",
    "basis point": "bp, bps",
    "cent": "¢",
    "penny": "p, pence",
    "pound": "",
    "mcg": "µg, μg, ug, microgram",
    "mg": "milligram, milligramme",
    "g": "gram, gramme",
    "kg": "kgs, kilogram, kilogramme, kilo",
    "tonne": "ton, metric ton",
    "lb": "lbs",
    "oz": "ounce",
    "mm": "millimetre, millimeter",
    "cm": "centimetre, centimeter",
    "m": "metre, meter",
    "km": "kms, kilometre, kilometer",
    "inch": "inches",
    "ft": "foot, feet",
    "yd": "yard",
    "mi": "mile",
    "m²": "m2, m^2, sq m, square metre, square meter",
    "km²": "km2, km^2, sq km, square kilometre, square kilometer",
    "ft²": "sq ft, square foot, square feet",
    "mi²": "sq mi, square mile",
    "acre": "",
    "hectare": "",
    "ml": "millilitre, milliliter",
    "l": "litre, liter",
    "gallon": "gal",
    "km/h": "kph, kmh, km per hour, kilometres per hour, kilometers per hour",
    "mph": "miles per hour, miles an hour",
    "m/s": "metres per second, meters per second",
    "ms": "millisecond",
    "second": "s, sec",
    "minute": "min",
    "hour": "h, hr, hrs",
    "day": "",
    "business day": "working day, work day, workday, weekday",
    "calendar day": "",
    "week": "wk, wks",
    "fortnight": "",
    "month": "",
    "year": "yr, yrs",
    "century": "centuries",
    "degree": "°, º, deg",
    "°C": "℃, ºC, ° C, Celsius, degree Celsius, degrees Celsius, degrees centigrade, degrees C",
    "°F": "℉, ºF, ° F, Fahrenheit, degree Fahrenheit, degrees Fahrenheit, degrees F",
    "kelvin": "",
    "kB": "kilobyte",
    "MB": "megabyte",
    "GB": "gigabyte",
    "TB": "terabyte",
    "W": "watt",
    "kW": "kilowatt",
    "kWh": "kilowatt hour",
    "V": "volt",
    "Hz": "hertz",
    "kHz": "kilohertz",
    "MHz": "megahertz",
    "GHz": "gigahertz",
    "BC": "B.C., BCE, B.C.E.",
    "AD": "A.D., CE, C.E.",
}
# Units that convert exactly, each with its size in the smallest of its group.
_SIZES = (
    {"mcg": 1, "mg": 10**3, "g": 10**6, "kg": 10**9, "tonne": 10**12},
    {"mm": 1, "cm": 10, "m": 10**3, "km": 10**6},
    {"inch": 1, "ft": 12, "yd": 36, "mi": 63_360},
    {"oz": 1, "lb": 16, "pound": 16},
    {"ml": 1, "l": 1000},
    {"ms": 1, "second": 1000, "minute": 60_000, "hour": 3_600_000, "day": 86_400_000, "week": 604_800_000},
    {"day": 1, "week": 7, "fortnight": 14},
    {"month": 1, "year": 12},
    {"basis point": 1, "%": 100, "percentage point": 100},
    {"cent": 1, "USD": 100},
    {"cent": 1, "EUR": 100},
    {"penny": 1, "GBP": 100, "pound": 100},
    {"W": 1, "kW": 1000},
    {"Hz": 1, "kHz": 10**3, "MHz": 10**6, "GHz": 10**9},
    # A vague unit may stand for either of two exact ones, which still differ from each other.
    {"day": 1, "business day": 1},
    {"day": 1, "calendar day": 1},
    {"degree": 1, "°C": 1},
    {"degree": 1, "°F": 1},
)

CURRENCIES = frozenset(_CURRENCIES)
# These measure one thing, although not all of them convert exactly.
DURATIONS = frozenset({"minute", "hour", "day", "business day", "calendar day", "week", "fortnight", "month", "year"})
_UNITS = {
    spelling.lower() + plural: unit
    for unit, others in (_CURRENCIES | _MEASURES).items()
    for spelling in filter(None, [unit, *others.split(", ")])
    for plural in (("", "s") if len(spelling) > 2 else ("",))
}


def _any_of(spellings: list[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_SYMBOLS = [text for others in _CURRENCIES.values() for text in others.split(", ") if not text[-1].isalpha()]
UNIT_PATTERN = f"(?i:{_any_of(list(_UNITS))})"
CURRENCY_PATTERN = _any_of([*_CURRENCIES, *_SYMBOLS, "RMB", "Rs"])  # Those that may come before the number.


def unit_named(spelling: str) -> str:
    return _UNITS.get(spelling.lower(), "")


def conversion(source: str, target: str) -> Fraction | None:
    """How many of the target make one of the source, or None if the two measure different things."""
    if source == target:
        return Fraction(1)
    group = next((sizes for sizes in _SIZES if source in sizes and target in sizes), None)
    return Fraction(group[source], group[target]) if group else None
