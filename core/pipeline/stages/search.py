"""The stage that searches for a wording that changes each answer, beside random choice and beside asking again.

Every choice follows from the seed and the outcomes so far, so a resumed search replays its stored calls and goes on.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...models.hardware import HELPERS
from ...records import ARMS, ORIGINAL, REPEAT, SEARCH, UNCONTROLLED, Progress, Question, Variant
from ...review.actions import carried_over
from ...scoring.choices import continuations, margin
from ...scoring.flips import flipped
from ...search.edits import Choice, Outcome, Space, Strategy, spaces, strategy
from ...spec import ModelSpec, SearchSpec
from ...store import work
from ...store.work import MARKS, Try
from ...variants.making import check_variants, original
from .answering import CallResult, answers
from .calls import Call
from .job import Job, Meter
from .perturb import VariantModels

_WINDOW = 32
_MOST_TURNED_AWAY = 50


@dataclass
class _Walk:
    """One arm's way through one question. `choice` is what it will try next, and None once it has ended."""

    space: Space
    arm: str
    first: Any
    strategy: Strategy
    choice: Choice | None = None
    calls: int = 0
    turned_away: int = 0
    failed: bool = False

    def advance(self, outcome: Outcome | None) -> None:
        try:
            self.choice = self.strategy.send(outcome)
        except StopIteration:
            self.choice = None


def search(job: Job) -> None:
    settings = job.run.spec.search
    for model in job.run.spec.models if settings else ():
        assert settings
        step = f"search:{model.title}"
        done = work.finished(job.workspace, job.run.id, step)
        meter = Meter(
            job,
            Progress("search", f"Searching for the worst case: {model.title}", len(done), len(job.ids), "questions"),
        )
        with job.timed(job.workload.searching(model)):
            for window in job.windows(_WINDOW, done):
                walks = _Search(job, model, settings, meter).walk(window)
                failed = {each.space.question.id for each in walks if each.failed}
                steps = [
                    work.Step(step, id_, failed=id_ in failed)
                    for id_ in dict.fromkeys(each.space.question.id for each in walks)
                ]
                work.add_variants(job.workspace, job.run.id, [], steps=steps)
                meter.advance(len(window))


@dataclass
class _Search:
    job: Job
    model: ModelSpec
    settings: SearchSpec
    meter: Meter

    def walk(self, questions: list[Question]) -> list[_Walk]:
        """All the walks move one call at a time, so that their calls share batches."""
        workspace, run = self.job.workspace, self.job.run
        ids, template = [each.id for each in questions], next(iter(run.templates))
        rows = work.load_responses(workspace, run.id, ids)
        rows = rows[
            (rows["type"] == ORIGINAL)
            & (rows["model"] == self.model.title)
            & (rows["template"] == template)
            & (rows["sample"] == 0)
            & (rows["state"] != "failed")
        ]
        firsts = {row.question: row for row in rows.itertuples()}
        stored = {
            (row.question, row.arm, row.number): row
            for row in work.load_tries(workspace, run.id, ids).dropna().itertuples()
            if row.model == self.model.title
        }
        walks = [
            _Walk(
                space,
                arm,
                firsts[space.question.id],
                _again() if arm == REPEAT else strategy(space, self.settings.edits, arm == SEARCH, run.spec.seed),
            )
            for space in spaces(
                [each for each in questions if each.id in firsts], run.spec, self.settings, self._models
            )
            for arm in ARMS
        ]
        for each in walks:
            each.advance(None)
        while going := [
            each for each in walks if each.choice is not None and each.calls < self.settings.budget and not each.failed
        ]:
            asking = []
            for each, variant in self._checked(going):
                each.calls += 1
                if (row := stored.get((variant.question, each.arm, each.calls))) and row.variant == variant.id:
                    each.advance(Outcome(row.margin, row.flipped))
                else:
                    asking.append((each, variant))
            for batch in answers(
                self.job, self.model, [Call(each.space.question, variant, template, 0) for each, variant in asking]
            ):
                if batch:
                    self._record([(*asking[at], answered) for at, answered in batch.items()])
                self.meter.advance(0)
        return walks

    @property
    def _models(self) -> VariantModels:
        return VariantModels(self.job.loader, self.job.run.spec)

    def _checked(self, walks: list[_Walk]) -> Iterator[tuple[_Walk, Variant]]:
        """Two changes of words that are fair alone may not be so together. A wording that fails costs no call."""
        doubted = [each for each in walks if len(each.space.worded(each.choice or ())) > 1]
        pairs = [
            (each.space.question, each.space.variant(each.space.worded(each.choice or ()), UNCONTROLLED))
            for each in doubted
        ]
        unfair = {
            id(each)
            for each, variant in zip(doubted, check_variants(pairs, self.job.run.spec, self._models), strict=True)
            if variant.status != "accepted"
        }
        for each in walks:
            if id(each) in unfair:
                each.turned_away += 1
                each.advance(None)
                each.choice = each.choice if each.turned_away < _MOST_TURNED_AWAY else None
            elif each.arm == REPEAT:  # Numbered apart from the run's own repeats, so that each is a call of its own.
                yield each, replace(original(each.space.question), type=REPEAT, number=-each.calls - 1)
            else:
                yield (
                    each,
                    replace(
                        each.space.variant([each.space.edits[at] for at in each.choice or ()]), model=self.model.title
                    ),
                )

    def _record(self, results: list[tuple[_Walk, Variant, CallResult]]) -> None:
        workspace, run, tries, found = self.job.workspace, self.job.run, [], []
        for each, variant, answered in results:
            outcome, response = self._outcome(each, answered), answered.response
            margin_, flip = outcome or (None, False)
            tries.append(
                Try(
                    self.model.title,
                    variant.question,
                    each.arm,
                    each.calls,
                    variant.id,
                    len(each.choice or ()),
                    response.prompt,
                    response.reply,
                    margin_,
                    flip,
                )
            )
            if flip and each.arm != REPEAT:
                found.append((each.space.question, variant, response))
            each.failed = outcome is None
            each.advance(outcome)
        if found:
            questions, variants, responses = map(list, zip(*found, strict=True))
            known = {each.id for each in work.load_variants(workspace, run.id, [each.id for each in questions])}
            new = list({each.id: each for each in variants if each.id not in known}.values())
            work.add_variants(
                workspace,
                run.id,
                new,
                [
                    each
                    for each in carried_over(workspace, run.id, questions, new)[1]
                    if each.variant in {own.id for own in new}
                ],
            )
            work.add_responses(workspace, run.id, responses, [*run.spec.scorers, MARKS])
        work.add_tries(workspace, run.id, tries)

    def _outcome(self, walk: _Walk, answered: CallResult) -> Outcome | None:
        """The margin between the options, where there is one, and otherwise the reply's similarity to the first."""
        (response, likelihoods), before, options = answered, walk.first.answer, walk.space.question.options
        if response.state == "failed":
            return None
        if options and likelihoods and before:
            offered = continuations(options, self.job.run.spec.scoring_of(self.model))
            return Outcome(margin(likelihoods, offered, int(walk.first.choice)), response.answer != before)
        if options or before == response.answer or not before or not response.answer:
            return Outcome(float(before == response.answer), before != response.answer)
        first, second = self.job.loader.embedder(self.job.run.spec.embedder or HELPERS["embedder"]).embed(
            [before, response.answer]
        )
        return Outcome(float(first @ second), flipped(before, response.answer, "embedding", float(first @ second)))


def _again() -> Strategy:
    while not ((outcome := (yield ())) and outcome.flipped):
        pass
