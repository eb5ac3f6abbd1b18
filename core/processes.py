"""Starting the program's own processes."""

import atexit
import gc
import os
import subprocess
import sys
from typing import Any

from .assets import ROOT


def tune_process() -> None:
    """For one that may import torch. Its millions of objects last, yet Python would search them for garbage again and
    again, and once more on the way out. Huge pages spare Linux a fault for every 4 kB of every tensor."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def module_process(module: str, *arguments: str, **variables: str) -> dict[str, Any]:
    """The arguments for `subprocess`. -P keeps the current folder off the path, where another `core` might be."""
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return {
        "args": [sys.executable, "-P", "-m", module, *arguments],
        "env": {**os.environ, "PYTHONPATH": paths, **variables},
        # On Windows it gets a hidden console of its own. With none at all, a venv's launcher would open one.
        "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
    }


def run_module(module: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(**module_process(module, *arguments), capture_output=True, text=True, errors="replace")


def last_line(text: str) -> str:
    """What a process ends on: its result, or the error in its traceback."""
    return text.strip().rpartition("\n")[2]
