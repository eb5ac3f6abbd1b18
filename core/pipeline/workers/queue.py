"""Handing a run to the worker, a detached process that outlives the tab and the dashboard."""

import os
import subprocess
import sys
import threading

from ...assets import ROOT
from ...store import runs
from ...store.workspace import Workspace


def enqueue(workspace: Workspace, run: str) -> None:
    """Queue a run that is not already queued or running. A worker is always started; a spare one leaves at once."""
    if runs.set_status(workspace, run, "queued", only_from=("stopped", "failed", "done", "waiting")):
        _start_worker(workspace, runs.get_run(workspace, run).quick)


def _start_worker(workspace: Workspace, quick: bool) -> None:
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    with (workspace.home / "worker.log").open("ab") as log:
        worker = subprocess.Popen(
            # -P keeps the current folder off the path, where another `core` might be.
            [sys.executable, "-P", "-m", "core.pipeline.workers.worker", *([str(os.getpid())] if quick else [])],
            env={**os.environ, "PYTHONPATH": paths, "PROMPTSWAY_HOME": str(workspace.home)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    threading.Thread(target=worker.wait, daemon=True).start()  # Otherwise it would linger as a zombie.
