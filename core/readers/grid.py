"""What every file format is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

Cell = str | list[str]
Row = Mapping[str, Cell]


class Hints(NamedTuple):
    """What the analyst has said of a file. What is None is worked out."""

    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Grid:
    """A file's cells, all as text. Each row keeps its number in the file, for messages.

    `columns` is set by formats that name their fields. For the others, a header is looked for among the rows.
    """

    rows: list[tuple[int, list[Cell]]]
    description: str
    columns: list[str] | None = None
    row_word: str = "row"
    sheets: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
