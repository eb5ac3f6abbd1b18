"""The arguments and options that several commands share."""

from typing import Annotated

import typer

RunId = Annotated[str, typer.Argument(metavar="RUN", help='A run\'s id, as "promptsway runs" lists it.')]
RemoteCode = Annotated[bool, typer.Option("--trust-remote-code", help="Let a model run code of its own.")]
Pickles = Annotated[bool, typer.Option("--allow-pickle", help="Load weights that are not in the safetensors format.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of the file, such as windows-1250. By default it is detected.")
]
BeforeReview = Annotated[bool, typer.Option("--before-review", help="Ignore the review decisions.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else.")]
