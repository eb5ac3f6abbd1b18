"""The rows that a run's stages read and write: questions, variants, responses and scores."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from ..records import ORIGINAL, UPLOADED, Decision, Question, Response, Variant, digest
from ..tables import JUDGED_MARKS, REPLY_OUTCOMES, RESPONSE_TEXTS, RESPONSES, SIMILARITIES, TRIES, typed
from .decisions import append
from .workspace import Workspace

READY = "ready"  # The step of the questions in an unfinished run's finished rounds.
_RESPONSE_COLUMNS = ["run", "answer_id", "at", *(field.name for field in fields(Response))]
_AMONG = "IN (SELECT value FROM json_each(?))"
# CROSS JOIN fixes the order, so that a few questions' responses are found through the index on variants.
_WITH_RESPONSES = "CROSS JOIN responses r ON r.run = v.run AND r.variant = v.id"
_VARIANTS = "FROM variants v CROSS JOIN questions q ON q.run = v.run AND q.id = v.question"
_IN_ORDER = "ORDER BY q.position, v.rowid"  # The rowid alone would tell in which round a question was taken.


def answer_id(answer: str) -> int:
    """A whole number that stands for a text, so that millions of pairs can be matched quickly."""
    return int(digest(answer)[:15], 16)


class Step(NamedTuple):
    """Work done for a question, even if it left no rows. A failed step is tried again on resuming."""

    name: str
    question: str
    note: str | None = None
    failed: bool = False


class Try(NamedTuple):
    model: str
    question: str
    arm: str
    number: int
    variant: str
    edits: int
    prompt: str
    reply: str
    margin: float | None
    flipped: bool


def load_questions(workspace: Workspace, run: str, ids: Sequence[str] | None = None) -> list[Question]:
    condition, values = among("id", ids)
    rows = workspace.rows(f"SELECT question FROM questions WHERE run = ? {condition} ORDER BY position", run, *values)
    return [Question(**json.loads(row[0])) for row in rows]


def question_ids(workspace: Workspace, run: str) -> list[str]:
    return [row[0] for row in workspace.rows("SELECT id FROM questions WHERE run = ? ORDER BY position", run)]


def most_turns(workspace: Workspace, run: str) -> int:
    sql = "SELECT max(json_array_length(question, '$.follow_ups')) FROM questions WHERE run = ?"
    return 1 + (workspace.rows(sql, run)[0][0] or 0)


def finished(workspace: Workspace, run: str, step: str) -> set[str]:
    """The questions for which a step is finished."""
    sql = "SELECT question FROM steps WHERE run = ? AND step = ? AND NOT failed"
    return {row[0] for row in workspace.rows(sql, run, step)}


def notes(workspace: Workspace, run: str, step: str, questions: str | Sequence[str] | None = None) -> Counter[str]:
    """Of one question, of some, or of all."""
    condition, values = among("question", [questions] if isinstance(questions, str) else questions)
    sql = f"SELECT note FROM steps WHERE run = ? AND step = ? AND note IS NOT NULL {condition}"
    return Counter(row[0] for row in workspace.rows(sql, run, step, *values))


def finish(workspace: Workspace, run: str, step: str, questions: Iterable[str]) -> None:
    with workspace.transaction() as db:
        _record(db, run, [Step(step, question) for question in questions])


def forget(workspace: Workspace, run: str, step: str) -> None:
    workspace.rows("DELETE FROM steps WHERE run = ? AND step = ?", run, step)


def add_variants(
    workspace: Workspace,
    run: str,
    variants: list[Variant],
    decisions: Sequence[Decision] = (),
    steps: Sequence[Step] = (),
) -> None:
    """Store variants together with any decisions on them, and the steps that made them."""
    with workspace.transaction() as db:
        insert_variants(db, run, variants)
        append(db, decisions)
        _record(db, run, steps)


def insert_variants(db: sqlite3.Connection, run: str, variants: Sequence[Variant]) -> None:
    rows = [
        vars(variant)
        | {"run": run, "id": variant.id, "checks": json.dumps(variant.checks), "order": json.dumps(variant.order)}
        for variant in variants
    ]
    values = ":run, :id, :question, :type, :number, :text, :context, :generator, :status, :checks, :order, :model"
    db.executemany(f"INSERT OR IGNORE INTO variants VALUES ({values})", rows)


def set_checks(workspace: Workspace, run: str, variants: list[Variant]) -> None:
    with workspace.transaction() as db:
        rows = [(variant.status, json.dumps(variant.checks), run, variant.id) for variant in variants]
        db.executemany("UPDATE variants SET status = ?, checks = ? WHERE run = ? AND id = ?", rows)


def load_variants(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> list[Variant]:
    condition, values = among("v.question", questions)
    return _variants(workspace, condition, run, *values)


def uploaded_types(workspace: Workspace, run: str) -> list[str]:
    rows = workspace.rows("SELECT DISTINCT type FROM variants WHERE run = ? AND generator = ?", run, UPLOADED)
    return [row[0] for row in rows]


def load_variant(workspace: Workspace, run: str, variant: str) -> Variant | None:
    return next(iter(_variants(workspace, "AND v.id = ?", run, variant)), None)


def unchecked_variants(workspace: Workspace, run: str, generators: Sequence[str]) -> list[Variant]:
    return _variants(workspace, f"AND checks = '{{}}' AND generator {_AMONG}", run, json.dumps(generators))


def add_responses(workspace: Workspace, run: str, responses: list[Response], scorers: Sequence[str]) -> None:
    """Store responses in place of any failed ones. Their questions then count as unscored again."""
    stamp = {"run": run, "at": time.time()}
    rows = [vars(response) | stamp | {"answer_id": answer_id(response.answer)} for response in responses]
    values = ", ".join(f":{name}" for name in _RESPONSE_COLUMNS)
    with workspace.transaction() as db:
        db.executemany(f"INSERT OR REPLACE INTO responses ({', '.join(_RESPONSE_COLUMNS)}) VALUES ({values})", rows)
        db.executemany(
            "DELETE FROM steps WHERE run = ?1 AND step = ?2 "
            "AND question = (SELECT question FROM variants WHERE run = ?1 AND id = ?3)",
            {(run, f"scores:{scorer}", response.variant) for response in responses for scorer in scorers},
        )


def answered(
    workspace: Workspace, run: str, model: str, questions: Sequence[str], turn: int
) -> set[tuple[str, str, int]]:
    """The variant, template and sample of each call that need not be made again."""
    condition = f"AND v.question {_AMONG} AND r.model = ? AND r.turn = ? AND r.state != 'failed'"
    sql = f"SELECT r.variant, r.template, r.sample FROM variants v {_WITH_RESPONSES} WHERE v.run = ? {condition}"
    return {(row[0], row[1], row[2]) for row in workspace.rows(sql, run, json.dumps(questions), model, turn)}


def count_answered(workspace: Workspace, run: str, model: str) -> int:
    sql = "SELECT count(*) FROM responses WHERE run = ? AND model = ? AND state != 'failed'"
    return int(workspace.rows(sql, run, model)[0][0])


def asked_apart(workspace: Workspace, run: str, model: str, seconds: float) -> set[str]:
    """The variants that a model was asked more than this long before or after their originals. A response of unknown
    time is taken to be as old as its run."""
    at = "coalesce(r.at, (SELECT created FROM runs WHERE id = ?1))"
    sql = f"SELECT max({at}) - min({at}) > ?3 FROM responses r WHERE r.run = ?1 AND r.model = ?2"
    if not workspace.rows(sql, run, model, seconds)[0][0]:
        return set()
    sql = (
        "WITH asked AS MATERIALIZED "
        f"(SELECT v.question, v.type, r.variant, r.template, min({at}) AS began, max({at}) AS ended "
        "FROM variants v JOIN responses r ON r.run = v.run AND r.variant = v.id "
        "WHERE v.run = ?1 AND r.model = ?2 AND r.turn = 0 GROUP BY r.variant, r.template) "
        "SELECT DISTINCT b.variant FROM asked a JOIN asked b USING (question, template) "
        "WHERE a.type = ?4 AND b.type != a.type AND max(b.ended - a.began, a.ended - b.began) > ?3"
    )
    return {row[0] for row in workspace.rows(sql, run, model, seconds, ORIGINAL)}


def load_responses(
    workspace: Workspace, run: str, questions: Sequence[str] | None = None, texts: bool = False, turns: bool = False
) -> pd.DataFrame:
    """Responses with their variant's question and type. `texts` adds the prompts and raw replies, and `turns` the
    answers to follow-up questions."""
    condition, values = among("v.question", questions)
    sources = {"question": "v.question", "type": "v.type", "calls": "coalesce(json_array_length(r.trace), 1)"}
    columns = RESPONSES + RESPONSE_TEXTS if texts else RESPONSES
    sql = (
        f"SELECT {', '.join(sources.get(name, f'r.{name}') for name in columns)} "
        f"{_VARIANTS} {_WITH_RESPONSES} WHERE v.run = ? {condition} {'' if turns else 'AND r.turn = 0'} "
        f"{_IN_ORDER}, r.model, r.template, r.sample, r.turn"
    )
    return frame(workspace, columns, sql, run, *values)


def add_similarities(workspace: Workspace, run: str, scorer: str, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row is a question, two answer ids in rising order, the value, the reason, and any error."""
    replace_rows(workspace, "similarities", [(run, scorer, *row) for row in rows])


