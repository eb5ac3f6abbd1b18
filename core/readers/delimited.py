"""CSV and TSV, and plain text with one question a line."""

import csv
import io
import re

from ..errors import InputError, shorten
from ..limits import MOST_CELLS, SPLIT, check_limit
from .columns import is_header, names_question
from .decode import decode
from .grid import Grid, Hints, Rows

SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "bar": "|", "none": ""}
_NAMES = {mark: name for name, mark in SEPARATORS.items() if mark}
_SNIFFED = 20_000

csv.field_size_limit(2**31 - 1)


def read_lines(name: str, data: bytes, hints: Hints) -> Grid:
    """Text with one question a line. Excel's "Unicode text" has the same ending, and is told by its tabs."""
    text, encoding, warnings = decode(name, data, hints.encoding)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    tabbed = [line.split("\t") for _, line in lines[:20] if "\t" in line.strip()]
    if hints.separator or any(map(is_header, tabbed)) or len(tabbed) > max(len(lines[:20]) / 2, 1):
        return read_delimited(name, data, hints)
    heading = hints.header_row
    if heading is None:
        heading = lines[0][0] if lines and names_question(lines[0][1]) else 0
    rows: Rows = [(number, [line]) for number, line in lines if number > heading]
    return Grid(rows, f"one question a line, {encoding}", ["question"], "line", warnings=warnings)


def read_delimited(name: str, data: bytes, hints: Hints) -> Grid:
    text, encoding, warnings = decode(name, data, hints.encoding)
    separator = hints.separator
    if stated := re.match(r'"?sep=([^"\s]|\t)"?\n', text):
        text, separator = text[stated.end() - 1 :], separator or stated[1]
    separator = _given(name, separator) if separator else _sniff(text[:_SNIFFED])
    check_limit(name, text.count(separator or "\n"), MOST_CELLS, "cells", SPLIT)
    layout = "one column"
    if separator:
        layout = f"separated by {_NAMES[separator]}s" if separator in _NAMES else f'separated by "{separator}"'
    return Grid(_split(name, text, separator), f"{layout}, {encoding}", warnings=warnings)


def _given(name: str, separator: str) -> str | None:
    mark = SEPARATORS.get(separator.lower(), separator.replace("\\t", "\t"))
    if len(mark) > 1 or mark in ('"', "\n", "\r", "\0"):
        raise InputError(
            f'{name}: "{shorten(separator)}" cannot separate cells. Give one character, or one of '
            f"{', '.join(SEPARATORS)}."
        )
    return mark or None


def _sniff(text: str) -> str | None:
    """The separator between known names of columns, or else the one that CleverCSV finds. None: one column."""
    import clevercsv  # Slow to import.

    lines = [line for line in text.split("\n") if line.strip()][:20]
    tables = {separator: csv.reader(lines, delimiter=separator, skipinitialspace=True) for separator in _NAMES}
    headed = [separator for separator, rows in tables.items() if any(len(row) > 1 and is_header(row) for row in rows)]
    if len(headed) == 1:
        return headed[0]
    if not headed and any(names_question(line.strip('" ')) for line in lines):
        return None
    dialect = clevercsv.Detector().detect(text, headed or list(_NAMES))
    # CleverCSV takes a table whose cells hold lists or commas for one column.
    separator = (dialect and dialect.delimiter) or next((mark for mark in _NAMES if _is_even(lines, mark)), None)
    # In a plain list of questions, commas that are all followed by a space are the sentences' own.
    if not separator or (separator in ",;" and not re.search(rf"{separator}[^\s\d]|\D{separator}\S", text)):
        return next(iter(headed), None)
    return str(separator)


def _is_even(lines: list[str], separator: str) -> bool:
    """Whether it splits every line into the same number of cells."""
    widths = {len(row) for row in csv.reader(lines, delimiter=separator)}
    return len(lines) > 1 and len(widths) == 1 and widths != {1}


def _split(name: str, text: str, separator: str | None) -> Rows:
    # NUL cannot occur in decoded text, so it stands for "no separator".
    reader = csv.reader(io.StringIO(text), delimiter=separator or "\0", skipinitialspace=separator != " ", strict=True)
    lines = text.split("\n")
    rows: Rows = []
    while True:
        start = reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return rows
        except csv.Error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise InputError(
                    f"{name}, row {len(rows) + 1}: a quotation mark is opened and never properly closed. "
                    'Close it, or write a quotation mark inside a cell twice ("").'
                ) from None
            cells = _split_loosely(lines[start], separator)
        rows.append((len(rows) + 1, list(cells)))


def _split_loosely(line: str, separator: str | None) -> list[str]:
    """Split a line in which a cell merely starts with a quotation, as in `"Force majeure" means what?`."""
    if separator is None:
        return [line]
    mark = re.escape(separator)
    cells = re.findall(rf'(?:^|{mark})(?: *"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))', line)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]
