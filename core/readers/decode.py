"""Bytes to text, in the encoding that the analyst names or else the one that chardet finds."""

import chardet

from ..errors import InputError, shorten, suggest
from ..limits import MOST_ROWS, SPLIT, check_limit

# What spreadsheets and editors save. Rarer encodings would win on short files by chance, and can be named.
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode text",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}
_DETECTED = [*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32"]
_CONTROL = {chr(code) for code in range(32)} - set("\t\n\r\f\v\x1b")
_REMEDY = "name its encoding (Encoding on the page, encoding under [columns], or --encoding), or save it as UTF-8."


def decode(name: str, data: bytes, named: str | None = None) -> tuple[str, str, list[str]]:
    """The text with plain line ends, the encoding's name, and a warning that shows any guess at work."""
    encoding = (
        named or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_DETECTED)["encoding"] or "utf-8"
    )
    label = encoding.upper().removesuffix("-SIG") if encoding.lower().startswith(("utf", "ascii")) else encoding
    try:
        text = data.decode(encoding, "replace")
        if sum(map(text.count, _CONTROL)) > 2 + len(text) / 100:
            raise InputError(
                f"{name}: this is not a text file. Save it as CSV (UTF-8) or as an Excel workbook (.xlsx)."
            )
        text = data.decode(encoding).removeprefix("\ufeff").rstrip("\x1a")
    except LookupError:
        raise InputError(
            f'{name}: there is no encoding "{shorten(encoding)}". {suggest(encoding, ENCODINGS)}'
        ) from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise InputError(
            f"{name}, line {line}: the file is {label} but this line is not. Retype it, or {_REMEDY}"
        ) from None
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    check_limit(name, text.count("\n"), MOST_ROWS, "lines", SPLIT)
    if named or label.startswith(("UTF", "ASCII")):
        return text, label, []
    sample = shorten(" ".join(word for word in text.split() if not word.isascii()), 60)
    return (
        text,
        label,
        [f'{name} is not UTF-8, and was read as {label}, which gives "{sample}". If that looks wrong, {_REMEDY}'],
    )
