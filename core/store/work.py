"""The rows that a run's stages read and write: questions, variants, responses and similarities."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from ..records import Question, Response, Variant, digest
from .workspace import Workspace

_AMONG = "IN (SELECT value FROM json_each(?))"
# CROSS JOIN fixes the order, so that a few questions' responses are found through the index on variants.
_RESPONSES = "FROM variants v CROSS JOIN responses r ON r.run = v.run AND r.variant = v.id WHERE v.run = ?"


def answer_id(answer: str) -> int:
    """A whole number that stands for a text, so that millions of pairs can be matched quickly."""
    return int(digest(answer)[:15], 16)


def load_questions(workspace: Workspace, run: str) -> list[Question]:
    rows = workspace.rows("SELECT question FROM questions WHERE run = ? ORDER BY position", run)
    return [Question(**json.loads(row[0])) for row in rows]


def finished(workspace: Workspace, run: str, step: str) -> set[str]:
    """The questions for which a step is finished."""
    return {row[0] for row in workspace.rows("SELECT question FROM steps WHERE run = ? AND step = ?", run, step)}


def finish(workspace: Workspace, run: str, step: str, questions: Iterable[str]) -> None:
    with workspace.transaction() as db:
        _finish(db, run, step, questions)


def add_variants(workspace: Workspace, run: str, type_: str, questions: list[str], variants: list[Variant]) -> None:
    """Store all the variants of one type for these questions, some of which may have none."""
    rows = [{**asdict(each), "run": run, "id": each.id, "checks": json.dumps(each.checks)} for each in variants]
    with workspace.transaction() as db:
        db.executemany(
            "INSERT INTO variants "
            "VALUES (:run, :id, :question, :type, :number, :text, :context, :generator, :status, :checks)",
            rows,
        )
        _finish(db, run, f"variants:{type_}", questions)


def load_variants(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> list[Variant]:
    among, values = _filter("question", questions)
    rows = workspace.rows(
        f"SELECT question, type, number, text, context, generator, status, checks FROM variants WHERE run = ? {among} "
        "ORDER BY rowid",
        *(run, *values),
    )
    return [Variant(**{**row, "checks": json.loads(row["checks"])}) for row in rows]


def add_responses(workspace: Workspace, run: str, responses: list[Response], scorers: list[str]) -> None:
    """Store responses in place of any failed ones. Their questions then count as unscored again."""
    rows = [{**asdict(each), "run": run, "answer_id": answer_id(each.answer)} for each in responses]
    with workspace.transaction() as db:
        db.executemany(
            "INSERT OR REPLACE INTO responses "
            "(run, variant, model, template, sample, key, prompt, reply, answer, answer_id, state, error) VALUES "
            "(:run, :variant, :model, :template, :sample, :key, :prompt, :reply, :answer, :answer_id, :state, :error)",
            rows,
        )
        db.executemany(
            "DELETE FROM steps WHERE run = ?1 AND step = ?2 "
            "AND question = (SELECT question FROM variants WHERE run = ?1 AND id = ?3)",
            {(run, f"scores:{scorer}", each.variant) for each in responses for scorer in scorers},
        )


def answered(workspace: Workspace, run: str, model: str, questions: Sequence[str]) -> set[tuple[str, str, int]]:
    """The variant, template and sample of each call that need not be made again."""
    rows = workspace.rows(
        f"SELECT r.variant, r.template, r.sample {_RESPONSES} AND v.question {_AMONG} "
        "AND r.model = ? AND r.state != 'failed'",
        *(run, json.dumps(questions), model),
    )
    return {(row[0], row[1], row[2]) for row in rows}


def count_variants(workspace: Workspace, run: str) -> int:
    """How many variants are put to each model, the originals among them."""
    return int(workspace.rows("SELECT count(*) FROM variants WHERE run = ? AND status != 'rejected'", run)[0][0])


def count_answered(workspace: Workspace, run: str, model: str) -> int:
    sql = "SELECT count(*) FROM responses WHERE run = ? AND model = ? AND state != 'failed'"
    return int(workspace.rows(sql, run, model)[0][0])


def load_responses(
    workspace: Workspace, run: str, questions: Sequence[str] | None = None, texts: bool = False
) -> pd.DataFrame:
    """Responses with their variant's question, type and status. `texts` adds the prompts and raw replies."""
    among, values = _filter("v.question", questions)
    return _frame(
        workspace,
        "SELECT r.variant, v.question, v.type, v.status, r.model, r.template, r.sample, "
        f"{'r.prompt, r.reply, ' if texts else ''}r.choice, r.state, r.error, r.answer, r.answer_id "
        f"{_RESPONSES} {among} ORDER BY v.rowid, r.model, r.template, r.sample",
        *(run, *values),
    ).astype({"answer_id": "int64", "sample": "int64"})


def add_similarities(workspace: Workspace, run: str, scorer: str, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row is a question, two answer ids in rising order, the value, the judge's reply, and any error."""
    with workspace.transaction() as db:
        db.executemany(
            "INSERT OR REPLACE INTO similarities VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [(run, scorer, *row) for row in rows]
        )


def load_similarities(
    workspace: Workspace, run: str, scorer: str, questions: Sequence[str] | None = None
) -> pd.DataFrame:
    among, values = _filter("question", questions)
    sql = f"SELECT question, first, second, value, error FROM similarities WHERE run = ? AND scorer = ? {among}"
    types = {"question": "str", "first": "int64", "second": "int64", "value": "float64"}
    return _frame(workspace, sql, run, scorer, *values).astype(types)


def failed_calls(workspace: Workspace, run: str) -> int:
    sql = (
        "SELECT (SELECT count(*) FROM responses WHERE run = ?1 AND state = 'failed') "
        "+ (SELECT count(*) FROM similarities WHERE run = ?1 AND value IS NULL)"
    )
    return int(workspace.rows(sql, run)[0][0])


def _finish(db: sqlite3.Connection, run: str, step: str, questions: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO steps VALUES (?, ?, ?)", [(run, step, each) for each in questions])


def _filter(column: str, questions: Sequence[str] | None) -> tuple[str, list[str]]:
    return ("", []) if questions is None else (f"AND {column} {_AMONG}", [json.dumps(list(questions))])


def _frame(workspace: Workspace, sql: str, *values: Any) -> pd.DataFrame:
    with workspace.transaction() as db:
        db.row_factory = None
        return pd.read_sql_query(sql, db, params=values)
