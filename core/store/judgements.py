"""A run's judgements of pairs of answers: the judge's, or those in a file of verdicts."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from ..tables import INSTANCE, JUDGEMENTS
from .work import among, frame, replace_rows
from .workspace import Workspace


def add_judgements(workspace: Workspace, run: str, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row has the columns of `JUDGEMENTS`."""
    replace_rows(workspace, "verdicts", [(run, *row) for row in rows])


def load_judgements(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> pd.DataFrame:
    condition, values = among("question", questions)
    sql = f"SELECT {', '.join(INSTANCE)}, first, second, outcome, reply, error FROM verdicts WHERE run = ? {condition}"
    return frame(workspace, JUDGEMENTS, sql, run, *values)


def add_verdict_file(workspace: Workspace, run: str, name: str, data: bytes) -> None:
    workspace.rows("INSERT INTO verdict_files VALUES (?, ?, ?)", run, name, data)


def load_verdict_file(workspace: Workspace, run: str) -> tuple[str, bytes] | None:
    rows = workspace.rows("SELECT name, data FROM verdict_files WHERE run = ?", run)
    return (rows[0][0], rows[0][1]) if rows else None
