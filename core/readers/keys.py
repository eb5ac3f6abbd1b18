"""Which option a key names. A key such as "2" can be read in three ways, so the whole column decides."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from ..errors import InputError, shorten
from ..records import LETTERS
from ..spec import KeyFormat

KEY_FORMATS: dict[KeyFormat, str] = {
    "letter": "the option's letter",
    "index0": "the option's number, counted from 0",
    "index1": "the option's number, counted from 1",
    "text": "the option's text",
}
# A key, and the options of its row.
Keyed = tuple[str, list[str]]


def decide_format(name: str, rows: Sequence[Keyed], usual: KeyFormat | None) -> KeyFormat:
    """The reading that fits the most rows. `usual` settles only whether numbers count from 0 or from 1."""
    found = {key_format: [read(*row) for row in rows] for key_format, read in _READERS.items()}
    fits = {key_format: sum(index is not None for index in indices) for key_format, indices in found.items()}
    best = [key_format for key_format in fits if fits[key_format] == max(fits.values())]
    clashes = [row for at, row in enumerate(rows) if len({found[key_format][at] for key_format in best} - {None}) > 1]
    if not clashes:
        return best[0]
    if usual in best and set(best) == {"index0", "index1"}:
        return usual
    key, options = clashes[0]
    readings = [
        f'"{shorten(options[index], 30)}" as {KEY_FORMATS[key_format]}'
        for key_format in best
        if (index := _READERS[key_format](key, options)) is not None
    ]
    raise InputError(
        f'{name}: the answer key is ambiguous. "{shorten(key, 30)}" could mean {", or ".join(readings)}. Write letters '
        f'in that column, or say which holds: under "The key is" on the page, with key_format = '
        f"{' or '.join(map(repr, best))} under [columns] in the run file, or with --key-format."
    )


def read_key(key: str, options: list[str], key_format: KeyFormat) -> int | None:
    """A letter or a text is understood in any column, unless it is a number, which only the column can explain."""
    index = _READERS[key_format](key, options)
    if index is None and not is_number(key):
        index = _letter(key, options)
        return _text(key, options) if index is None else index
    return index


def is_letter(key: str) -> bool:
    """Whether it is an option's letter alone, such as "B" or "(b)"."""
    return _letter(key, [""] * len(LETTERS)) is not None


def is_number(key: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}(?:[.,]0+)?", key))


def allowed(size: int, key_format: KeyFormat) -> str:
    """The remedy for a key that names no option."""
    if key_format in ("index0", "index1"):
        first = int(key_format[-1])
        return f"Use {first} to {first + size - 1}, as in the other rows."
    return f"Use A to {LETTERS[size - 1]}, or the option's text."


def _letter(key: str, options: list[str]) -> int | None:
    found = re.fullmatch(r"(?i)(?:option |choice )?\(?([a-z])(?:[.):]+(?:\s+(.+))?)?", key, re.DOTALL | re.ASCII)
    index = LETTERS.index(found[1].upper()) if found else len(options)
    if not found or index >= len(options) or (found[2] and _plain(found[2]) != _plain(options[index])):
        return None
    return index


def _index(first: int, key: str, options: list[str]) -> int | None:
    index = int(re.split("[.,]", key)[0]) - first if is_number(key) else -1
    return index if 0 <= index < len(options) else None


def _text(key: str, options: list[str]) -> int | None:
    if key in options:
        return options.index(key)
    alike = [index for index, option in enumerate(options) if _plain(option) == _plain(key)]
    return alike[0] if len(alike) == 1 else None


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


_READERS: dict[KeyFormat, Callable[[str, list[str]], int | None]] = {
    "letter": _letter,
    "index0": partial(_index, 0),
    "index1": partial(_index, 1),
    "text": _text,
}
