"""Reading a run file."""

import tomllib
from pathlib import PurePath

from ..errors import InputError
from ..limits import MOST_RUN_FILE_BYTES, check_limit
from ..spec import Spec, parse_spec
from .decode import decode


def read_spec(name: str, data: bytes) -> Spec:
    check_limit(name, len(data), MOST_RUN_FILE_BYTES, "bytes", "Keep the questions in a file of their own.")
    try:
        given = tomllib.loads(decode(name, data)[0])
    except (ValueError, RecursionError) as error:
        raise InputError(f'{name}: {error}. A run file is TOML, with text in straight quotation marks (").') from None
    return parse_spec({"name": PurePath(name).stem or name, **given}, name)
