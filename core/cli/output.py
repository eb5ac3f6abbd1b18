"""Writing to the terminal. Results go to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..controls import with_keys

DONE, NOT_PASSED, BAD_INPUT, INCOMPLETE = 0, 1, 2, 3

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(value: object) -> Text:
    """Text from a user or a model, with no markup and no control character that could drive the terminal."""
    return Text(_CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), str(value)))


def say(message: object = "") -> None:
    Console().print(plain(message), soft_wrap=True)


def note(message: object) -> None:
    Console(stderr=True).print(plain(with_keys(str(message))), soft_wrap=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(f"Warning: {warning}")


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False).replace("\x7f", "\\u007f"))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(plain(column), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def fail(message: str, as_json: bool, code: int) -> NoReturn:
    note(f"Error: {message}")
    if as_json:
        print_json({"error": message})
    sys.exit(code)
