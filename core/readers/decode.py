"""Bytes to text, whatever the encoding."""

import codecs

from charset_normalizer import from_bytes

from ..errors import InputError
from ..limits import MOST_ROWS, SPLIT, check_limit

# UTF-32's little-endian mark starts with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig", "UTF-8"),
    (codecs.BOM_UTF32_LE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF16_LE, "utf-16", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "UTF-16"),
)
_CONTROL = {chr(code) for code in range(32)} - set("\t\n\r\f\v\x1b")


def decode(name: str, data: bytes) -> tuple[str, str, list[str]]:
    """The text with plain line ends, the encoding's name, and a warning if the encoding had to be guessed."""
    codec, label = _declared(data)
    warnings = []
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        if codec != "utf-8" or _mostly_utf8(data):
            line = data[: error.start].count(b"\n") + 1
            raise InputError(
                f"{name}, line {line}: the file is {label} but this line is not. Retype it, and save the file as UTF-8."
            ) from None
        text, label = _guess(data)
        warnings.append(f"{name} is not UTF-8, and was read as {label}. Check that accented letters look right.")
    text = text.rstrip("\x1a")
    if not label or sum(map(text.count, _CONTROL)) > 2 + len(text) / 100:
        raise InputError(f"{name}: this is not a text file. Save it as CSV (UTF-8) or as an Excel workbook (.xlsx).")
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    check_limit(name, text.count("\n"), MOST_ROWS, "lines", SPLIT)
    return text, label, warnings


def _declared(data: bytes) -> tuple[str, str]:
    for mark, codec, label in _MARKS:
        if data.startswith(mark):
            return codec, label
    for codec, high_bytes in (("utf-16-le", data[1:2000:2]), ("utf-16-be", data[0:2000:2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return codec, "UTF-16"
    return "utf-8", "UTF-8"


def _mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken >= broken


def _guess(data: bytes) -> tuple[str, str]:
    # Detectors misjudge English with a few accents, so Windows-1252 wins whenever the text is mostly ASCII.
    if len(data) - len(data.decode("ascii", "ignore")) < len(data) / 5:
        try:
            return data.decode("cp1252"), "Windows-1252"
        except UnicodeDecodeError:
            pass
    best = from_bytes(data).best()
    return (str(best), best.encoding) if best else ("", "")
