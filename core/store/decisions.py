"""The review log. Rows are only ever added, so two reviewers at once lose nothing."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields

from ..records import DEMO, Decision
from .workspace import Workspace

_COLUMNS = [field.name for field in fields(Decision)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM decisions"
# The log outlives a demo that is recorded anew, and its lines up to then are about other variants and replies.
_LOG_AFTER = "coalesce((SELECT json_extract(provenance, '$.log_after') FROM runs WHERE id = ?1), -1)"
_OF_RUN = f"{_SELECT} WHERE run = ?1 AND at > {_LOG_AFTER} ORDER BY id"


def append(db: sqlite3.Connection, decisions: Iterable[Decision]) -> None:
    sql = f"INSERT INTO decisions ({', '.join(_COLUMNS)}) VALUES ({', '.join(f':{name}' for name in _COLUMNS)})"
    db.executemany(sql, map(asdict, decisions))


def load_log(workspace: Workspace, run: str) -> list[Decision]:
    """Oldest first."""
    return [Decision(*row) for row in workspace.rows(_OF_RUN, run)]


@contextmanager
def locked_log(workspace: Workspace, run: str) -> Iterator[tuple[sqlite3.Connection, list[Decision]]]:
    """The log, and a transaction during which nobody else can add to it."""
    with workspace.transaction() as db:
        db.execute("BEGIN IMMEDIATE")
        yield db, [Decision(*row) for row in db.execute(_OF_RUN, (run,))]


def log_of_pairs(workspace: Workspace, pairs: Sequence[str]) -> list[Decision]:
    """What people have decided about these pairs of texts in any run but a demo, oldest first."""
    first_hand = f"carried_from IS NULL AND run NOT GLOB '{DEMO}*'"
    sql = f"{_SELECT} WHERE pair IN (SELECT value FROM json_each(?)) AND {first_hand} ORDER BY id"
    return [Decision(*row) for row in workspace.rows(sql, json.dumps(list(pairs)))]


def last_decided(workspace: Workspace, run: str) -> float | None:
    at: float | None = workspace.rows("SELECT max(at) FROM decisions WHERE run = ?", run)[0][0]
    return at
