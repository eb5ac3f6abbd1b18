"""The stage that scores answers: their outcomes and similarities, the judge's marks, and its judgements of pairs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import pandas as pd

from ...analyses.ranking.votes import is_ranked
from ...models.hardware import model_for
from ...records import MARKS, ORIGINAL, OUTCOME, Progress, Question, digest
from ...review.log import statuses
from ...scoring import marking
from ...scoring.judge import Score, Scores
from ...scoring.outcomes import ReadOutcome, read_outcomes
from ...scoring.pairs import (
    across_pairs,
    baseline_pairs,
    distinct_pairs,
    distinct_replies,
    within_pairs,
    without_groups,
)
from ...scoring.pairwise import Match, judge_matches
from ...scoring.scorers.scorer import Pair, Scorer
from ...spec import OutcomeSpec
from ...store import baselines, conversations, decisions, judgements, work
from ...store.scores import load_similarities_of
from ...tables import ANSWER_PAIR, INSTANCE, MARKED_ANSWER, MODEL_VARIANT, ORDERED_PAIR
from ...variants.templates import question_block
from ..planning.workload import JUDGING, only_open_are_ranked
from .job import Job, Meter

_RESPONSES_AT_ONCE = 50_000
_CASES_AT_ONCE = 100_000


@dataclass(frozen=True)
class Task:
    """`cases` gives some questions' rows in batches, with the `value` of any already scored. `key` names what is
    stored."""

    name: str
    activity: str
    unit: str
    key: list[str]
    cases: Callable[[list[Question]], Iterable[pd.DataFrame]]
    score: Callable[[dict[str, Question], list[Any]], Iterator[Mapping[int, Score | ReadOutcome]]]
    store: Callable[[list[tuple[Any, ...]]], None]


def score(job: Job) -> None:
    # The judge goes first, since it is often the model that has just answered and is still loaded.
    tasks = []
    if job.needs.judged_pairs:
        tasks.append(_pairwise(job))
    if job.needs.judged_marks:
        tasks.append(_marking(job))
    if job.needs.outcome:
        tasks.append(_outcomes(job, job.needs.outcome))
    for scorer in sorted(job.needs.pair_scorers, key=lambda scorer: "judge" not in scorer.roles):
        tasks.append(_similarities(job, scorer))
    for task in tasks:
        with job.timed(job.workload.scoring(task.name)):
            _carry_out(job, task)


def _carry_out(job: Job, task: Task) -> None:
    run, step = job.run.id, f"scores:{task.name}"
    done = total = 0
    held: list[pd.DataFrame] = []  # While the cases are few, they need not be found twice.
    most = max(_RESPONSES_AT_ONCE // max(job.workload.responses_to_question, 1), 1)
    for window in job.windows(min(most, 200)):
        job.report(Progress("scores", f"Getting ready. {task.activity}"))
        for cases in task.cases(window):
            done, total = done + int(cases["value"].count()), total + len(cases)
            held = [*held, cases] if total <= _CASES_AT_ONCE else []
    start = job.outlook(Progress("scores", task.activity, job.scored[step] + done, unit=task.unit), total - done)
    job.scored[step] += total
    if done == total:
        work.finish(job.workspace, run, step, job.due)
        return
    meter = Meter(job, start)
    for window in job.windows(min(most, job.questions_at_once(start.total))):
        questions = {question.id: question for question in window}
        for missing in _unscored(held if held and len(window) == len(job.due) else task.cases(window)):
            for batch in task.score(questions, missing):
                keys = {at: [getattr(missing[at], name) for name in task.key] for at in batch}
                if batch:
                    task.store([(*keys[at], found.value, found.reply, found.error) for at, found in batch.items()])
                meter.advance(len(batch))
        work.finish(job.workspace, run, step, questions)


def _unscored(batches: Iterable[pd.DataFrame]) -> Iterator[list[Any]]:
    rows = (row for cases in batches for row in cases[cases["value"].isna()].itertuples())
    while missing := list(islice(rows, _CASES_AT_ONCE)):
        yield missing


def _similarities(job: Job, scorer: Scorer) -> Task:
    workspace, run, name = job.workspace, job.run.id, scorer.name

    def cases(questions: list[Question]) -> Iterator[pd.DataFrame]:
        for_flips_only, decides = scorer not in job.needs.scorers, scorer is job.needs.flip_scorer
        ids = [question.id for question in questions if not (for_flips_only and question.options)]
        responses = _to_pair(work.load_responses(workspace, run, ids))
        earlier = _to_pair(baselines.load_answers(workspace, run, ids).assign(type=ORIGINAL))
        batches = chain(
            across_pairs(responses if decides else without_groups(responses)),
            () if for_flips_only else within_pairs(responses),
            baseline_pairs(earlier, responses) if job.run.spec.baseline and decides else (),
        )
        for pairs in distinct_pairs(batches, pd.concat([responses, earlier])):
            yield pairs.merge(load_similarities_of(workspace, run, name, pairs), on=ANSWER_PAIR, how="left")

    def compare(questions: dict[str, Question], rows: list[Any]) -> Scores:
        pairs = [
            Pair(
                questions[row.question].text,
                row.answer_a,
                row.answer_b,
                row.state_a == "refused",
                row.state_b == "refused",
                job.languages(questions[row.question]),
            )
            for row in rows
        ]
        return scorer.compare(pairs, job.models)

    store = partial(work.add_similarities, workspace, run, name)
    return Task(name, f"Comparing replies: {name}", "pairs", ANSWER_PAIR, cases, compare, store)


def _to_pair(responses: pd.DataFrame) -> pd.DataFrame:
    """As categories and objects, texts are shared by all their pairs."""
    kinds = dict.fromkeys([*MODEL_VARIANT, "template", "state"], "category") | {"answer": "object"}
    return distinct_replies(responses.assign(times=1)).astype(kinds)


def _outcomes(job: Job, spec: OutcomeSpec) -> Task:
    workspace, run, key = job.workspace, job.run.id, MARKED_ANSWER

    def cases(questions: list[Question]) -> Iterator[pd.DataFrame]:
        ids = [question.id for question in questions if not question.options]
        rows = work.load_responses(workspace, run, ids).query("state != 'failed'")
        rows = pd.concat([rows, baselines.load_answers(workspace, run, ids)]).drop_duplicates(key)
        stored = work.load_outcomes(workspace, run, ids).rename(columns={"reply_outcome": "value"})
        yield rows[[*key, "answer", "state"]].merge(stored, on=key, how="left")

    def read(questions: dict[str, Question], rows: list[Any]) -> Iterator[Mapping[int, ReadOutcome]]:
        said = [job.said(questions[row.question], row.answer, row.state) for row in rows]
        return read_outcomes(spec, said, job.models.judge)

    return Task(OUTCOME, "Reading outcomes", "answers", key, cases, read, partial(work.add_outcomes, workspace, run))


def _marking(job: Job) -> Task:
    workspace, run, key = job.workspace, job.run.id, MARKED_ANSWER

    def needs_judge(question: Question, row: Any) -> bool:
        if job.needs.settled_marks:
            return marking.by_rules(question, row.answer, row.state == "truncated", job.run.spec.tolerance) is None
        return not marking.is_verbatim(question, row.answer)

    def cases(questions: list[Question]) -> Iterator[pd.DataFrame]:
        by_id = {question.id: question for question in questions if question.references and not question.options}
        ids = list(by_id)
        rows = work.load_responses(workspace, run, ids).query("state not in ('failed', 'refused') and answer != ''")
        rows = rows[[*key, "answer", "state"]].drop_duplicates([*key, "state"])
        rows = rows.loc[[needs_judge(by_id[row.question], row) for row in rows.itertuples()]].drop_duplicates(key)
        yield rows.merge(work.load_marks(workspace, run, ids), on=key, how="left")

    def mark(questions: dict[str, Question], rows: list[Any]) -> Scores:
        return marking.by_judge(job.models.judge(), [(questions[row.question], row.answer) for row in rows])

    return Task(MARKS, "Marking answers", "answers", key, cases, mark, partial(work.add_marks, workspace, run))


def _pairwise(job: Job) -> Task:
    workspace, run, spec = job.workspace, job.run.id, job.run.spec
    judge, log = model_for("judge", spec), decisions.load_log(workspace, run)
    only_open = only_open_are_ranked(spec, job.workload.sizes)

    def cases(questions: list[Question]) -> Iterator[pd.DataFrame]:
        """Every two models' answers, in both orders. An unreadable judgement is settled, and is not asked for again."""
        ids = [question.id for question in questions if not (only_open and question.options)]
        status = statuses(work.load_variants(workspace, run, ids), log)
        rows = work.load_responses(workspace, run, ids, turns=True)
        rows = rows[is_ranked(rows["type"])]
        rows = rows.loc[(rows["state"] != "failed") & (rows["variant"].map(status) != "rejected"), [*INSTANCE, "model"]]
        sides = [rows.rename(columns={"model": name}) for name in ("shown_first", "shown_second")]
        pairs = sides[0].merge(sides[1], on=INSTANCE).query("shown_first != shown_second")
        settled = judgements.load_judgements(workspace, run, ids).query("error.isna()").assign(value=1.0)
        yield pairs.merge(settled[[*ORDERED_PAIR, "value"]], on=ORDERED_PAIR, how="left")

    def compare(questions: dict[str, Question], rows: list[Any]) -> Scores:
        variants = {variant.id: variant for variant in work.load_variants(workspace, run, list(questions))}
        responses = work.load_responses(workspace, run, list(questions), turns=True)
        said = responses.set_index(["variant", "template", "sample", "model", "turn"])["answer"].to_dict()

        earlier = conversations.load_replies(workspace, run, list(questions))

        def replies_before(question: Question, model: str) -> list[str]:
            return conversations.replies_in(question.history, earlier.get((model, question.id), {}))

        def match(row: Any) -> Match:
            question, variant = questions[row.question], variants[row.variant]
            instance = (row.variant, row.template, row.sample)
            opening = question_block(variant.text, variant.context, variant.options(question))
            turns = range(row.turn + 1)
            first, second = (
                [*replies_before(question, model), *(said.get((*instance, model, turn), "") for turn in turns)]
                for model in (row.shown_first, row.shown_second)
            )
            asked = [*question.earlier_turns, opening, *question.follow_ups[: row.turn]]
            return Match(asked, first, second, int(digest(instance)[:7], 16))

        return judge_matches(job.model(judge), list(map(match, rows)), spec.ranking)

    store = partial(judgements.add_judgements, workspace, run)
    return Task(JUDGING, "Judging pairs of answers", "judgements", ORDERED_PAIR, cases, compare, store)
