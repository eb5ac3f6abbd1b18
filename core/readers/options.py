"""A question's options, and the key that names the right one."""

from collections.abc import Sequence

from ..errors import InputError, shorten
from ..prose import counted
from ..records import LETTERS, digest
from ..spec import Columns, KeyFormat
from . import keys, published
from .grid import Cell, Row
from .lists import split_lists, without_labels
from .table import Table

_FLAGS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False}


def read_options(table: Table, columns: Columns) -> list[list[str]]:
    """Those of each row."""
    names = columns.options or []
    if len(names) == 1:
        lists = split_lists([row[names[0]] for _, row in table.rows])
    else:
        lists = [[_joined(row[name]) for name in names] for _, row in table.rows]
    for options in lists:
        while options and not options[-1]:
            options.pop()
    return list(map(without_labels, lists))


def find_key_format(table: Table, columns: Columns, options: list[list[str]]) -> KeyFormat | None:
    """How the key column names an option, or None if there is no key."""
    if not columns.key or not columns.options:
        return None
    if columns.key_format:
        return columns.key_format
    if published.is_export(table) and "references" in table.columns:
        return "index0"
    rows = list(zip(table.rows, options, strict=True))
    if all(_are_flags(row[columns.key], own) for (_, row), own in rows):
        return "letter"
    keyed = [(key, own) for (_, row), own in rows if own and (key := key_in(row, columns, own))]
    return keys.decide_format(table.name, keyed, published.usual_key_format(table, columns))


def key_in(row: Row, columns: Columns, options: list[str]) -> str:
    """A flag for each option, or a label that the options carry, as ARC's 1 to 4, is turned into a letter."""
    cell = row[columns.key] if columns.key else ""
    if _are_flags(cell, options):
        return " and ".join(letter for letter, flag in zip(LETTERS, cell, strict=False) if _FLAGS[flag])
    key, labels = _joined(cell), row.get(published.option_labels(columns))
    return LETTERS[labels.index(key)] if isinstance(labels, list) and key in labels[: len(LETTERS)] else key


def right_option(key: str, options: list[str], key_format: KeyFormat | None) -> int | None:
    size = len(options)
    if not 2 <= size <= len(LETTERS):
        raise InputError(f'"{shorten(options[0], 40)}" starts a list of {counted(size, "option")}. Give 2 to 26.')
    if "" in options:
        letter = LETTERS[options.index("")]
        raise InputError(f"option {letter} is empty. Fill it in, or close the gap and mend the key.")
    if key_format is None:
        return None
    if not key:
        raise InputError(f"the answer is missing. {keys.allowed(size, key_format)}")
    if (answer := keys.read_key(key, options, key_format)) is None:
        remedy = keys.allowed(size, key_format)
        raise InputError(f'the answer "{shorten(key)}" is not one of the {size} options. {remedy}')
    return answer


def shuffled_options(text: str, references: Sequence[str], wrong: Sequence[str]) -> tuple[list[str], int | None]:
    """The first reference among the wrong answers, and its place. The order depends on nothing but the texts."""
    if not references:
        raise InputError("it has wrong answers, but no right one. Fill that in, or choose its column as the reference.")
    if both := [answer for answer in wrong if answer in references]:
        raise InputError(f'"{shorten(both[0], 40)}" is both a right and a wrong answer. Remove one of the two.')
    options = sorted({references[0], *wrong}, key=lambda option: digest(text, option))
    return options, right_option(references[0], options, "text")


def about_keys(table: Table, columns: Columns, key_format: KeyFormat | None, options: list[list[str]]) -> list[str]:
    """How a column of numbers was read is said aloud, unless the options' own names show it."""
    found = (key_in(row, columns, own) for (_, row), own in zip(table.rows, options, strict=True))
    if columns.key_format or not key_format or not any(map(keys.is_number, found)):
        return []
    layout_shows = len(columns.options or []) > 1 or "references" in table.columns
    if layout_shows and key_format == published.usual_key_format(table, columns):
        return []
    return [f'{table.name}: the numbers in "{columns.key}" are read as {keys.KEY_FORMATS[key_format]}.']


def _are_flags(cell: Cell, options: list[str]) -> bool:
    return isinstance(cell, list) and 1 < len(cell) == len(options) <= len(LETTERS) and set(cell) <= _FLAGS.keys()


def _joined(cell: Cell) -> str:
    return "; ".join(cell) if isinstance(cell, list) else cell
