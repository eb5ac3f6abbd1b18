"""The stage that scores each distinct pair of answers once, and has the judge mark each distinct answer once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from ..analysis.pairs import KEY, distinct_pairs
from ..records import Progress, Question
from ..scoring import marking, similarity
from ..scoring.judge import Scores
from ..scoring.similarity import Pair
from ..store import work
from ..store.work import MARKS
from .job import Job, Meter


@dataclass(frozen=True)
class Task:
    """`cases` gives some questions' rows, with the `value` of those already scored. `key` names what is stored."""

    name: str
    activity: str
    unit: str
    key: list[str]
    cases: Callable[[list[Question]], pd.DataFrame]
    score: Callable[[dict[str, Question], list[Any]], Scores]
    store: Callable[[list[tuple[Any, ...]]], None]


def score(job: Job) -> None:
    # The judge goes first, since it is often the model that has just answered and is still loaded.
    scorers = sorted(job.run.spec.stability_scorers, key=lambda name: name != "judge")
    for task in [*([_marking(job)] if job.run.spec.marked_by_judge else []), *(_scorer(job, each) for each in scorers)]:
        _carry_out(job, task)


def _carry_out(job: Job, task: Task) -> None:
    run, step = job.run.id, f"scores:{task.name}"
    done = total = 0
    for window in job.windows(200):
        job.report(Progress("scores", f"Getting ready. {task.activity}"))
        cases = task.cases(window)
        done, total = done + int(cases["value"].count()), total + len(cases)
    if done == total:
        work.finish(job.workspace, run, step, [question.id for question in job.questions])
        return
    meter = Meter(job, Progress("scores", task.activity, done, total, task.unit))
    for window in job.windows(10):
        questions = {question.id: question for question in window}
        missing = list(task.cases(window).query("value.isna()").itertuples())
        for batch in task.score(questions, missing) if missing else ():
            keys = {at: [getattr(missing[at], name) for name in task.key] for at in batch}
            task.store([(*keys[at], each.value, each.reply, each.error) for at, each in batch.items()])
            meter.advance(len(batch))
        work.finish(job.workspace, run, step, questions)


def _scorer(job: Job, name: str) -> Task:
    workspace, run = job.workspace, job.run.id
    model = job.run.spec.judge if name == "judge" else job.run.spec.embedder
    assert model, "planning fills in each scorer's model"

    def cases(questions: list[Question]) -> pd.DataFrame:
        ids = [question.id for question in questions]
        pairs = distinct_pairs(work.load_responses(workspace, run, ids))
        return pairs.merge(work.load_similarities(workspace, run, name, ids), on=KEY, how="left")

    def compare(questions: dict[str, Question], rows: list[Any]) -> Scores:
        pairs = [Pair(questions[row.question].text, row.answer_a, row.answer_b) for row in rows]
        if name == "judge":
            return similarity.by_judge(job.loader.model(model), pairs)
        return similarity.by_embedding(job.loader.embedder(model), pairs)

    store = partial(work.add_similarities, workspace, run, name)
    return Task(name, f"Comparing replies: {name}", "pairs", KEY, cases, compare, store)


def _marking(job: Job) -> Task:
    workspace, run, judge, key = job.workspace, job.run.id, job.run.spec.judge, ["question", "answer_id"]
    assert judge, "planning fills in the judge"

    def cases(questions: list[Question]) -> pd.DataFrame:
        by_id = {question.id: question for question in questions if question.references and not question.options}
        ids = list(by_id)
        rows = work.load_responses(workspace, run, ids).query("state not in ('failed', 'refused') and answer != ''")
        rows = rows[[*key, "answer"]].drop_duplicates(key)
        rows = rows.loc[[not marking.is_verbatim(by_id[row.question], row.answer) for row in rows.itertuples()]]
        return rows.merge(work.load_marks(workspace, run, ids), on=key, how="left")

    def mark(questions: dict[str, Question], rows: list[Any]) -> Scores:
        return marking.by_judge(job.loader.model(judge), [(questions[row.question], row.answer) for row in rows])

    return Task(MARKS, "Marking answers", "answers", key, cases, mark, partial(work.add_marks, workspace, run))
