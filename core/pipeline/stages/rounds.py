"""Working on a run's questions in growing rounds, so that it has figures to show long before it ends.

The rounds so far always make up a fair sample of the questions. No row depends on the round in which it is made.
"""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...models.backends import backend_of
from ...models.hardware import GB, hardware
from ...models.http.client import IN_FLIGHT
from ...records import digest
from ...store import library, work
from ..planning.needed import count_local, generating_models
from ..planning.sources import take_sample
from ..planning.workload import LOADING
from .job import Job

FEWEST_QUESTIONS = 20
SHORTEST_SECONDS = 5.0
_LARGEST_SHARE = 0.6  # Beyond this, the rest are taken with it.
_RELOADING_SHARE = 0.1  # Of a run's time, the most that may go on loading models again.
_WAVES = 4  # The times that a round fills an endpoint's calls in flight.
_CALLS_ON_GPU = 512
_LEAST_MEMORY = 12 * GB  # From the second round on, the checks' models are held beside the audited one.


class Pace(NamedTuple):
    """In seconds: the work on one question, and the loading that each further round would repeat."""

    question: float
    reloading: float


def in_rounds(job: Job, stages: Sequence[Callable[[Job], None]]) -> None:
    """Take every question through the stages. A resumed run first retries the failed calls of its finished rounds."""
    workspace, run = job.workspace, job.run.id
    done, pace, rounds = work.finished(workspace, run, work.READY), _forecast(job), 1
    if done:
        _work_on(job, stages, done, set())
    while True:
        size = next_size(len(done), len(job.ids), _fewest(job), pace, rounds)
        due = _sample(job, size) - done
        taken = _work_on(job, stages, due, done)
        if size == len(job.ids):
            return
        # Where a resumed run had stopped, much of the work was there already.
        pace = pace if done and rounds == 1 else taken
        done, rounds = done | due, rounds + 1
        work.finish(workspace, run, work.READY, due)


def next_size(done: int, total: int, fewest: int, pace: Pace, rounds: int) -> int:
    """The questions that are to be done once this round ends, which is all of them where another would not pay."""
    size = max(2 * done, fewest)
    while size < total and (size - done) * pace.question < SHORTEST_SECONDS:
        size *= 2
    is_cheap = rounds * pace.reloading <= _RELOADING_SHARE * total * pace.question
    return size if is_cheap and size <= _LARGEST_SHARE * total else total


def _work_on(job: Job, stages: Sequence[Callable[[Job], None]], due: set[str], done: set[str]) -> Pace:
    began, loads = time.monotonic(), len(job.loader.load_seconds)
    job.due, job.later = [id_ for id_ in job.ids if id_ in due], len(job.ids) - len(due) - len(done)
    for stage in stages:
        stage(job)
    loading = sum(job.loader.load_seconds[loads:])
    return Pace((time.monotonic() - began - loading) / max(len(due), 1), loading if _swaps_models(job) else 0)


def _sample(job: Job, size: int) -> set[str]:
    if size == len(job.ids):
        return set(job.ids)
    questions = work.load_questions(job.workspace, job.run.id)
    return {question.id for question in take_sample(questions, size, job.run.spec.seed)}


def _fewest(job: Job) -> int:
    """Enough questions to keep every model busy. The prompts for a file of replies are all wanted at once, and a
    small machine has room for one round only."""
    spec, calls = job.run.spec, 0
    for model in spec.models if spec.asks_models else ():
        backend = backend_of(model)
        if backend.by_file or (backend.in_process and hardware().memory < _LEAST_MEMORY):
            return len(job.ids)
        if not backend.in_process:
            calls = max(calls, _WAVES * (model.in_flight or IN_FLIGHT))
        elif spec.ray or hardware().device != "cpu":
            calls = max(calls, _CALLS_ON_GPU * (spec.ray.actors if spec.ray else 1))
    prompts = max(job.workload.prompts(job.workload.sizes), 1)
    return max(FEWEST_QUESTIONS, math.ceil(calls * len(job.ids) / prompts))


def _swaps_models(job: Job) -> bool:
    """Whether it has several large models, of which the loader holds one at a time."""
    facts, models = job.run.provenance["models"], generating_models(job.run.spec, False)
    local = [model for model in models if backend_of(model).in_process]
    return len({digest(backend_of(model).identity(facts[model.title])) for model in local}) > 1


def _forecast(job: Job) -> Pace:
    """Work that has never been timed is taken to be slow, except on a GPU, where loading can outlast it."""
    rates, swaps = library.measured_rates(job.workspace), _swaps_models(job)
    working, whole = (job.workload.forecast(rates, models) for models in (0, count_local(job.workload)))
    is_slow = working.unmeasured and (not swaps or hardware().device == "cpu")
    loading = math.inf if LOADING in whole.unmeasured else whole.seconds - working.seconds
    return Pace(math.inf if is_slow else working.seconds / max(len(job.ids), 1), loading if swaps else 0)
