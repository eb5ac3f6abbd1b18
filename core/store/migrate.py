"""Numbered, append-only migrations. SQLite's `user_version` holds the number of the last one applied."""

import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from ..errors import InputError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """Back a database up and bring it up to date, each step whole or not at all. A newer one is left untouched."""
    found = version(db)
    if found > len(MIGRATIONS):
        raise InputError(
            f"{path}: this workspace has format {found}, and this promptsway reads up to {len(MIGRATIONS)}. "
            "Upgrade promptsway, or set PROMPTSWAY_HOME to another folder."
        )
    if found == len(MIGRATIONS):
        return
    with FileLock(path.with_suffix(".lock")):
        if 0 < (found := version(db)) < len(MIGRATIONS):
            backup = path.with_name(f"{path.stem}-format-{found}.backup.db")
            with closing(sqlite3.connect(backup)) as copy:
                db.backup(copy)
        db.execute("PRAGMA journal_mode = WAL")
        apply_migrations(db, len(MIGRATIONS))


def apply_migrations(db: sqlite3.Connection, last: int) -> None:
    for number, script in enumerate(MIGRATIONS[:last], 1):
        if number > version(db):
            db.executescript(f"BEGIN; {script.read_text(encoding='utf-8')}\nPRAGMA user_version = {number}; COMMIT;")
