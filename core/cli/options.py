"""The arguments and options that several commands share."""

from typing import Annotated

import typer

from ..errors import InputError, shorten

RunId = Annotated[str, typer.Argument(metavar="RUN", help='A run\'s id, as "promptsway runs" lists it.')]
RemoteCode = Annotated[bool, typer.Option("--trust-remote-code", help="Let a model run code of its own.")]
Pickles = Annotated[bool, typer.Option("--allow-pickle", help="Load weights that are not in the safetensors format.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of the file, such as windows-1250. By default it is detected.")
]
Separator = Annotated[
    str | None, typer.Option(metavar="CHARACTER", help="Between the file's cells: a character, tab, or none.")
]
HeaderRow = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="The row that names the columns, counted from 1. 0: none does.")
]
Excel = Annotated[bool, typer.Option("--excel", help="Start CSV files with the mark by which Excel knows UTF-8.")]
BeforeReview = Annotated[bool, typer.Option("--before-review", help="Ignore the review decisions.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else.")]
Column = Annotated[
    list[str] | None, typer.Option(metavar="FIELD=NAME", help="The column that holds a field. May be repeated.")
]


def named_columns(given: list[str] | None, example: str) -> list[tuple[str, str]]:
    """Each field and its column."""
    if odd := [text for text in given or [] if "=" not in text]:
        raise InputError(f'--column: "{shorten(odd[0])}" names no field. Write it like {example}.')
    return [(field, name) for field, _, name in (text.partition("=") for text in given or [])]
