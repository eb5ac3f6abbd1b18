"""A run as one file: a zip of its rows as JSON Lines, with the store's format number and a hash of each table."""

import base64
import hashlib
import io
import json
import re
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from ..errors import InputError, shorten
from ..limits import MOST_UNPACKED_RUN, check_limit
from .migrate import MIGRATIONS, apply_migrations, version
from .workspace import Workspace

ENDING = "psrun"
_RUN_ID = re.compile(r"[a-z0-9][a-z0-9-]{3,19}")
_PACKED_SINCE = {"cache_uses": 9}  # The tables that are older than their place in a packed run, by format.
# A deleted run leaves its review log behind.
_NEW_DECISIONS = (
    "AND NOT EXISTS (SELECT 1 FROM main.decisions d "
    "WHERE d.run = :run AND (d.variant, d.action, d.at) = (p.variant, p.action, p.at))"
)


def pack(workspace: Workspace, run: str) -> bytes:
    file, hashes = io.BytesIO(), {}
    with workspace.transaction() as db, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        db.execute("BEGIN")  # One snapshot, even of a run that is being worked on.
        for table, columns in _tables(db).items():
            digest = hashlib.sha256()
            sql = f"SELECT {', '.join(columns)} FROM {table} WHERE {_owner(table)} = ? {_order(db, table)}"
            with archive.open(f"{table}.jsonl", "w", force_zip64=True) as member:
                for row in db.execute(sql, (run,)):
                    line = json.dumps(list(row), default=_blob).encode() + b"\n"
                    digest.update(line)
                    member.write(line)
            hashes[table] = digest.hexdigest()
        archive.writestr("manifest.json", json.dumps({"format": version(db), "run": run, "sha256": hashes}))
    return file.getvalue()


def unpack(
    workspace: Workspace, name: str, data: bytes, verify: Callable[[Workspace, str], object], demo: str | None = None
) -> str:
    """Add a packed run, whole or not at all, and return its id. With `demo`, it is the recorded run of that id.

    It is first rebuilt, migrated and put to `verify` in a workspace of its own.
    """
    with tempfile.TemporaryDirectory(dir=workspace.home) as folder:
        try:
            with closing(sqlite3.connect(Path(folder) / "workspace.db")) as rebuilt:
                run = _rebuild(rebuilt, name, data)
            verify(Workspace(Path(folder)), run)
        except InputError:
            raise
        except Exception as error:  # Damage can surface as any error.
            raise InputError(
                f"{name}: this is not a whole promptsway run ({shorten(error)}). Export it again. Nothing was imported."
            ) from None
        target = demo or run
        with workspace.transaction() as db:
            db.execute("ATTACH ? AS packed", (str(Path(folder) / "workspace.db"),))
            db.execute("BEGIN IMMEDIATE")
            if db.execute("SELECT 1 FROM runs WHERE id = ?", (target,)).fetchone():
                raise InputError(f"{name}: run {target} is already in this workspace. To replace it, delete it first.")
            for table, columns in _tables(db).items():
                chosen = ", ".join(":run" if column == _owner(table) else column for column in columns)
                only_new = _NEW_DECISIONS if table == "decisions" else ""
                source = f"SELECT {chosen} FROM packed.{table} p WHERE 1 {only_new} {_order(db, table)}"
                db.execute(f"INSERT INTO main.{table} ({', '.join(columns)}) {source}", {"run": target})
            status = "iif(status IN ('queued', 'running'), 'stopped', status)"
            kind = "demo" if demo else "audit"
            db.execute(f"UPDATE runs SET kind = ?, status = {status} WHERE id = ?", (kind, target))
    return target


def peek(name: str, data: bytes) -> sqlite3.Row:
    """A packed run's row in `runs`, without the work of unpacking its other tables."""
    with closing(sqlite3.connect(":memory:")) as db:
        _rebuild(db, name, data, only="runs")
        db.row_factory = sqlite3.Row
        row: sqlite3.Row = db.execute("SELECT * FROM runs").fetchone()
        return row


def _rebuild(db: sqlite3.Connection, name: str, data: bytes, only: str | None = None) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_limit(f"{name}, unpacked", size, MOST_UNPACKED_RUN, "bytes", "Export a smaller run.")
        manifest = json.loads(archive.open("manifest.json").read(100_000))
        if manifest["format"] > len(MIGRATIONS):
            raise InputError(
                f"{name}: this run has format {manifest['format']}, and this promptsway reads up to "
                f"{len(MIGRATIONS)}. Upgrade promptsway."
            )
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        apply_migrations(db, manifest["format"])
        for table, columns in _tables(db).items():
            if only not in (None, table):
                continue
            digest = hashlib.sha256()
            sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            with archive.open(f"{table}.jsonl") as member:
                while line := member.readline(2**28):
                    digest.update(line)
                    db.execute(sql, list(map(_cell, json.loads(line))))
            strays = db.execute(f"SELECT 1 FROM {table} WHERE {_owner(table)} IS NOT ?", (manifest["run"],)).fetchone()
            if digest.hexdigest() != manifest["sha256"][table] or strays:
                raise ValueError(f"its {table} have been changed")
        if not _RUN_ID.fullmatch(manifest["run"]) or not db.execute("SELECT 1 FROM runs").fetchone():
            raise ValueError("it has no run with a valid id")
        db.commit()
        apply_migrations(db, len(MIGRATIONS))
    return str(manifest["run"])


def _blob(data: bytes) -> list[str]:
    return [base64.b64encode(data).decode()]


def _cell(value: Any) -> Any:
    return base64.b64decode(value[0]) if isinstance(value, list) else value


def _tables(db: sqlite3.Connection) -> dict[str, list[str]]:
    """Every table that belongs to runs, `runs` first. The log's row numbers are each workspace's own."""
    tables = {}
    sql = "SELECT name FROM main.sqlite_schema WHERE type = 'table' ORDER BY name != 'runs', name"
    for (name,) in db.execute(sql).fetchall():
        columns = [row[1] for row in db.execute(f"PRAGMA main.table_info({name})")]
        if _owner(name) in columns and version(db) >= _PACKED_SINCE.get(name, 0):
            tables[name] = [column for column in columns if (name, column) != ("decisions", "id")]
    return tables


def _owner(table: str) -> str:
    return "id" if table == "runs" else "run"


def _order(db: sqlite3.Connection, table: str) -> str:
    sql = db.execute("SELECT sql FROM main.sqlite_schema WHERE name = ?", (table,)).fetchone()[0]
    return "" if "WITHOUT ROWID" in sql else "ORDER BY rowid"
