"""The worker: works through the queue, one run at a time, and ends when it is empty."""

import signal
from contextlib import suppress

from filelock import Timeout

from ..errors import InputError
from ..store import runs
from ..store.workspace import Workspace


def work_through_queue(workspace: Workspace) -> None:
    # The wait covers a worker that has just found the queue empty and is about to let go.
    with suppress(Timeout), workspace.lock(runs.WORKER_LOCK).acquire(timeout=3):
        from .execute import execute  # Slow to import, so it waits until the lock is held.

        while run := runs.next_queued(workspace):
            with suppress(InputError):  # The run was deleted, or a command took it first.
                execute(workspace, run, only_from=("queued",))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        work_through_queue(Workspace())
