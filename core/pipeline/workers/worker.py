"""The worker: works through the queue, one run at a time, and ends when it has nothing more to take.

The one for previews and trials stays a while with its models loaded, as long as the dashboard is open and no audit
needs the memory.

A typed key is known only to the worker that was started for its run. Any other leaves that run in the queue, and then
makes way.
"""

import json
import signal
import sys
import time
from contextlib import suppress

import psutil
from filelock import Timeout

from ...errors import InputError
from ...models.http import keys
from ...processes import tune_process
from ...store import runs
from ...store.runs import Run
from ...store.workspace import Workspace

_WARM_SECONDS = 900


def work_for(workspace: Workspace, own: str, dashboard: int | None) -> None:
    """With the dashboard's process id, this is the quick worker."""
    lock, quick = workspace.lock(runs.QUICK_WORKER_LOCK if dashboard else runs.WORKER_LOCK), bool(dashboard)
    with runs.standing_by(workspace, own):
        while not lock.is_locked and any(run.id == own for run in runs.queued(workspace, quick)):
            with suppress(Timeout):
                lock.acquire(timeout=1)
    if lock.is_locked:
        try:
            _work_through_queue(workspace, own, dashboard)
        finally:
            lock.release()


def _work_through_queue(workspace: Workspace, own: str, dashboard: int | None) -> None:
    from ...models.loader import Loader  # Slow to import, so these wait until the lock is held.
    from .execute import execute

    loader, until = Loader(stays_warm=bool(dashboard)), time.monotonic()
    while True:
        queue = runs.queued(workspace, bool(dashboard))
        if run := next((run for run in queue if run.id == own or _has_keys(run)), None):
            with suppress(InputError):  # The run was deleted, or a command took it first.
                execute(workspace, run.id, loader=loader, only_from=("queued",))
            until = time.monotonic() + _WARM_SECONDS
            own = "" if run.id == own else own  # If it is queued again, that may be with another key.
        elif not queue and time.monotonic() < until and _still_wanted(workspace, dashboard):
            time.sleep(0.1)
        else:
            return


def _has_keys(run: Run) -> bool:
    return not any(keys.is_typed(model) and keys.lacks_key(model) for model in run.spec.named_models)


def _still_wanted(workspace: Workspace, dashboard: int | None) -> bool:
    return bool(dashboard and psutil.pid_exists(dashboard)) and not runs.audit_is_active(workspace)


if __name__ == "__main__":
    tune_process()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    keys.adopt(json.load(sys.stdin))
    with suppress(KeyboardInterrupt):
        work_for(Workspace(), sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else None)
