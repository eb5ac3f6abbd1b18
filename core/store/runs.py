"""Runs and their status.

A process works on a run only while it holds the run's lock. So a run marked `running` whose lock is free has lost its
process, and every read here corrects it to `stopped`: in the store too, where that can be written.
"""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from filelock import Timeout

from ..errors import InputError, shorten
from ..records import Progress, Question, RunKind, Status
from ..spec import Spec
from .work import READY
from .workspace import Workspace

# Previews and trials have a worker of their own, so that they never wait behind an audit.
WORKER_LOCK, QUICK_WORKER_LOCK = "worker", "quick-worker"
_QUICK = "kind IN ('preview', 'trial')"
WORKER_START_SECONDS = 20
STOP_SECONDS = 60
SOON, AT_ONCE = 1, 2  # A run is to stop when its calls in flight are back, or without them.
_PREVIEW_SECONDS = 24 * 3600
_DIED = "The process that worked on this run ended without warning, perhaps for lack of memory. Resume continues it."
_ORPHANED = "The worker ended before it reached this run. Resume queues it again."


@dataclass(frozen=True)
class Run:
    id: str
    spec: Spec
    templates: dict[str, str]
    warnings: list[str]
    provenance: dict[str, Any]
    status: Status
    message: str | None
    progress: Progress | None
    stopping: bool
    created: float
    updated: float
    kind: RunKind

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def awaits_review(self) -> bool:
        """A run that waits for anything else has a message that says so."""
        return self.status == "waiting" and not self.message

    @property
    def awaits_replies(self) -> bool:
        return self.status == "waiting" and not self.awaits_review

    @property
    def started(self) -> str:
        return time.strftime("%d %b %Y, %H:%M", time.localtime(self.created))

    @property
    def quick(self) -> bool:
        return self.kind in ("preview", "trial")


def create_run(
    workspace: Workspace,
    spec: Spec,
    templates: dict[str, str],
    questions: list[Question],
    warnings: list[str],
    kind: RunKind,
) -> str:
    """Store a run that nothing works on yet, and return its id."""
    # A leading letter from a to d keeps spreadsheets from reading the id as a number.
    run, now = secrets.choice("abcd") + secrets.token_hex(4)[:7], time.time()
    with workspace.transaction() as db:
        db.execute(f"DELETE FROM runs WHERE {_QUICK} AND updated < ?", (now - _PREVIEW_SECONDS,))
        db.execute(
            "INSERT INTO runs (id, spec, templates, warnings, status, created, updated, kind) "
            "VALUES (?, ?, ?, ?, 'stopped', ?, ?, ?)",
            (run, spec.model_dump_json(), json.dumps(templates), json.dumps(warnings), now, now, kind),
        )
        _add_questions(db, run, questions)
    return run


def extend_run(workspace: Workspace, run: str, spec: Spec, questions: list[Question], warnings: list[str]) -> None:
    """Add questions. The run then counts as stopped, and waits for review again if it did before."""
    with holding(workspace, run), workspace.transaction() as db:
        _add_questions(db, run, questions)
        db.execute("DELETE FROM steps WHERE run = ? AND step IN ('review', ?)", (run, READY))
        db.execute(
            "UPDATE runs SET spec = ?, warnings = ?, status = 'stopped', progress = NULL, updated = ? WHERE id = ?",
            (spec.model_dump_json(), json.dumps(warnings), time.time(), run),
        )


def mend_run(workspace: Workspace, run: str, spec: Spec, warnings: list[str]) -> None:
    with holding(workspace, run):
        sql = "UPDATE runs SET spec = ?, warnings = ? WHERE id = ?"
        workspace.rows(sql, spec.model_dump_json(), json.dumps(warnings), run)


def _add_questions(db: sqlite3.Connection, run: str, questions: list[Question]) -> None:
    start = db.execute("SELECT count(*) FROM questions WHERE run = ?", (run,)).fetchone()[0]
    rows = [(run, question.id, at, json.dumps(vars(question))) for at, question in enumerate(questions, start)]
    db.executemany("INSERT INTO questions VALUES (?, ?, ?, ?)", rows)


def list_runs(workspace: Workspace) -> list[Run]:
    """Newest first."""
    return _current(workspace, "SELECT * FROM runs WHERE kind = 'audit' ORDER BY created DESC")


def with_baseline(workspace: Workspace, baseline: str) -> list[Run]:
    """That run, if it still exists, and those that name it. Oldest first."""
    names_it = "kind IN ('audit', 'demo') AND json_extract(spec, '$.baseline') = ?1"
    sql = f"SELECT * FROM runs WHERE id = ?1 OR ({names_it}) ORDER BY created"
    return list(map(run_from, workspace.rows(sql, baseline)))


def get_run(workspace: Workspace, run: str) -> Run:
    if not (found := _current(workspace, "SELECT * FROM runs WHERE id = ?", run)):
        raise InputError(f'There is no run "{shorten(run)}" in {workspace.home}. "promptsway runs" lists the ids.')
    return found[0]


def queued(workspace: Workspace, quick: bool) -> list[Run]:
    """The longest waiting first."""
    sql = f"SELECT * FROM runs WHERE status = 'queued' AND ({_QUICK}) = ? ORDER BY updated"
    return list(map(run_from, workspace.rows(sql, quick)))


