"""Handing a run to the worker, a detached process that outlives the tab and the dashboard."""

import json
import os
import subprocess
import threading

from ...models.http import keys
from ...processes import module_process
from ...store import runs
from ...store.runs import Run
from ...store.workspace import Workspace


def enqueue(workspace: Workspace, run: str) -> None:
    """Queue a run that is not already queued or running. A worker is always started; a spare one soon leaves."""
    if runs.set_status(workspace, run, "queued", only_from=("stopped", "failed", "done", "waiting")):
        _start_worker(workspace, runs.get_run(workspace, run))


def _start_worker(workspace: Workspace, run: Run) -> None:
    """The run's typed keys go down a pipe, since a command line or an environment can be read by other processes."""
    arguments = [run.id, str(os.getpid())] if run.quick else [run.id]
    with (workspace.home / "worker.log").open("ab") as log:
        worker = subprocess.Popen(
            **module_process("core.pipeline.workers.worker", *arguments, PROMPTSWAY_HOME=str(workspace.home)),
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    assert worker.stdin, "it was given a pipe"
    with worker.stdin as pipe:
        pipe.write(json.dumps(keys.held_for(run.spec.named_models)).encode())
    threading.Thread(target=worker.wait, daemon=True).start()  # Otherwise it would linger as a zombie.
