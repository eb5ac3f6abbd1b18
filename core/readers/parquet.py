"""Parquet."""

import io
import json
from typing import Any

from ..errors import InputError, shorten
from ..limits import MOST_CELLS, MOST_ROWS, MOST_UNPACKED, SPLIT, check_limit
from .grid import Grid, Hints
from .json_records import grid_of


def read_parquet(name: str, data: bytes, hints: Hints) -> Grid:
    import pyarrow.parquet  # Slow to import, and most files are of another kind.

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        groups = [file.metadata.row_group(at) for at in range(file.metadata.num_row_groups)]
        check_limit(name, file.metadata.num_rows, MOST_ROWS, "records", SPLIT)
        values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        check_limit(name, values, MOST_CELLS, "values", SPLIT)
        check_limit(f"{name}, unpacked", sum(group.total_byte_size for group in groups), MOST_UNPACKED, "bytes", SPLIT)
        labels = _class_names(file.schema_arrow.metadata or {})
        records, size = [], 0
        for batch in file.iter_batches(64):  # A text that is stored once can stand in every record.
            size += batch.nbytes
            check_limit(f"{name}, unpacked", size, MOST_UNPACKED, "bytes", SPLIT)
            records += batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{name}: this is not a whole Parquet file ({shorten(error)}). Export it again.") from None
    for record in records:
        for column, value in record.items():
            if value != value:  # pandas writes NaN for a missing number.
                record[column] = None
            elif column in labels:
                record[column] = labels[column].get(value, None if value == -1 else value)
    return grid_of(name, list(enumerate(records, 1)), "Parquet", "record")


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[Any, str]]:
    """Hugging Face stores a class such as "B" by its index, with the names in the metadata, and −1 for none."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {name: dict(enumerate(feature["names"])) for name, feature in features.items() if "names" in feature}
    except (LookupError, ValueError, TypeError, AttributeError):
        return {}
