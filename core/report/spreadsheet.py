"""Rows as files: JSON Lines, and CSV or XLSX that is safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

from ..errors import InputError

_FORMULA = re.compile(r"'*\s*[=+\-@]|[\t\r]")
_LONGEST_CELL, _CUT = 32_000, " [cut here: the CSV has it all]"
_ROWS_AT_ONCE = 10_000
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")


def to_csv(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return "".join(csv_pieces(rows, columns))


def csv_pieces(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Iterator[str]:
    lines = chain([list(map(_inert, columns))], ([_inert(row[column]) for column in columns] for row in rows))
    while some := list(islice(lines, _ROWS_AT_ONCE)):
        file = io.StringIO()
        csv.writer(file).writerows(some)
        yield file.getvalue()


def for_excel(name: str, data: str | bytes) -> str | bytes:
    """A CSV file gets a byte-order mark, without which Excel reads UTF-8 as the machine's own code page."""
    return f"\ufeff{data}" if isinstance(data, str) and name.lower().endswith(".csv") else data


def _inert(value: Any) -> Any:
    risky = isinstance(value, str) and _FORMULA.match(value) and not _PLAIN_NUMBER.fullmatch(value)
    return f"'{value}" if risky else value


def to_xlsx(sheets: Mapping[str, Sequence[Mapping[str, Any]]]) -> bytes:
    """Text is written as text, whatever it looks like."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, title in enumerate(rows[0] if rows else ()):
                sheet.write_string(0, column, title, bold)
                longest = max(len(title), *(len(str(row[title])) for row in rows[:50]))
                sheet.set_column(column, column, min(longest + 2, 60))
                for number, value in enumerate((row[title] for row in rows), 1):
                    if isinstance(value, int | float):
                        sheet.write(number, column, value)
                    elif value is not None:
                        text = str(value)
                        text = text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - len(_CUT)] + _CUT
                        # The library takes text between these tags for its own markup.
                        is_markup = text.startswith("<r>") and text.endswith("</r>")
                        sheet.write_string(number, column, f"{text} " if is_markup else text)
    return file.getvalue()


def table_file(name: str, rows: Sequence[Mapping[str, str]]) -> str | bytes:
    """In the format that the name's ending says, and with no text cut."""
    ending = PurePath(name).suffix.lower()
    if ending == ".xlsx" and any(len(cell) > _LONGEST_CELL for row in rows for cell in row.values()):
        raise InputError(f"{name}: a text is too long for a workbook's cell. Write a .csv or .jsonl file.")
    if ending == ".xlsx":
        return to_xlsx({"table": rows})
    if ending == ".csv":
        return to_csv(rows, list(rows[0]))
    if ending == ".jsonl":
        return json_lines(rows)
    raise InputError(f'{name}: a file that ends in "{ending}" cannot be written. Use .xlsx, .csv or .jsonl.')


def is_altered_in_csv(text: str) -> bool:
    return bool(_inert(text) != text)


def json_lines(rows: Iterable[Mapping[str, Any]]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)
