"""Spreadsheets: XLSX, XLS and ODS.

A small file can describe a vast sheet, and the library ends its process when it cannot hold one. So the cells are read
in a process of their own, with a cap on its memory.
"""

import datetime
import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress

from ..assets import ROOT
from ..errors import InputError, shorten, suggest
from ..limits import MOST_CELLS, MOST_UNPACKED, SPLIT, check_limit
from .columns import is_header
from .grid import Cell, Grid, Hints

_MOST_MEMORY = 1_500_000_000


def read_workbook(name: str, data: bytes, hints: Hints) -> Grid:
    """The named sheet; by default the first visible one that has a header, or else the longest."""
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_limit(f"{name}, unpacked", unpacked, MOST_UNPACKED, "bytes", SPLIT)
    command = [sys.executable, "-m", "core.readers.workbook"]
    reader = subprocess.run(command, input=data, cwd=ROOT, capture_output=True, check=False)
    found = json.loads(reader.stdout) if reader.returncode == 0 else None
    if found is None:
        raise InputError(
            f"{name}: the workbook is damaged, or spans more than {MOST_CELLS:,} cells. Copy the table alone to "
            "a new one."
        )
    if isinstance(found, str):
        raise InputError(
            f"{name}: the workbook cannot be opened ({shorten(found)}). Remove any password, and save it again "
            "as .xlsx or CSV."
        )
    check_limit(f"{name}, unpacked", len(reader.stdout), MOST_UNPACKED, "bytes", SPLIT)
    sheets: dict[str, list[list[str]]] = found
    if not sheets:
        return Grid([], "an empty workbook")
    sheet, warnings = hints.sheet, []
    if sheet is None:
        headed = (title for title, rows in sheets.items() if any(map(is_header, rows[:20])))
        sheet = next(headed, None) or max(sheets, key=lambda title: len(sheets[title]))
        if others := [title for title in sheets if title != sheet]:
            warnings.append(f'{name}: only the sheet "{sheet}" was read, and not {", ".join(others)}.')
    elif sheet not in sheets:
        raise InputError(f'{name}: there is no sheet "{sheet}". {suggest(sheet, sheets)}')
    rows: list[tuple[int, list[Cell]]] = [(number, list(row)) for number, row in enumerate(sheets[sheet], 1)]
    return Grid(rows, f'workbook, sheet "{sheet}"', sheets=list(sheets), warnings=warnings)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits, which hides binary noise such as 0.30000000000000004.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell)


def _visible_sheets(data: bytes) -> dict[str, list[list[str]]] | str | None:
    """Or the library's complaint; or None if they are too large."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(title) for title in titles]
    except CalamineError as error:
        return None if "Cell limit" in str(error) else str(error)
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end) > MOST_CELLS:
        return None
    used = [sheet for sheet in sheets if sheet.end]
    return {sheet.name: [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)] for sheet in used}


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # Not every system has such a cap.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    print(json.dumps(_visible_sheets(sys.stdin.buffer.read())))
