"""The run file."""

import tomllib
from pathlib import Path, PurePath

from ..errors import InputError
from ..limits import MOST_RUN_FILE_BYTES, check_limit
from ..spec import Spec, anchor_paths, parse_spec
from .decode import decode
from .table import read_bytes


def load_spec(path: Path) -> Spec:
    """Read a run file, and make the paths in it absolute."""
    return anchor_paths(read_spec(path.name, read_bytes(path, MOST_RUN_FILE_BYTES)), path.absolute().parent)


def read_spec(name: str, data: bytes) -> Spec:
    check_limit(name, len(data), MOST_RUN_FILE_BYTES, "bytes", "Keep the questions in a file of their own.")
    try:
        given = tomllib.loads(decode(name, data)[0])
    except (ValueError, RecursionError) as error:
        raise InputError(f'{name}: {error}. A run file is TOML, with text in straight quotation marks (").') from None
    return parse_spec({"name": PurePath(name).stem or name, **given}, name)
