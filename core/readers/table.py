"""From a grid of cells to a table: the header found, titles and blank rows dropped, widths checked."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, shorten
from ..limits import LONGEST_TEXT, MOST_CELLS, MOST_COLUMNS, MOST_FILE_BYTES, SPLIT, check_limit
from ..prose import counted
from .formats import read_grid
from .grid import NO_HINTS, Cell, Grid, Hints, Rows
from .header import filled, find_start

# The columns by which promptsway's own CSV files are known. In those, an apostrophe guards text from spreadsheets.
_EXPORTS = (
    ("variant", "question", "type"),
    ("variant", "decision", "who"),
    ("model", "strength", "rank_low"),
    ("winner", "reason_forward"),
)
_CHOOSE_HEADER = "choose the header (Header row on the page, header_row under [columns], or --header-row)."
_GUARD = re.compile(r"\A'(?='*\s*[=+\-@]|[\t\r])")


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: list[tuple[int, dict[str, Cell]]]
    has_header: bool
    description: str
    row_word: str
    warnings: list[str]

    def place(self, number: int) -> str:
        return f"{self.name}, {self.row_word} {number}"

    def holds_data(self, column: str) -> bool:
        return any(row[column] for _, row in self.rows)


def open_table(path: Path, hints: Hints = NO_HINTS) -> Table:
    return read_table(path.name, read_bytes(path), hints)


def read_bytes(path: Path, most: int = MOST_FILE_BYTES) -> bytes:
    try:
        check_limit(path.name, path.stat().st_size, most, "bytes", SPLIT)
        with path.open("rb") as file:
            return file.read(min(most, max(path.stat().st_size, MOST_FILE_BYTES)) + 1)  # A pipe has no size.
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path}: the file cannot be opened ({reason}). Check the path.") from None


def read_table(name: str, data: bytes, hints: Hints = NO_HINTS) -> Table:
    """Read any supported file."""
    return table_in(name, read_grid(name, data, hints), hints)


def table_in(name: str, grid: Grid, hints: Hints) -> Table:
    rows = [(number, own) for number, cells in grid.rows if any(own := [_trim(cell) for cell in cells])]
    _check_size(f"{name}, {grid.row_word}", rows)
    warnings = list(grid.warnings)
    columns, has_header, description = grid.columns, True, grid.description
    if rows and columns is None:
        start, has_header = find_start(name, rows, hints)
        description += f", header in row {rows[start][0]}" if has_header else ", no header"
        if start and not hints.header_row:
            warnings.append(
                f"{name}: {counted(start, 'row')} above the table left out, starting "
                f'"{shorten(filled(rows[0][1])[0])}". If that is wrong, {_CHOOSE_HEADER}'
            )
        first, rows = rows[start][1], rows[start + has_header :]
        width = len(first)
        if width > MOST_COLUMNS:
            width = max([_width(first), *(_width(cells) for _, cells in rows)])
        check_limit(name, width, MOST_COLUMNS, "columns", SPLIT)
        check_limit(name, width * len(rows), MOST_CELLS, "cells", SPLIT)
        columns = _column_names(first[:width] if has_header else [""] * width)
        # A header repeated further down is what pasting two files together leaves.
        rows = [(number, cells) for number, cells in rows if not has_header or cells != first]
        for number, cells in rows:
            _check_width(f"{name}, row {number}", cells, first)
    if not rows or columns is None:
        raise InputError(f"{name}: there is nothing in it to read. Fill in at least one {grid.row_word}.")
    if is_own_export(columns):
        for _, cells in rows:
            cells[:] = [_GUARD.sub("", cell) if isinstance(cell, str) else cell for cell in cells]
    records = [(number, dict(zip(columns, [*cells, *[""] * len(columns)], strict=False))) for number, cells in rows]
    used = [column for column in columns if any(record[column] for _, record in records) or "Column " not in column]
    return Table(name, used, records, has_header, description, grid.row_word, warnings)


def is_own_export(columns: list[str]) -> bool:
    return any(set(known) <= set(columns) for known in _EXPORTS)


def _trim(cell: Cell) -> Cell:
    """No-break spaces, NULs and split accents come from copying, cannot be seen, and would change a model's reply."""
    if isinstance(cell, list):
        items = [str(_trim(item)) for item in cell]
        return items if any(items) else []
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\0", "").strip()


def _check_size(place: str, rows: Rows) -> None:
    for number, cells in rows:
        for cell in cells:
            if (size := len(cell) if isinstance(cell, str) else max(map(len, cell), default=0)) > LONGEST_TEXT:
                check_limit(f"{place} {number}", size, LONGEST_TEXT, "characters", "Shorten that text.")


def _width(cells: list[Cell]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1]), 0)


def _column_names(cells: list[Cell]) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(cells, 1):
        name = " ".join(str(cell).split()) or f"Column {position}"
        names.append(f"{name} ({position})" if name in names else name)
    return names


def _check_width(place: str, cells: list[Cell], first: list[Cell]) -> None:
    if len(cells) < len(first) and len(cells) < _width(first):
        remedy = "Add the missing cells, even if empty, or remove the row."
    elif any(cells[len(first) :]):
        remedy = "Put quotation marks around any cell that holds the separator."
    else:
        return
    raise InputError(
        f'{place}: "{shorten(filled(cells)[0], 50)}" has {counted(len(cells), "cell")}, '
        f"but the table has {counted(len(first), 'column')}. {remedy} If the whole table is misread, choose "
        "its header row or its separator."
    )
