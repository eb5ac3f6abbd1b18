"""What every stage is given: the run, its models, and a way to report progress."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ..models.loader import Loader
from ..records import Progress, Question
from ..store import runs, work
from ..store.runs import Run
from ..store.workspace import Workspace

_REPORT_SECONDS = 0.5


class StoppedError(Exception):
    """The run was asked to stop."""


class WaitingError(Exception):
    """The run is to wait for review."""


@dataclass
class Job:
    workspace: Workspace
    run: Run
    loader: Loader
    watch: Callable[[Progress], None]

    @cached_property
    def questions(self) -> list[Question]:
        return work.load_questions(self.workspace, self.run.id)

    def windows(self, size: int, skip: set[str] | None = None) -> Iterator[list[Question]]:
        """The questions, a few at a time, so that a stage's memory does not grow with the run."""
        left = [question for question in self.questions if not skip or question.id not in skip]
        return (left[start : start + size] for start in range(0, len(left), size))

    def report(self, progress: Progress) -> None:
        """Record progress. Every stage calls this often, so it is also where a run stops."""
        self.watch(progress)
        if runs.report_progress(self.workspace, self.run.id, progress):
            raise StoppedError


class Meter:
    """Counts one stage's work, and reports it with its rate."""

    def __init__(self, job: Job, start: Progress) -> None:
        self._job, self._start, self._done = job, start, start.done
        self._began = self._reported = time.monotonic()
        job.report(start)

    def advance(self, count: int) -> None:
        self.reach(self._done + count, self._start.total)

    def reach(self, done: int, total: int) -> None:
        self._done, now = done, time.monotonic()
        if now - self._reported >= _REPORT_SECONDS or done == total:
            self._reported = now
            rate = (done - self._start.done) / max(now - self._began, 1e-6)
            self._job.report(replace(self._start, done=done, total=total, rate=rate or None))
