"""Finding a file's columns by the names that each field goes by."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ..errors import InputError, suggest
from .columns import plain
from .grid import Cell
from .lists import written_lists
from .table import Table

# For each field, its columns' names. The first is the one to ask for.
Fields = Mapping[str, tuple[str, ...]]
_INDEX = re.compile(r"\[(-?\d{1,6})\]")


def with_indexed(table: Table, paths: Iterable[str]) -> Table:
    """With a column for each path that picks one item of a list, as `answers[0].text` does."""
    for path in paths:
        if path not in table.columns and (index := _INDEX.search(path)):
            whole, at = find_column(table, _INDEX.sub("", path, 1)), int(index[1])
            cells = written_lists([row[whole] for _, row in table.rows])
            picked = [_item(cell, at) for cell in cells]
            rows = [(number, row | {path: cell}) for (number, row), cell in zip(table.rows, picked, strict=True)]
            table = replace(table, columns=[*table.columns, path], rows=rows)
    return table


def _item(cell: Cell, index: int) -> str:
    items = cell if isinstance(cell, list) else [cell]
    return items[index] if -len(items) <= index < len(items) else ""


def find_column(table: Table, name: str) -> str:
    for column in [name] if name in table.columns else table.columns:
        if plain(column) == plain(name):
            return column
    raise InputError(f'{table.name}: there is no column "{name}". {suggest(name, table.columns)}')


def find_fields(table: Table, fields: Fields, optional: Collection[str] = ()) -> dict[str, str]:
    """The column of each field that the file has."""
    columns = {}
    for field, names in fields.items():
        if found := [column for name in names for column in table.columns if plain(column) == plain(name)]:
            columns[field] = found[0]
        elif field not in optional:
            wanted = ", ".join(name for name in fields if name not in optional)
            raise InputError(f'{table.name}: there is no column "{field}". The file needs these columns: {wanted}.')
    return columns
