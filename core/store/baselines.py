"""What sets a run against earlier ones: its copy of a baseline's answers, and its headline figures."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

import pandas as pd

from ..records import Estimate, Verdict
from ..tables import BASELINE_ANSWERS
from .work import among, frame, replace_rows
from .workspace import Workspace


class Headline(NamedTuple):
    """`limits` are by their keys under [thresholds]."""

    verdict: Verdict | None
    limits: dict[str, float]
    estimates: list[Estimate]


def add_answers(workspace: Workspace, run: str, answers: pd.DataFrame) -> None:
    rows = answers[BASELINE_ANSWERS].astype(object).itertuples(index=False, name=None)
    replace_rows(workspace, "baseline_answers", [(run, *row) for row in rows])


def load_answers(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> pd.DataFrame:
    condition, values = among("question", questions)
    sql = f"SELECT {', '.join(BASELINE_ANSWERS)} FROM baseline_answers WHERE run = ? {condition} ORDER BY rowid"
    return frame(workspace, BASELINE_ANSWERS, sql, run, *values)


def save_headline(workspace: Workspace, run: str, headline: Headline) -> None:
    estimates = json.dumps(list(map(asdict, headline.estimates)))
    replace_rows(workspace, "headlines", [(run, headline.verdict, json.dumps(headline.limits), estimates)])


def load_headlines(workspace: Workspace, runs: Sequence[str]) -> dict[str, Headline]:
    condition, values = among("run", runs)
    rows = workspace.rows(f"SELECT run, verdict, limits, estimates FROM headlines WHERE 1 {condition}", *values)
    return {
        run: Headline(verdict, json.loads(limits), [Estimate(**fields) for fields in json.loads(estimates)])
        for run, verdict, limits, estimates in rows
    }
