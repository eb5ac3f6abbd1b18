"""Carrying out a run. Each stage computes only what is missing, so starting and resuming are one operation."""

import sqlite3
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...errors import InputError, StoppedError, shorten
from ...models.loader import Loader
from ...records import Progress, Status
from ...store import runs, work
from ...store.workspace import Workspace, storage_fault
from ..stages.history import copy_baseline, keep_headline
from ..stages.job import Job, WaitingError
from ..stages.perturb import check_written, contradict_own_answers, perturb, wait_for_review
from ..stages.prepare import prepare
from ..stages.respond import respond
from ..stages.rounds import in_rounds
from ..stages.score import score
from ..stages.search import search
from .signals import waiting_for_calls

PREVIEW_STAGES = (prepare, perturb)
ROUND_STAGES = (perturb, check_written, respond, contradict_own_answers, search, score)
STAGES = (prepare, copy_baseline, wait_for_review, partial(in_rounds, stages=ROUND_STAGES), keep_headline)


def execute(
    workspace: Workspace,
    run: str,
    watch: Callable[[Progress], None] = lambda progress: None,
    loader: Loader | None = None,
    only_from: tuple[Status, ...] = (),
) -> Exception | None:
    """Work on a run until it ends, and record how it ended. Returns the error that ended it, if any.

    With `only_from`, a run whose status is none of those is left alone.
    """
    job = Job(workspace, runs.get_run(workspace, run), loader or Loader(), watch)
    with runs.holding(workspace, run), workspace.kept_open():
        if not runs.set_status(workspace, run, "running", only_from=only_from):
            return None
        try:
            with waiting_for_calls(job.loader), job.timing_loads():
                for stage in PREVIEW_STAGES if job.run.kind == "preview" else STAGES:
                    stage(job)
            runs.set_status(workspace, run, "done")
            work.forget(workspace, run, work.READY)
        except WaitingError as reason:
            runs.set_status(workspace, run, "waiting", str(reason) or None)
        except StoppedError as reason:
            runs.set_status(workspace, run, "stopped", str(reason) or None)
        except KeyboardInterrupt:
            runs.set_status(workspace, run, "stopped")
            raise
        except Exception as error:
            with suppress(sqlite3.Error):  # With the disk full, the free lock will mark the run as stopped.
                runs.set_status(workspace, run, "failed", _explain(workspace, error))
            return error.with_traceback(None)
        finally:
            job.loader.finish()
    return None


def _explain(workspace: Workspace, error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if fault := storage_fault(error):
        return fault
    log = workspace.home / "errors.log"
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        traceback.print_exception(error, file=file)
    return (
        f"The run met an unexpected error ({type(error).__name__}: {shorten(error, 200)}). "
        f"Finished work is kept, and Resume tries again. The details are in {log}."
    )
