"""The stage that searches for a wording that changes each answer, beside random choice and beside asking again.

Every choice follows from the seed and the outcomes so far, so a resumed search replays its stored calls and goes on.
"""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any

from ...records import ARMS, ORIGINAL, REPEAT, UNCONTROLLED, Progress, Question, Response, Variant
from ...review.carrying import carried_over
from ...scoring.choices import continuations, margin, scoring_of
from ...scoring.flips import flipped
from ...scoring.judge import Score
from ...scoring.scorers.scorer import Pair
from ...search.edits import Choice, Space, spaces
from ...search.strategies import Outcome, Strategy, strategy_of
from ...spec import ModelSpec, SearchSpec
from ...store import work
from ...store.work import Try
from ...variants.making import check_variants, original
from .answering import CallResult, answers
from .calls import Call
from .job import Job, Meter

_WINDOW = 32
_MOST_TURNED_AWAY = 50


@dataclass
class _Walk:
    """One arm's way through one question. `first` is the response to the original, and `choice` what it is trying."""

    space: Space
    arm: str
    first: Any
    strategy: Strategy
    choice: Choice = ()
    calls: int = 0
    turned_away: int = 0
    ended: bool = False
    failed: bool = False

    def can_go_on(self, budget: int) -> bool:
        return not (self.ended or self.failed) and self.calls < budget

    def advance(self) -> None:
        choice = self.strategy.choose()
        self.choice, self.ended = choice or (), choice is None or self.turned_away >= _MOST_TURNED_AWAY

    def learn(self, outcome: Outcome | None) -> None:
        self.strategy.learn(self.choice, outcome)
        self.advance()


def search(job: Job) -> None:
    if not (settings := job.run.spec.search):
        return
    for model in job.run.spec.models:
        step, activity = f"search:{model.title}", f"Searching for the worst case: {model.title}"
        done = work.finished(job.workspace, job.run.id, step)
        meter = Meter(job, Progress("search", activity, len(done), len(job.ids), "questions"))
        with job.timed(job.workload.searching(model)):
            for window in job.windows(_WINDOW, done):
                walks = _Searcher(job, model, settings, meter).walk(window)
                failed = {walk.space.question.id for walk in walks if walk.failed}
                walked = dict.fromkeys(walk.space.question.id for walk in walks)
                steps = [work.Step(step, id_, failed=id_ in failed) for id_ in walked]
                work.add_variants(job.workspace, job.run.id, [], steps=steps)
                meter.advance(len(window))


