"""The stage that scores each distinct pair of answers once."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from ..analysis.pairs import KEY, distinct_pairs
from ..records import Progress, Question
from ..scoring.similarity import Pair, Scores, by_embedding, by_judge
from ..store import work
from .job import Job, Meter


def score(job: Job) -> None:
    # The judge goes first, since it is often the model that has just answered and is still loaded.
    for scorer in sorted(job.run.spec.scorers, key=lambda name: name != "judge"):
        _score_with(job, scorer)


def _score_with(job: Job, scorer: str) -> None:
    run, step = job.run.id, f"scores:{scorer}"
    done = total = 0
    for window in job.windows(200):
        job.report(Progress("scores", f"Getting ready to compare replies: {scorer}"))
        pairs = _pairs(job, scorer, window)
        done, total = done + int(pairs["value"].count()), total + len(pairs)
    if done == total:
        work.finish(job.workspace, run, step, [question.id for question in job.questions])
        return
    compare = _open(job, scorer)
    meter = Meter(job, Progress("scores", f"Comparing replies: {scorer}", done, total, "pairs"))
    for window in job.windows(10):
        texts = {question.id: question.text for question in window}
        missing = list(_pairs(job, scorer, window).query("value.isna()").itertuples())
        wanted = [Pair(texts[row.question], row.answer_a, row.answer_b) for row in missing]
        for batch in compare(wanted) if wanted else ():
            found = [(missing[position], each) for position, each in batch.items()]
            rows = [(row.question, row.first, row.second, each.value, each.reply, each.error) for row, each in found]
            work.add_similarities(job.workspace, run, scorer, rows)
            meter.advance(len(batch))
        work.finish(job.workspace, run, step, texts)


def _open(job: Job, scorer: str) -> Callable[[Sequence[Pair]], Scores]:
    model = job.run.spec.judge if scorer == "judge" else job.run.spec.embedder
    assert model, "planning fills in each scorer's model"
    if scorer == "judge":
        return partial(by_judge, job.loader.model(model))
    return partial(by_embedding, job.loader.embedder(model))


def _pairs(job: Job, scorer: str, questions: list[Question]) -> pd.DataFrame:
    """The distinct pairs of answers to these questions, with the `value` of those that have been scored."""
    ids = [question.id for question in questions]
    pairs = distinct_pairs(work.load_responses(job.workspace, job.run.id, ids))
    return pairs.merge(work.load_similarities(job.workspace, job.run.id, scorer, ids), on=KEY, how="left")