@contextmanager
def standing_by(workspace: Workspace, run: str) -> Iterator[None]:
    """Show that a queued run has a worker that waits its turn, so that it is not taken for an orphan between two."""
    with workspace.lock(f"queued-{run}"):
        yield


def audit_is_active(workspace: Workspace) -> bool:
    return bool(workspace.rows(f"SELECT 1 FROM runs WHERE status IN ('queued', 'running') AND NOT {_QUICK}"))


@contextmanager
def holding(workspace: Workspace, run: str, seconds: float = 1) -> Iterator[None]:
    """Be the only process that works on a run."""
    lock = workspace.lock(f"run-{run}")
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise InputError(f"Run {run} is being worked on by another process. Stop it, or wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


def set_status(
    workspace: Workspace, run: str, status: Status, message: str | None = None, only_from: tuple[Status, ...] = ()
) -> bool:
    """Change a run's status, if it now has one of `only_from` (any, if empty). Returns whether it changed."""
    condition = "id = ? AND (? OR status IN (SELECT value FROM json_each(?)))"
    sql = f"UPDATE runs SET status = ?, message = ?, stopping = 0, updated = ? WHERE {condition} RETURNING id"
    return bool(workspace.rows(sql, status, message, time.time(), run, not only_from, json.dumps(only_from)))


def report_progress(workspace: Workspace, run: str, progress: Progress) -> int:
    """Record progress, and return any request to stop: `SOON`, `AT_ONCE`, or else 0."""
    sql = "UPDATE runs SET progress = ?, updated = ? WHERE id = ? RETURNING stopping"
    rows = workspace.rows(sql, json.dumps(asdict(progress)), time.time(), run)
    return int(rows[0]["stopping"]) if rows else AT_ONCE


def record_provenance(workspace: Workspace, run: str, facts: dict[str, Any]) -> None:
    workspace.rows("UPDATE runs SET provenance = json_patch(provenance, ?) WHERE id = ?", json.dumps(facts), run)


def request_stop(workspace: Workspace, run: str, when: int = SOON) -> None:
    if not set_status(workspace, run, "stopped", only_from=("queued",)):
        workspace.rows("UPDATE runs SET stopping = max(stopping, ?) WHERE id = ? AND status = 'running'", when, run)


def set_reference(workspace: Workspace, run: str, reference: dict[str, float] | None) -> None:
    """A reference ranking changes no stored row, so it is the one part of a spec that can be given afterwards."""
    sql = "UPDATE runs SET spec = json_set(spec, '$.ranking.reference', json(?)), updated = ? WHERE id = ?"
    workspace.rows(sql, json.dumps(reference), time.time(), run)


def delete_run(workspace: Workspace, run: str, with_cache: bool = False) -> None:
    """A run that is being worked on is stopped first. The freed pages are overwritten, as they may be confidential.

    `with_cache`, its cached replies go too, unless another run uses them.
    """
    request_stop(workspace, run, AT_ONCE)
    with holding(workspace, run, STOP_SECONDS), workspace.transaction() as db:
        db.execute("PRAGMA secure_delete = ON")
        if with_cache:
            others = f"SELECT id FROM runs WHERE id != :run AND NOT ({_QUICK})"  # A preview is no run to the analyst.
            db.execute(
                "DELETE FROM cache WHERE key IN (SELECT key FROM cache_uses WHERE run = :run "
                f"EXCEPT SELECT key FROM cache_uses WHERE run IN ({others}))",
                {"run": run},
            )
        db.execute("DELETE FROM runs WHERE id = ?", (run,))


def _current(workspace: Workspace, sql: str, *values: str) -> list[Run]:
    abandoned = dict(_abandoned(workspace))
    return [
        replace(run, status="stopped", message=why) if (why := abandoned.get((run.id, run.updated))) else run
        for run in map(run_from, workspace.rows(sql, *values))
    ]


def _abandoned(workspace: Workspace) -> Iterator[tuple[tuple[str, float], str]]:
    """Each run that has lost its process, as it was last updated, and what to say of it."""
    sql = f"SELECT id, status, updated, {_QUICK} AS quick FROM runs WHERE status IN ('queued', 'running')"
    for row in workspace.rows(sql):
        running = row["status"] == "running"
        if running or time.time() - row["updated"] > WORKER_START_SECONDS:
            worker = QUICK_WORKER_LOCK if row["quick"] else WORKER_LOCK
            names, why = ([f"run-{row['id']}"], _DIED) if running else ([f"queued-{row['id']}", worker], _ORPHANED)
            # The short wait outlasts another reader's look at the same lock. The store may be full, or read-only.
            with suppress(Timeout, sqlite3.OperationalError), ExitStack() as locks:
                for name in names:
                    locks.enter_context(workspace.lock(name).acquire(timeout=0.05, poll_interval=0.01))
                yield (row["id"], row["updated"]), why
                set_status(workspace, row["id"], "stopped", why, (row["status"],))


def run_from(row: sqlite3.Row) -> Run:
    fields = dict(row) | {name: json.loads(row[name]) for name in ("templates", "warnings", "provenance")}
    fields["spec"] = Spec.model_validate_json(row["spec"])
    fields["progress"] = Progress(**json.loads(row["progress"])) if row["progress"] else None
    fields["stopping"] = bool(row["stopping"])
    return Run(**fields)
