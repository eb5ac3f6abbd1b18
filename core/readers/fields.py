"""Finding a file's columns by the names that each field goes by."""

from collections.abc import Collection, Mapping

from ..errors import InputError, suggest
from .columns import plain
from .table import Table

# For each field, its columns' names. The first is the one to ask for.
Fields = Mapping[str, tuple[str, ...]]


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
