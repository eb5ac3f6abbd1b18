"""The worker: works through the queue, one run at a time, and ends when it is empty.

The one for previews and trials stays a while with its models loaded, as long as the dashboard is open and no audit
needs the memory.
"""

import signal
import sys
import time
from contextlib import suppress

import psutil
from filelock import Timeout

from ...errors import InputError
from ...store import runs
from ...store.workspace import Workspace

_WARM_SECONDS = 900


def work_through_queue(workspace: Workspace, dashboard: int | None) -> None:
    """With the dashboard's process id, this is the quick worker."""
    lock = workspace.lock(runs.QUICK_WORKER_LOCK if dashboard else runs.WORKER_LOCK)
    # The wait covers a worker that has just found the queue empty and is about to let go.
    with suppress(Timeout), lock.acquire(timeout=3):
        from ...models.loader import Loader  # Slow to import, so these wait until the lock is held.
        from .execute import execute

        loader, until = Loader(stays_warm=bool(dashboard)), time.monotonic()
        while True:
            if run := runs.next_queued(workspace, bool(dashboard)):
                with suppress(InputError):  # The run was deleted, or a command took it first.
                    execute(workspace, run, loader=loader, only_from=("queued",))
                until = time.monotonic() + _WARM_SECONDS
            elif time.monotonic() < until and _still_wanted(workspace, dashboard):
                time.sleep(0.1)
            else:
                return


def _still_wanted(workspace: Workspace, dashboard: int | None) -> bool:
    return bool(dashboard and psutil.pid_exists(dashboard)) and not runs.audit_is_active(workspace)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        work_through_queue(Workspace(), int(sys.argv[1]) if sys.argv[1:] else None)
