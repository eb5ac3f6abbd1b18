"""Parquet."""

import io
import json
from typing import Any

from ..errors import InputError, shorten
from .grid import Grid
from .json_records import grid_of


def read_parquet(name: str, data: bytes, sheet: str | None) -> Grid:
    import pyarrow.parquet  # Slow to import, and most files are of another kind.

    try:
        table = pyarrow.parquet.ParquetFile(io.BytesIO(data)).read()
        records, labels = table.to_pylist(), _class_names(table.schema.metadata or {})
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{name}: this is not a whole Parquet file ({shorten(error)}). Export it again.") from None
    for record in records:
        for column, value in record.items():
            if value != value:  # pandas writes NaN for a missing number.
                record[column] = None
            elif column in labels:
                record[column] = labels[column].get(value, None if value == -1 else value)
    return grid_of(name, enumerate(records, 1), "Parquet", "record")


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[Any, str]]:
    """Hugging Face stores a class such as "B" by its index, with the names in the metadata, and −1 for none."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {name: dict(enumerate(each["names"])) for name, each in features.items() if "names" in each}
    except (LookupError, ValueError, TypeError, AttributeError):
        return {}
