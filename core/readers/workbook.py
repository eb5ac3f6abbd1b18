"""Spreadsheets: XLSX, XLS and ODS.

A small file can describe a vast sheet, and the library ends its process when it cannot hold one. So the cells are read
in a process of their own, with a cap on its memory.
"""

import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import suppress

from ..assets import ROOT
from ..errors import InputError, shorten, suggest
from ..limits import MOST_CELLS, MOST_UNPACKED, SPLIT, check_limit
from .grid import Grid, Hints


def read_workbook(name: str, data: bytes, hints: Hints) -> Grid:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_limit(f"{name}, unpacked", unpacked, MOST_UNPACKED, "bytes", SPLIT)
    command = [sys.executable, "-m", "core.readers.sheet", json.dumps(hints.sheet)]
    # openpyxl imports NumPy, whose threads would each reserve a share of the cap.
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    reader = subprocess.run(command, input=data, cwd=ROOT, env=one_thread, capture_output=True, check=False)
    found = json.loads(reader.stdout) if reader.returncode == 0 else None
    if found is None:
        raise InputError(
            f"{name}: the workbook is damaged, or spans more than {MOST_CELLS:,} cells. Copy the table alone to "
            "a new one."
        )
    if isinstance(found, str):
        raise InputError(
            f"{name}: the workbook cannot be opened ({shorten(found)}). Remove any password, and save it again "
            "as .xlsx or CSV."
        )
    check_limit(f"{name}, unpacked", len(reader.stdout), MOST_UNPACKED, "bytes", SPLIT)
    titles, title, warnings = found["titles"], found["title"], []
    if not titles:
        return Grid([], "an empty workbook")
    if title not in titles:
        raise InputError(f'{name}: there is no sheet "{title}". {suggest(title, titles)}')
    if hints.sheet is None and (others := [other for other in titles if other != title]):
        warnings.append(f'{name}: only the sheet "{title}" was read, and not {", ".join(others)}.')
    if found["as_stored"]:
        warnings.append(
            f"{name}: {shorten(found['as_stored'], 120)}, so a number or a date may be read as it is stored, such as "
            "0.045 for 4.5%. To read it as it is shown, save the sheet as CSV."
        )
    return Grid(list(enumerate(found["rows"], 1)), f'workbook, sheet "{title}"', sheets=titles, warnings=warnings)
