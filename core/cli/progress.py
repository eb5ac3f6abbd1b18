"""A run's progress on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from ..pipeline.progress import counts, stage
from ..records import Progress
from .output import note, plain

_LOG_SECONDS = 15


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    """A live bar on a terminal. In a log, a line for each activity and one every few seconds."""
    console = Console(stderr=True)
    left, right = (bars.TextColumn(f"{{task.fields[{name}]}}", markup=False) for name in ("stage", "counts"))
    columns = [left, bars.BarColumn(20), right]
    display = bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = display.add_task("", stage="", counts="")
    last = ("", 0.0)

    def watch(progress: Progress) -> None:
        nonlocal last
        heading, figures = stage(progress), counts(progress)
        display.update(task, completed=progress.done, total=progress.total or 1, stage=plain(heading), counts=figures)
        if not console.is_terminal and (progress.activity != last[0] or time.monotonic() - last[1] > _LOG_SECONDS):
            last = progress.activity, time.monotonic()
            note(". ".join(filter(None, [heading, figures])))

    with display:
        yield watch
