"""What a spreadsheet shows for its numbers and dates: 4.5% where it stores 0.045."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import cache

from . import ods

# A cell's row and column, from 0, and its text, or None if its format cannot be applied.
Shown = tuple[int, int, str | None]

# General is the value itself. The two short dates are shown as each reader's own machine has them, so ISO's form stays.
_AS_STORED = ("general", "@", "", "mm-dd-yy", "m/d/yy", "m/d/yy h:mm")
_GENERAL = re.compile("General", re.IGNORECASE)
_DOT_IN_DATE = re.compile(r"""(?<=[dmy])\.(?=[^"]*(?:"[^"]*"[^"]*)*$)""", re.IGNORECASE)  # Outside quotation marks.


def shown_cells(data: bytes, sheet: str) -> Iterator[Shown]:
    """Those that have a format of their own. One that shows no value, as a dash for zero, keeps its value."""
    read: Callable[[bytes, str], Iterator[Shown]] = _of_xls
    if zipfile.is_zipfile(io.BytesIO(data)):
        read = ods.shown_cells if ods.is_ods(data) else _of_xlsx
    for row, column, text in read(data, sheet):
        if text is None or any(map(str.isalnum, text)):
            yield row, column, text and " ".join(text.split())


def _of_xlsx(data: bytes, title: str) -> Iterator[Shown]:
    import openpyxl

    sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[title]
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    for cells in sheet.iter_rows():
        for cell in cells:
            if cell.value is not None and cell.data_type in "nd":
                yield cell.row - 1, cell.column - 1, _formatted(cell.number_format, cell.value)


def _of_xls(data: bytes, title: str) -> Iterator[Shown]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    for row, cells in enumerate(book.sheet_by_name(title).get_rows()):
        for column, cell in enumerate(cells):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                days_before = 1462 if cell.ctype == xlrd.XL_CELL_DATE and book.datemode else 0  # The 1904 system.
                yield row, column, _formatted(code or "", cell.value + days_before)


def _formatted(code: str, value: object) -> str | None:
    if code.lower() in _AS_STORED:
        return ""
    # The library takes a bare full stop in a date for the start of a fraction of a second, and drops a unit
    # that follows General.
    code = _GENERAL.sub(_all_places(value), _DOT_IN_DATE.sub(r"\\.", code))
    if isinstance(value, float) and not value.is_integer():
        value *= 1 + 1e-15  # A half is rounded up, though 1.005 is stored as a little less.
    try:
        return _formatter()(code, value)
    except ValueError:
        return None


def _all_places(value: object) -> str:
    """The code that shows a number with as many decimal places as it has."""
    places = len(f"{value:.10f}".rstrip("0").partition(".")[2]) if isinstance(value, float) else 0
    return f"0.{'0' * places}".rstrip(".")


@cache
def _formatter() -> Callable[[str, object], str]:
    """ECMA-376's number formats, with English names for the months."""
    from ssf import SSF

    formatter: Callable[[str, object], str] = SSF(errors="raise", locale_support=False).format
    return formatter
