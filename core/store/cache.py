"""Replies kept across runs."""

import json
from collections.abc import Mapping, Sequence

from .workspace import Workspace


def take(workspace: Workspace, run: str, model: str, keys: Sequence[str], own: bool, others: bool) -> dict[str, str]:
    """The replies kept under these keys: those that this run has had before, those that it has not, or both."""
    with workspace.transaction() as db:
        found = db.execute(
            "SELECT key, reply FROM cache WHERE key IN (SELECT value FROM json_each(?)) "
            "AND iif(EXISTS (SELECT 1 FROM cache_uses WHERE run = ? AND model = ? AND key = cache.key), ?, ?)",
            (json.dumps(keys), run, model, own, others),
        ).fetchall()
        db.executemany("INSERT OR IGNORE INTO cache_uses VALUES (?, ?, ?, 1)", [(run, key, model) for key, _ in found])
    return dict(found)


def keep(workspace: Workspace, run: str, model: str, replies: Mapping[str, str]) -> None:
    with workspace.transaction() as db:
        db.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", replies.items())
        db.executemany("INSERT OR REPLACE INTO cache_uses VALUES (?, ?, ?, 0)", [(run, key, model) for key in replies])


def reused(workspace: Workspace, run: str) -> dict[str, tuple[int, int]]:
    """For each model that a run used, the replies that came from the cache, and all its replies."""
    rows = workspace.rows("SELECT model, sum(reused), count(*) FROM cache_uses WHERE run = ? GROUP BY model", run)
    return {model: (count, total) for model, count, total in rows}


def count_reused(workspace: Workspace, run: str) -> int:
    return sum(count for count, _ in reused(workspace, run).values())
