"""What every file format is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Cell = str | list[str]
Row = Mapping[str, Cell]
Rows = list[tuple[int, list[Cell]]]


class Hints(NamedTuple):
    """What the analyst has said of a file. What is None is worked out.

    `header` says whether any row names the columns, and `header_row` which one does, or 0 for none.
    """

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    header: bool | None = None

    @property
    def given(self) -> dict[str, Any]:
        """Under their keys in `[columns]`."""
        return {name: hint for name, hint in self._asdict().items() if hint is not None}


NO_HINTS = Hints()


@dataclass(frozen=True)
class Grid:
    """A file's cells, all as text. Each row keeps its number in the file, for messages.

    `columns` is set by formats that name their fields. For the others, a header is looked for among the rows.
    """

    rows: Rows
    description: str
    columns: list[str] | None = None
    row_word: str = "row"
    sheets: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
