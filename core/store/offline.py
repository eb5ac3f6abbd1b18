"""The calls to models that cannot be reached, and the replies that are brought for them."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from ..records import Message
from .workspace import Workspace


class OfflineCall(NamedTuple):
    id: str
    model: str
    messages: list[Message]
    reply: str | None
    wanted: bool


def want_none(workspace: Workspace, run: str) -> None:
    workspace.rows("UPDATE offline_calls SET wanted = 0 WHERE run = ?", run)


def want(workspace: Workspace, run: str, model: str, calls: Mapping[str, list[Message]]) -> dict[str, str]:
    """Note these calls, by id, and return the replies that have been brought for them."""
    rows = [(run, id_, model, json.dumps(messages)) for id_, messages in calls.items()]
    brought = "run = ? AND reply IS NOT NULL AND id IN (SELECT value FROM json_each(?))"
    with workspace.transaction() as db:
        db.executemany(
            "INSERT INTO offline_calls VALUES (?, ?, ?, ?, NULL, 1) ON CONFLICT DO UPDATE SET wanted = 1", rows
        )
        found = db.execute(f"SELECT id, reply FROM offline_calls WHERE {brought}", (run, json.dumps(list(calls))))
        return {row["id"]: row["reply"] for row in found}


def load_calls(workspace: Workspace, run: str) -> list[OfflineCall]:
    """In the order of their ids, which keeps a question's wordings apart."""
    sql = "SELECT id, model, messages, reply, wanted FROM offline_calls WHERE run = ? ORDER BY model, id"
    rows = workspace.rows(sql, run)
    return [OfflineCall(id_, model, json.loads(sent), reply, bool(wanted)) for id_, model, sent, reply, wanted in rows]


def count_owed(workspace: Workspace, run: str) -> dict[str, int]:
    """By model."""
    sql = "SELECT model, count(*) FROM offline_calls WHERE run = ? AND wanted AND reply IS NULL GROUP BY model"
    return {row[0]: row[1] for row in workspace.rows(sql, run)}


def add_replies(workspace: Workspace, run: str, replies: Mapping[str, str]) -> None:
    with workspace.transaction() as db:
        rows = [(reply, run, id_) for id_, reply in replies.items()]
        db.executemany("UPDATE offline_calls SET reply = ? WHERE run = ? AND id = ? AND reply IS NULL", rows)
