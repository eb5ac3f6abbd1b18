"""One sheet of a workbook as it looks. This is a program of its own: see `workbook`."""

import datetime
import io
import json
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ..limits import MOST_CELLS
from . import ods
from .cell_formats import shown_cells
from .columns import is_header

_MOST_MEMORY = 1_500_000_000


def read_sheet(data: bytes, title: str | None) -> dict[str, Any] | str | None:
    """The visible sheets' `titles`, and the `title` and `rows` of one; or the library's complaint; or None if they are
    too large. By default it is the first that has a header, or else the longest."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        sheets = {sheet.name: sheet for sheet in map(book.get_sheet_by_name, titles) if sheet.end}
    except CalamineError as error:
        return None if "Cell limit" in str(error) else str(error)
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets.values() if sheet.end) > MOST_CELLS:
        return None
    if title is None and sheets:
        tops = {name: sheet.to_python(skip_empty_area=False, nrows=20) for name, sheet in sheets.items()}
        headed = (name for name, rows in tops.items() if any(is_header(list(map(_text, row))) for row in rows))
        title = next(headed, None) or max(sheets, key=lambda name: sheets[name].total_height)
    found: dict[str, Any] = {"titles": list(sheets), "title": title}
    return found | _as_shown(data, sheets[title]) if title in sheets else found


def _as_shown(data: bytes, sheet: CalamineSheet) -> dict[str, Any]:
    """`as_stored` says why some numbers and dates are not as they are shown."""
    values = sheet.to_python(skip_empty_area=False)
    rows, as_stored = [list(map(_text, row)) for row in values], None
    if not all(isinstance(value, str) for row in values for value in row):
        try:
            for row, column, text in shown_cells(data, sheet.name):
                if text is None:
                    as_stored = as_stored or f"the format of a cell in row {row + 1} cannot be applied"
                else:
                    rows[row][column] = text
        except Exception as error:  # These libraries are stricter than the one that has read the values.
            as_stored = f"its formats cannot be read ({error})"
    merged = ods.merged_ranges(data, sheet.name) if ods.is_ods(data) else sheet.merged_cell_ranges or []
    for (first, column), (last, _) in merged:
        # A cell that is merged down, as a passage beside its questions, holds for each of those rows.
        for below in rows[first + 1 : last + 1]:
            if column < len(below) and any(below):
                below[column] = rows[first][column]
    return {"rows": rows, "as_stored": as_stored}


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits, which hides binary noise such as 0.30000000000000004.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell)


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # Not every system has such a cap.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    print(json.dumps(read_sheet(sys.stdin.buffer.read(), json.loads(sys.argv[1]))))
