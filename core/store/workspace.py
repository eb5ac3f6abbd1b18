"""The workspace's folder, database and locks."""

import errno
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock
from platformdirs import user_data_path

from ..errors import InputError, shorten
from ..policy import policy
from .migrate import migrate, version

_DAMAGED = (
    "The workspace's database is damaged, so its figures cannot be trusted. Restore its folder from a backup. Or else "
    'save each run that still opens with "promptsway pack", set PROMPTSWAY_HOME to a new folder, and bring them in '
    'with "promptsway import".'
)


class Workspace:
    """Holds no connection unless asked to, so any thread may use it and nothing needs closing."""

    def __init__(self, home: Path | None = None) -> None:
        if sqlite3.sqlite_version_info < (3, 35):  # For RETURNING, and ON CONFLICT with no target.
            raise InputError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and promptsway needs 3.35 or later. The workspace "
                "is unharmed. Use a Python that brings its own SQLite, such as one from conda-forge or uv."
            )
        self.home = Path(home or os.environ.get("PROMPTSWAY_HOME") or user_data_path("promptsway")).expanduser()
        self.home = self.home.absolute()
        self.path, self._thread = self.home / "workspace.db", threading.local()
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.home / "locks").mkdir(exist_ok=True)
            with self.transaction() as db:
                migrate(db, self.path)
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"{self.home}: the workspace cannot be opened ({error}). "
                "Restore it from a backup, or set PROMPTSWAY_HOME to a folder that you can write to."
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A connection whose changes are committed together, or not at all."""
        if reading := getattr(self._thread, "snapshot", None):
            yield reading
            return
        kept = getattr(self._thread, "db", None)
        with nullcontext(kept) if kept else closing(self._connect()) as db, db:
            yield db

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """For a thread that writes often. Its commits survive the process's death without each waiting for the disk."""
        with closing(self._connect()) as db:
            settings = "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000"
            db.executescript(settings)
            self._thread.db = db
            try:
                yield
            finally:
                self._thread.db = None

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """For a thread that only reads. It sees the store as it is at its first read, whatever is written meanwhile."""
        with closing(self._connect()) as db:
            db.executescript("PRAGMA query_only = ON; BEGIN")
            self._thread.snapshot = db
            try:
                yield
            finally:
                self._thread.snapshot = None

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=60)
        db.row_factory = sqlite3.Row
        db.executescript(f"PRAGMA foreign_keys = ON; PRAGMA query_only = {policy().read_only}")
        return db

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        """Run one statement in a transaction of its own."""
        with self.transaction() as db:
            return db.execute(sql, values).fetchall()

    def lock(self, name: str) -> BaseFileLock:
        """A lock that the operating system releases when its holder dies, however that happens."""
        return FileLock(self.home / "locks" / f"{name}.lock")

    def health(self) -> dict[str, Any]:
        """`integrity` is "ok", or else SQLite's first complaint, with a `remedy`."""
        runs = None
        with self.transaction() as db:
            found = {"path": str(self.home), "format": version(db), "bytes": self.path.stat().st_size}
            try:
                runs = db.execute("SELECT count(*) FROM runs").fetchone()[0]
                integrity = shorten(db.execute("PRAGMA integrity_check(1)").fetchone()[0], 200)
            except sqlite3.DatabaseError as error:
                integrity = str(error)
        return found | {"integrity": integrity, "runs": runs, "remedy": None if integrity == "ok" else _DAMAGED}


def storage_fault(error: BaseException) -> str | None:
    """The message for a damaged database, or a disk that is full or cannot be written, if this error is one."""
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return f'{_DAMAGED} "promptsway doctor" checks it.'
    names = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
    if getattr(error, "sqlite_errorname", "").startswith(names) or getattr(error, "errno", None) == errno.ENOSPC:
        remedy = "Finished work is kept: free some space, and resume."
        return f"The workspace cannot be written ({error}). Its disk may be full. {remedy}"
    return None
