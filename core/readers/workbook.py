"""Spreadsheets: XLSX, XLS and ODS."""

import datetime
import io

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..errors import InputError, suggest
from .columns import is_header
from .grid import Cell, Grid


def read_workbook(name: str, data: bytes, sheet: str | None) -> Grid:
    """The named sheet; by default the first visible one that has a header, or else the longest."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        cells = {each: book.get_sheet_by_name(each).to_python(skip_empty_area=False) for each in names}
    except CalamineError as error:
        raise InputError(
            f"{name}: the workbook cannot be opened ({error}). Remove any password, and save it again as .xlsx or CSV."
        ) from None
    sheets = {each: [[_text(cell) for cell in row] for row in rows] for each, rows in cells.items() if rows}
    if not sheets:
        return Grid([], "an empty workbook")
    warnings = []
    if sheet is None:
        headed = (each for each, rows in sheets.items() if any(map(is_header, rows[:20])))
        sheet = next(headed, None) or max(sheets, key=lambda each: len(sheets[each]))
        if others := [each for each in sheets if each != sheet]:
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
