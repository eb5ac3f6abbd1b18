"""CSV and TSV, and plain text with one question a line."""

import csv
import io
import re

import clevercsv

from ..errors import InputError
from ..limits import MOST_CELLS, SPLIT, check_limit
from .columns import is_header, names_question
from .decode import decode
from .grid import Cell, Grid, Hints

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
_SNIFFED = 20_000
_Rows = list[tuple[int, list[Cell]]]

csv.field_size_limit(2**31 - 1)


def read_lines(name: str, data: bytes, hints: Hints) -> Grid:
    """Text with one question a line. Excel's "Unicode text" has the same ending, and is told by its header."""
    text, encoding, warnings = decode(name, data, hints.encoding)
    first = text.strip().partition("\n")[0]
    if "\t" in first and is_header(first.split("\t")):
        return read_delimited(name, data, hints)
    rows: _Rows = [(number, [line]) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if names_question(first):
        rows = rows[1:]
    return Grid(rows, f"one question a line, {encoding}", ["question"], "line", warnings=warnings)


def read_delimited(name: str, data: bytes, hints: Hints) -> Grid:
    text, encoding, warnings = decode(name, data, hints.encoding)
    if hint := re.match(r'"?sep=([^"\s]|\t)"?\n', text):
        separator: str | None = hint[1]
        text = text[hint.end() - 1 :]
    else:
        separator = _sniff(text[:_SNIFFED])
    check_limit(name, text.count(separator or "\n"), MOST_CELLS, "cells", SPLIT)
    layout = f"separated by {_SEPARATORS.get(separator, separator)}" if separator else "one column"
    return Grid(_split(name, text, separator), f"{layout}, {encoding}", warnings=warnings)


def _sniff(text: str) -> str | None:
    """The separator between known names of columns, or else the one that CleverCSV finds. None: one column."""
    lines = [line for line in text.split("\n") if line.strip()][:20]
    tables = {separator: csv.reader(lines, delimiter=separator, skipinitialspace=True) for separator in _SEPARATORS}
    headed = [separator for separator, rows in tables.items() if any(len(row) > 1 and is_header(row) for row in rows)]
    if len(headed) == 1:
        return headed[0]
    if not headed and any(names_question(line.strip('" ')) for line in lines):
        return None
    dialect = clevercsv.Detector().detect(text, headed or list(_SEPARATORS))
    separator = dialect and dialect.delimiter
    # In a plain list of questions, commas that are all followed by a space are the sentences' own.
    if not separator or (separator in ",;" and not re.search(rf"{separator}[^\s\d]|\D{separator}\S", text)):
        return next(iter(headed), None)
    return str(separator)


def _split(name: str, text: str, separator: str | None) -> _Rows:
    # NUL cannot occur in decoded text, so it stands for "no separator".
    reader = csv.reader(io.StringIO(text), delimiter=separator or "\0", skipinitialspace=True, strict=True)
    lines = text.split("\n")
    rows: _Rows = []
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
