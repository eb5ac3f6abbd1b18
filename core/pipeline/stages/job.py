"""What every stage is given: the run, its models, and a way to report progress."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ...analyses.needs import Needs
from ...errors import StoppedError
from ...language import question_language
from ...models.backends import backend_of
from ...models.loader import Loader
from ...records import MARKS, OUTCOME, Progress, Question, Response
from ...scoring.outcomes import Said
from ...spec import ModelSpec
from ...store import cache, library, runs, work
from ...store.runs import Run
from ...store.workspace import Workspace
from ..planning.needed import count_local
from ..planning.workload import LOADING, Workload, sizes_of
from .brought import BroughtModel
from .cached import CachedLikelihoodModel, CachedModel
from .run_models import RunModels

_REPORT_SECONDS = 0.5
_CALLS_AT_ONCE = 2000


class WaitingError(Exception):
    """The run is to wait for review, or for what its message says."""


@dataclass
class Job:
    """A stage works on the questions that are `due`. `later` counts those that are left for later rounds."""

    workspace: Workspace
    run: Run
    loader: Loader
    watch: Callable[[Progress], None]
    later: int = 0
    scored: Counter[str] = field(default_factory=Counter)  # Each task's cases in the earlier rounds.
    _seconds: dict[str, float] = field(default_factory=dict)

    @cached_property
    def ids(self) -> list[str]:
        return work.question_ids(self.workspace, self.run.id)

    @cached_property
    def due(self) -> list[str]:
        return self.ids

    def windows(self, size: int, skip: set[str] | None = None, ids: Sequence[str] = ()) -> Iterator[list[Question]]:
        """These questions or those that are due, a few at a time, so that memory does not grow with the run."""
        left = [id_ for id_ in ids or self.due if not skip or id_ not in skip]
        for start in range(0, len(left), size):
            yield work.load_questions(self.workspace, self.run.id, left[start : start + size])

    def windows_of_calls(self, calls: int, in_flight: int | None = None) -> Iterator[list[Question]]:
        return self.windows(self.questions_at_once(calls, in_flight))

    def questions_at_once(self, calls: int, in_flight: int | None = None) -> int:
        """Enough to keep a model's batches full, where all the questions come to this many calls."""
        at_once = max(_CALLS_AT_ONCE, 100 * (in_flight or 0)) * (self.run.spec.ray.actors if self.run.spec.ray else 1)
        return min(max(at_once * len(self.ids) // calls, 1), at_once)

    def outlook(self, progress: Progress, missing: int) -> Progress:
        """With a total for the whole run, in which the later rounds are taken to lack as much as this one."""
        total = progress.done + missing + missing * self.later // max(len(self.due), 1)
        return replace(progress, total=total, estimated=self.later > 0)

    def model(self, spec: ModelSpec, retrying: bool = False) -> CachedModel | BroughtModel:
        if (backend := backend_of(spec)).by_file:
            return BroughtModel(self.workspace, self.run.id, spec)
        identity = backend.identity(self.run.provenance["models"][spec.title])
        identity = (identity, spec.version) if spec.version else identity
        load = partial(self.loader.model, spec, self.run.spec.ray)
        kind = CachedLikelihoodModel if backend.gives_likelihoods else CachedModel
        return kind(self.workspace, self.run, spec, identity, self._reusable_since(spec), load, retrying)

    def _reusable_since(self, model: ModelSpec) -> float:
        """A model that may have changed under its name gives no verdict, and no trend, by its earlier replies."""
        spec = self.run.spec
        if not spec.cache:
            return math.inf
        if not backend_of(model).may_change:
            return -math.inf
        return math.inf if spec.thresholds.given or spec.baseline else time.time() - cache.FRESH_SECONDS

    @property
    def models(self) -> RunModels:
        return RunModels(self.loader, self.run.spec, self.model)

    @cached_property
    def needs(self) -> Needs:
        return Needs(self.run.spec)

    def languages(self, question: Question) -> tuple[str, ...]:
        """The codes of those in which it is asked, its own first."""
        return tuple(dict.fromkeys([question_language(question).name, *self.workload.targets]))

    def said(self, question: Question, answer: str, state: str) -> Said:
        return Said(question.text, answer, state == "refused", self.languages(question))

    def add_responses(self, responses: list[Response]) -> None:
        steps = [*(scorer.name for scorer in self.needs.pair_scorers), MARKS, OUTCOME]
        work.add_responses(self.workspace, self.run.id, responses, steps)

    @cached_property
    def workload(self) -> Workload:
        sizes = [size for window in self.windows(500, ids=self.ids) for size in sizes_of(window)]
        return Workload(self.run.spec, sizes, uploaded_types=work.uploaded_types(self.workspace, self.run.id))

    @property
    def is_timed(self) -> bool:
        """Whether it is an audit that starts from nothing."""
        return self.run.kind == "audit" and not self.run.progress

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        """Record the rate of some work over all the rounds, if all of it is done here: not in a resumed run, and
        without the cache."""
        if not self.is_timed or name not in self.workload.units:
            yield
            return
        began, loads = time.monotonic(), len(self.loader.load_seconds)
        reused = cache.count_reused(self.workspace, self.run.id)
        yield
        seconds = time.monotonic() - began - sum(self.loader.load_seconds[loads:])
        is_whole = cache.count_reused(self.workspace, self.run.id) == reused
        self._seconds[name] = self._seconds.get(name, 0) + (seconds if is_whole else math.nan)
        if not self.later and not math.isnan(self._seconds[name]):
            library.record_rate(self.workspace, name, self.workload.units[name], self._seconds[name])

    @contextmanager
    def timing_loads(self) -> Iterator[None]:
        """Record the time that a whole run spends loading, unless the cache spared it some models."""
        earlier = len(self.loader.load_seconds)
        yield
        seconds = sum(self.loader.load_seconds[earlier:])
        if self.is_timed and seconds and not cache.count_reused(self.workspace, self.run.id):
            local = count_local(self.workload)
            library.record_rate(self.workspace, LOADING, local or 1, seconds)

    def report(self, progress: Progress) -> None:
        """Record progress. Every stage calls this often, so it is also where a run stops.

        An endpoint with calls in flight first hands those over, and then stops the run itself.
        """
        progress = self.loader.with_device(progress)
        self.watch(progress)
        stop = runs.report_progress(self.workspace, self.run.id, progress)
        if stop == runs.AT_ONCE or (stop and not self.loader.wind_down()):
            raise StoppedError


class Meter:
    """Counts one stage's work, and reports it with its rate."""

    def __init__(self, job: Job, start: Progress) -> None:
        self._job, self._start, self.done = job, start, start.done
        self._began = self._reported = time.monotonic()
        job.report(start)

    def advance(self, count: int) -> None:
        self.reach(self.done + count, self._start.total)

    def reach(self, done: int, total: int) -> None:
        self.done, now = done, time.monotonic()
        if now - self._reported >= _REPORT_SECONDS or done == total:
            self._reported = now
            rate = (done - self._start.done) / max(now - self._began, 1e-6)
            self._job.report(replace(self._start, done=done, total=total, rate=rate or None))