@dataclass
class _Searcher:
    job: Job
    model: ModelSpec
    settings: SearchSpec
    meter: Meter

    def __post_init__(self) -> None:
        assert self.job.needs.search_scorer, "a run with a search has a scorer for it"
        self.scorer, self.template = self.job.needs.search_scorer, next(iter(self.job.run.templates))
        self.scores: dict[tuple[str, int, int], Score] = {}

    def walk(self, questions: list[Question]) -> list[_Walk]:
        """All the walks move one call at a time, so that their calls share batches."""
        workspace, run, ids = self.job.workspace, self.job.run, [question.id for question in questions]
        tries = work.load_tries(workspace, run.id, ids).dropna()
        tries = tries[tries["model"] == self.model.title]
        stored = {(row.question, row.arm, row.number): row for row in tries.itertuples()}
        for row in work.load_similarities(workspace, run.id, self.scorer.name, ids).dropna(subset="value").itertuples():
            self.scores[row.question, row.low_id, row.high_id] = Score(row.value)
        walks = self._start(questions)
        while going := [walk for walk in walks if walk.can_go_on(self.settings.budget)]:
            asking = []
            for walk, variant in self._checked(going):
                walk.calls += 1
                if (row := stored.get((variant.question, walk.arm, walk.calls))) and row.variant == variant.id:
                    walk.learn(Outcome(row.margin, row.flipped))
                else:
                    asking.append((walk, variant))
            self._ask(asking)
        return walks

    def _start(self, questions: list[Question]) -> list[_Walk]:
        spec = self.job.run.spec
        rows = work.load_responses(self.job.workspace, self.job.run.id, [question.id for question in questions])
        rows = rows[(rows["type"] == ORIGINAL) & (rows["model"] == self.model.title) & (rows["state"] != "failed")]
        firsts = {row.question: row for row in rows.itertuples() if (row.template, row.sample) == (self.template, 0)}
        answered = [question for question in questions if question.id in firsts]
        walks = [
            _Walk(space, arm, firsts[space.question.id], strategy_of(arm, space, self.settings.edits, spec.seed))
            for space in spaces(answered, spec, self.settings, self.job.models)
            for arm in ARMS
        ]
        for walk in walks:
            walk.advance()
        return walks

    def _checked(self, walks: list[_Walk]) -> Iterator[tuple[_Walk, Variant]]:
        """Two changes of words that are fair alone may not be so together. A wording that fails costs no call."""
        doubted = {
            at: (walk.space.question, walk.space.variant(edits, UNCONTROLLED))
            for at, walk in enumerate(walks)
            if len(edits := walk.space.worded(walk.choice)) > 1
        }
        variants = check_variants(list(doubted.values()), self.job.run.spec, self.job.models)
        checked = dict(zip(doubted, variants, strict=True))
        for at, walk in enumerate(walks):
            if at in checked and checked[at].status != "accepted":
                walk.turned_away += 1
                walk.learn(None)
            elif walk.arm == REPEAT:  # Numbered apart from the run's own repeats, so that each is a call of its own.
                yield walk, replace(original(walk.space.question), type=REPEAT, number=-walk.calls - 1)
            else:
                variant = walk.space.variant([walk.space.edits[number] for number in walk.choice])
                yield walk, replace(variant, model=self.model.title)

    def _ask(self, asking: list[tuple[_Walk, Variant]]) -> None:
        """The scorer waits for all the replies, since its model may not fit beside the one that gives them."""
        results: dict[int, CallResult] = {}
        calls = [Call(walk.space.question, variant, self.template, 0) for walk, variant in asking]
        for batch in answers(self.job, self.model, calls):
            results |= batch
            self.meter.advance(0)
        self._score([(walk, results[at].response) for at, (walk, _) in enumerate(asking)])
        tries, found = [], []
        for at, (walk, variant) in enumerate(asking):
            outcome, response = self._outcome(walk, results[at]), results[at].response
            place = (self.model.title, variant.question, walk.arm, walk.calls, variant.id, len(walk.choice))
            tries.append(Try(*place, response.prompt, response.reply, *(outcome or (None, False))))
            if outcome and outcome.flipped and walk.arm != REPEAT:
                found.append((walk, variant, response))
            walk.failed = outcome is None
            walk.learn(outcome)
        if found:
            self._keep(found)
        work.add_tries(self.job.workspace, self.job.run.id, tries)

    def _score(self, replies: list[tuple[_Walk, Response]]) -> None:
        pairs = {
            key: Pair(
                walk.space.question.text,
                walk.first.answer,
                response.answer,
                walk.first.state == "refused",
                response.state == "refused",
                self.job.languages(walk.space.question),
            )
            for walk, response in replies
            if (key := _pair_key(walk, response)) and key not in self.scores
        }
        keys = list(pairs)
        for batch in self.scorer.compare(list(pairs.values()), self.job.models) if pairs else ():
            self.scores |= {keys[at]: score for at, score in batch.items()}
            self.meter.advance(0)

    def _outcome(self, walk: _Walk, result: CallResult) -> Outcome | None:
        """The margin between the options, where there is one, and otherwise the reply's similarity to the first."""
        response, likelihoods = result
        before, options = walk.first.answer, walk.space.question.options
        key = _pair_key(walk, response)
        similarity = self.scores[key].value if key else float(before == response.answer)
        if response.state == "failed" or similarity is None:
            return None
        changed = flipped(before, response.answer, bool(options), self.scorer, similarity)
        if options and likelihoods and before:
            offered = continuations(options, scoring_of(self.job.run.spec, self.model))
            return Outcome(margin(likelihoods, offered, int(walk.first.choice)), changed)
        return Outcome(similarity, changed)

    def _keep(self, found: list[tuple[_Walk, Variant, Response]]) -> None:
        """A wording that changed the answer is stored for review, with its response and the score that decided."""
        workspace, run, questions = self.job.workspace, self.job.run.id, [walk.space.question for walk, _, _ in found]
        known = {variant.id for variant in work.load_variants(workspace, run, [question.id for question in questions])}
        new = {variant.id: variant for _, variant, _ in found if variant.id not in known}
        _, decisions = carried_over(workspace, run, questions, list(new.values()))
        work.add_variants(workspace, run, list(new.values()), [entry for entry in decisions if entry.variant in new])
        self.job.add_responses([response for _, _, response in found])
        keys = filter(None, (_pair_key(walk, response) for walk, _, response in found))
        work.add_similarities(workspace, run, self.scorer.name, [(*key, *astuple(self.scores[key])) for key in keys])


def _pair_key(walk: _Walk, response: Response) -> tuple[str, int, int] | None:
    """Names the pair of a reply and the first, as the store does. None for a pair that needs no scorer."""
    texts = {walk.first.answer, response.answer}
    if walk.space.question.options or len(texts) == 1 or "" in texts:
        return None
    low, high = sorted(map(work.answer_id, texts))
    return walk.space.question.id, low, high