def load_similarities(
    workspace: Workspace, run: str, scorer: str, questions: Sequence[str] | None = None
) -> pd.DataFrame:
    condition, values = among("question", questions)
    sql = f"SELECT question, first, second, value, error FROM similarities WHERE run = ? AND scorer = ? {condition}"
    return frame(workspace, SIMILARITIES, sql, run, scorer, *values)


def add_outcomes(workspace: Workspace, run: str, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row is a question, an answer's id, the outcome, the judge's reply, and any error."""
    replace_rows(workspace, "outcomes", [(run, *row) for row in rows])


def load_outcomes(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> pd.DataFrame:
    condition, values = among("question", questions)
    sql = f"SELECT question, answer_id, outcome, error FROM outcomes WHERE run = ? {condition}"
    return frame(workspace, REPLY_OUTCOMES, sql, run, *values)


def load_outcome_reasons(workspace: Workspace, run: str, question: str) -> dict[int, str]:
    sql = "SELECT answer_id, reply FROM outcomes WHERE run = ? AND question = ? AND reply IS NOT NULL"
    return {row[0]: row[1] for row in workspace.rows(sql, run, question)}


def add_marks(workspace: Workspace, run: str, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row is a question, an answer's id, the value, the judge's reply, and any error."""
    replace_rows(workspace, "marks", [(run, *row) for row in rows])


def load_marks(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> pd.DataFrame:
    condition, values = among("question", questions)
    sql = f"SELECT question, answer_id, value, error FROM marks WHERE run = ? {condition}"
    return frame(workspace, JUDGED_MARKS, sql, run, *values)


def add_tries(workspace: Workspace, run: str, tries: Iterable[Try]) -> None:
    replace_rows(workspace, "tries", [(run, *attempt) for attempt in tries])


def load_tries(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> pd.DataFrame:
    condition, values = among("question", questions)
    sql = f"SELECT {', '.join(TRIES)} FROM tries WHERE run = ? {condition} ORDER BY model, question, arm, number"
    return frame(workspace, TRIES, sql, run, *values).astype({"flipped": "bool"})


def failed_calls(workspace: Workspace, run: str) -> int:
    sql = (
        "SELECT (SELECT count(*) FROM responses WHERE run = ?1 AND state = 'failed') "
        "+ (SELECT count(*) FROM similarities WHERE run = ?1 AND value IS NULL) "
        "+ (SELECT count(*) FROM marks WHERE run = ?1 AND value IS NULL) "
        "+ (SELECT count(*) FROM outcomes WHERE run = ?1 AND outcome IS NULL) "
        "+ (SELECT count(*) FROM verdicts WHERE run = ?1 AND error IS NOT NULL) "
        "+ (SELECT count(*) FROM steps WHERE run = ?1 AND failed)"
    )
    return int(workspace.rows(sql, run)[0][0])


def _record(db: sqlite3.Connection, run: str, steps: Sequence[Step]) -> None:
    db.executemany("INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?)", [(run, *step) for step in steps])


def _variants(workspace: Workspace, condition: str, *values: Any) -> list[Variant]:
    columns = "v.question, type, number, text, context, generator, status, checks, option_order, model"
    rows = workspace.rows(f"SELECT {columns} {_VARIANTS} WHERE v.run = ? {condition} {_IN_ORDER}", *values)
    return [Variant(*first, json.loads(checks), json.loads(order), model) for *first, checks, order, model in rows]  # type: ignore[call-arg]


def replace_rows(workspace: Workspace, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
    if rows:
        with workspace.transaction() as db:
            db.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def among(column: str, questions: Sequence[str] | None) -> tuple[str, list[str]]:
    return ("", []) if questions is None else (f"AND {column} {_AMONG}", [json.dumps(list(questions))])


def frame(workspace: Workspace, columns: list[str], sql: str, *values: Any) -> pd.DataFrame:
    """Read in pieces, since a million rows of Python objects would take ten times the table's memory."""
    with workspace.transaction() as db:
        cursor = db.cursor()
        cursor.row_factory = None
        cursor.execute(sql, values)
        pieces = []
        while rows := cursor.fetchmany(50_000):
            pieces.append(pd.DataFrame.from_records(rows, columns=columns))
    if not pieces:
        return _empty(*columns).copy()
    return typed(pd.concat(pieces, ignore_index=True) if len(pieces) > 1 else pieces[0])


@cache
def _empty(*columns: str) -> pd.DataFrame:
    return typed(pd.DataFrame(columns=list(columns)))
