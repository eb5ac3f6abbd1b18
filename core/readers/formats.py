"""The registry of file formats."""

from collections.abc import Callable
from pathlib import PurePath

from ..errors import InputError
from ..limits import MOST_FILE_BYTES, SPLIT, check_limit
from .delimited import read_delimited, read_lines
from .grid import Grid, Hints
from .json_records import read_json
from .parquet import read_parquet
from .workbook import read_workbook

FORMATS: dict[str, Callable[[str, bytes, Hints], Grid]] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "txt": read_lines,
    "xlsx": read_workbook,
    "xlsm": read_workbook,
    "xls": read_workbook,
    "ods": read_workbook,
    "json": read_json,
    "jsonl": read_json,
    "ndjson": read_json,
    "parquet": read_parquet,
}
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grid(name: str, data: bytes, hints: Hints) -> Grid:
    check_limit(name, len(data), MOST_FILE_BYTES, "bytes", SPLIT)
    ending = PurePath(name).suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise InputError(f'{name}: files that end in ".{ending}" cannot be read. Use {", ".join(FORMATS)}.')
    # A workbook renamed to .csv is common enough to read for what it is.
    return (read_workbook if data.startswith(_WORKBOOK_MARKS) else FORMATS[ending])(name, data, hints)
