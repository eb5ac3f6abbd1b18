"""The fields that say how a file is read: its encoding, separator, sheet and header, and which column holds what."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import streamlit as st

from core.errors import InputError, shorten
from core.readers.decode import ENCODINGS
from core.readers.delimited import SEPARATORS
from core.readers.formats import read_grid
from core.readers.grid import Grid, Hints
from core.readers.table import Table, table_in

from .text import escaped

_OFFERED_ROWS = 30
_GUESSED = "Detected"
_WIDTH = 200


def file_fields(name: str, data: bytes, key: str, header: bool | None = None) -> Table:
    """A file as a table, with a field for each guess. They come before the reading, to mend a file that fails it."""
    description = st.empty()
    table = cached_table(name, data, layout_fields(name, data, key, any_sheet=True)._replace(header=header))
    description.caption(escaped(f"{name}: {table.description}"))
    return table


def layout_fields(name: str, data: bytes, key: str, any_sheet: bool = False) -> Hints:
    row = st.container(horizontal=True)
    encoding = row.selectbox(
        "Encoding",
        ENCODINGS,
        index=None,
        format_func=lambda code: f"{ENCODINGS[code]} ({code})" if code in ENCODINGS else code,
        key=f"encoding-{key}",
        help="Choose or type one if accented letters look wrong. A workbook needs none.",
        placeholder=_GUESSED,
        accept_new_options=True,
        width=_WIDTH,
    )
    separator = _separator(row, key) if PurePath(name).suffix.lower() in (".csv", ".tsv", ".txt") else None
    hints = Hints(encoding, separator, sheet=st.session_state.get(f"sheet-{key}"))
    try:
        grid = _grid(name, data, hints)
    except InputError:  # Whatever reads the file next says so.
        return hints
    if any_sheet and len(grid.sheets) > 1:
        row.selectbox("Sheet", grid.sheets, index=None, placeholder=_GUESSED, key=f"sheet-{key}", width=_WIDTH)
    return hints if grid.columns else hints._replace(header_row=_header_row(row, grid, f"{key}-{hints.sheet}"))


@st.cache_resource(max_entries=128, show_spinner="Reading…")
def cached_table(name: str, data: bytes, hints: Hints) -> Table:
    return table_in(name, _grid(name, data, hints._replace(header_row=None, header=None)), hints)


def column_field(place: Any, label: str, columns: Sequence[str], guess: str, key: str) -> Any:
    """One of a table's columns, or "" for none."""
    options = ["", *columns]
    return place.selectbox(label, options, options.index(guess), lambda option: option or "—", key)


@st.cache_resource(max_entries=128, show_spinner="Reading…")
def _grid(name: str, data: bytes, hints: Hints) -> Grid:
    return read_grid(name, data, hints)


def _separator(row: Any, key: str) -> str | None:
    separator: str | None = row.selectbox(
        "Separator",
        SEPARATORS,
        index=None,
        format_func=lambda word: "None: one column" if word == "none" else word.capitalize() if word[1:] else word,
        key=f"separator-{key}",
        help="What stands between the cells of a row. Choose one, or type the character.",
        placeholder=_GUESSED,
        accept_new_options=True,
        width=_WIDTH,
    )
    return separator


def _header_row(row: Any, grid: Grid, key: str) -> int | None:
    texts = {0: "No row names the columns"}
    for number, cells in grid.rows[:_OFFERED_ROWS]:
        if filled := [str(cell) for cell in cells if str(cell).strip()]:
            texts[number] = f"{number}: {shorten(' | '.join(filled), 70)}"
    chosen: int | None = row.selectbox(
        "Header row",
        texts,
        index=None,
        format_func=texts.__getitem__,
        key=f"header-{key}",
        help="The row that names the columns. Those above it are left out.",
        placeholder=_GUESSED,
        width=2 * _WIDTH + 16,
    )
    return chosen
