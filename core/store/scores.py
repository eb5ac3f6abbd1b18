"""Reading a few scores at a time, since a run can have more than fit in memory."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from ..records import MARKS
from ..tables import ANSWER_PAIR
from .work import among, frame
from .workspace import Workspace

_SCORES = "similarities WHERE run = ? AND scorer = ?"
_LISTED_SCORES = (
    "FROM json_each(?) j CROSS JOIN similarities s WHERE s.run = ? AND s.scorer = ? "
    "AND s.question = json_extract(j.value, '$[0]') AND s.first = json_extract(j.value, '$[1]')"
)

PairKey = tuple[str, int, int]  # A question, and two answers' ids in rising order.


class ScoreCounts(NamedTuple):
    """A scorer's stored cases. Those that are `doubted` have a value all the same. Each kind has its first message."""

    total: int
    failed: int
    error: str | None
    doubted: int
    doubt: str | None


def load_similarities_of(workspace: Workspace, run: str, scorer: str, pairs: pd.DataFrame) -> pd.DataFrame:
    """The scores of these pairs of answers, and of a few others among the same answers."""
    lows, highs = pairs[["question", "low_id"]].drop_duplicates(), pairs["high_id"].unique().tolist()
    starts = list(zip(lows["question"].tolist(), lows["low_id"].tolist(), strict=True))
    # The + keeps SQLite from looking up every low id with every high one.
    is_high = "+s.second IN (SELECT value FROM json_each(?))"
    sql = f"SELECT s.question, s.first, s.second, s.value {_LISTED_SCORES} AND {is_high}"
    return frame(workspace, [*ANSWER_PAIR, "value"], sql, json.dumps(starts), run, scorer, json.dumps(highs))


def count_scores(workspace: Workspace, run: str, name: str, questions: Sequence[str] | None = None) -> ScoreCounts:
    """Of a scorer, or of the judge's marks."""
    rows, values = ("marks WHERE run = ?", [run]) if name == MARKS else (_SCORES, [run, name])
    condition, ids = among("question", questions)
    rows, values = f"{rows} {condition}", [*values, *ids]
    sql = (
        f"SELECT count(*), count(*) - count(value), count(error), count(error) FILTER (WHERE value IS NULL) FROM {rows}"
    )
    total, failed, errors, explained = workspace.rows(sql, *values)[0]

    def first(value: str, count: int) -> str | None:
        sql = f"SELECT error FROM {rows} AND error IS NOT NULL AND value {value} LIMIT 1"
        return next((row[0] for row in workspace.rows(sql, *values)), None) if count else None

    doubted = errors - explained
    return ScoreCounts(total, failed, first("IS NULL", explained), doubted, first("IS NOT NULL", doubted))


def load_reasons(workspace: Workspace, run: str, scorer: str, pairs: Collection[PairKey]) -> dict[PairKey, str]:
    """What a scorer or its judge wrote about these pairs of answers."""
    sql = (
        f"SELECT s.question, s.first, s.second, s.reply {_LISTED_SCORES} "
        "AND s.second = json_extract(j.value, '$[2]') AND s.reply IS NOT NULL"
    )
    rows = workspace.rows(sql, json.dumps(list(pairs)), run, scorer)
    return {(question, first, second): reply for question, first, second, reply in rows}
