"""Replies kept across runs."""

import json
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ..prose import counted
from .workspace import Workspace

# For how long a model that may change under its name is taken to be the same one.
FRESH_SECONDS = 24 * 3600


class Reuse(NamedTuple):
    """Of one model's replies in a run. `oldest` is when the oldest reused one was first given, if that is known."""

    reused: int = 0
    replies: int = 0
    oldest: float | None = None

    def __str__(self) -> str:
        since = f", the oldest of {datetime.fromtimestamp(self.oldest, UTC):%d %b %Y, %H:%M} UTC" if self.oldest else ""
        return f"{self.reused:,} of {counted(self.replies, 'reply', 'replies')} were reused from the cache{since}"

    def to_json(self) -> dict[str, Any]:
        oldest = self.oldest and datetime.fromtimestamp(self.oldest, UTC).isoformat("T", "seconds")
        return self._asdict() | {"oldest": oldest}


def take(workspace: Workspace, run: str, model: str, keys: Sequence[str], own: bool, since: float) -> dict[str, str]:
    """The replies kept under these keys: with `own`, those that this run has had before; and any others that were
    given `since` that time."""
    with workspace.transaction() as db:
        found = db.execute(
            "SELECT c.key, c.reply, c.at, u.key IS NULL FROM cache c "
            "LEFT JOIN cache_uses u ON (u.run, u.model, u.key, u.at) = (?, ?, c.key, c.at) "
            "WHERE c.key IN (SELECT value FROM json_each(?)) AND iif(u.key IS NULL, c.at >= ?, ?)",
            (run, model, json.dumps(keys), since, own),
        ).fetchall()
        borrowed = [(run, key, model, at) for key, _, at, is_anothers in found if is_anothers]
        db.executemany("INSERT OR REPLACE INTO cache_uses VALUES (?, ?, ?, 1, ?)", borrowed)
    return {key: reply for key, reply, _, _ in found}


def keep(workspace: Workspace, run: str, model: str, replies: Mapping[str, str]) -> None:
    now = time.time()
    with workspace.transaction() as db:
        db.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", [(*kept, now) for kept in replies.items()])
        uses = [(run, key, model, now) for key in replies]
        db.executemany("INSERT OR REPLACE INTO cache_uses VALUES (?, ?, ?, 0, ?)", uses)


def reused(workspace: Workspace, run: str) -> dict[str, Reuse]:
    """For each model that a run used."""
    columns = "model, sum(reused), count(*), nullif(min(at) FILTER (WHERE reused), 0)"
    rows = workspace.rows(f"SELECT {columns} FROM cache_uses WHERE run = ? GROUP BY model", run)
    return {model: Reuse(*counts) for model, *counts in rows}


def count_reused(workspace: Workspace, run: str) -> int:
    return sum(reuse.reused for reuse in reused(workspace, run).values())
