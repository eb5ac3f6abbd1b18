"""The numbers of a text, read so that those of two languages can be compared."""

import re
from collections.abc import Iterator
from decimal import Decimal

from text_to_num import alpha2digit

_SPELT_IN = frozenset(("da", "de", "en", "es", "fr", "it", "nl", "pt"))  # The languages that text2num reads.
_GROUPED = r"(?!0)\d{1,3}(?P<mark>[.,'’ \u00a0\u202f])\d{3}(?:(?P=mark)\d{3})*(?!\d)"
_DECIMALS = r"[.,](?P<decimals>\d+)(?![.,]?\d)"
_NUMBER = re.compile(rf"(?P<whole>{_GROUPED}|\d+)(?:(?<![.,]\d)(?<![.,]\d\d){_DECIMALS})?")


def amounts_in(text: str, code: str) -> Iterator[Decimal]:
    """A mark before three digits groups thousands, and any other starts the decimals: translations often keep the
    original's marks. A lone word for "one" is left out, since it is mostly an article."""
    if code in _SPELT_IN:
        text = alpha2digit(text, code, 2)
    for number in _NUMBER.finditer(text):
        whole = re.sub(r"\D", "", number["whole"])
        yield Decimal(f"{whole}.{number['decimals']}" if number["decimals"] else whole)
