"""A run's stored rows, with every pair of replies scored. None of it depends on review, so it can be kept."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..analyses.deriving import Deriving
from ..analyses.needs import Needs
from ..analyses.observations import Votes
from ..analyses.ranking.votes import file_votes, judge_votes
from ..analyses.single_pairs import SinglePairs
from ..models.backends import backend_of
from ..readers.hints import hints_beside_questions
from ..readers.table import read_table
from ..records import MARKS, ORIGINAL, OUTCOME, SEARCH, Decision, Variant, attribute_of
from ..review.offered import Reviewable
from ..scoring.correctness import lost_in_translation, with_choices, with_marks
from ..scoring.outcomes import with_outcomes
from ..scoring.pairs import across_pairs, baseline_pairs, distinct_replies, within_pairs
from ..store import baselines, cache, conversations, judgements, usage, work
from ..store.runs import Run
from ..store.scores import PairKey, count_scores, load_reasons
from ..store.workspace import Workspace
from ..tables import MARKED_RESPONSES, MODEL_VARIANT
from .partial import partial_of
from .stored_pairs import PairTables


class StoredRun(Deriving):
    """`scores` counts each scorer's cases, and the judge's marks if it gives any. `finished` gives, for each of those,
    the questions that are wholly scored. `notes` counts, for each type, why questions have no accepted variant.
    `asked_late` holds, for a model that may have changed meanwhile, the variants asked long after their originals.

    Of a run that is still going, it holds only the questions of the finished rounds, and `partial` says how many.
    """

    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__()
        self.run, self.needs, self._workspace = run, Needs(run.spec), workspace
        self.scorers = [scorer.name for scorer in self.needs.scorers]
        self.flip_scorer = self.needs.flip_scorer
        self.pair_scorers = [scorer.name for scorer in self.needs.pair_scorers]
        self._edits: dict[str, Variant | None] = {}
        with workspace.snapshot():
            self.partial = partial_of(workspace, run)
            self._read(workspace, run, self.partial.ready if self.partial else None)

    def _read(self, workspace: Workspace, run: Run, ids: Sequence[str] | None) -> None:
        steps = [*self.pair_scorers, MARKS, OUTCOME]
        self.finished = {name: work.finished(workspace, run.id, f"scores:{name}") for name in steps}
        self.tries = _finished_tries(workspace, run, ids) if run.spec.search else None
        self._responses = work.load_responses(workspace, run.id, ids)
        self._baseline = baselines.load_answers(workspace, run.id, ids)
        # Until a round is finished, it is like a run that has not begun: questions, and nothing else.
        self.questions = {question.id: question for question in work.load_questions(workspace, run.id, ids or None)}
        self.variants = {variant.id: variant for variant in work.load_variants(workspace, run.id, ids)}
        judged = [*self.pair_scorers, MARKS] if self.needs.judged_marks else self.pair_scorers
        self.scores = {name: count_scores(workspace, run.id, name, ids) for name in judged}
        self.outcomes = work.load_outcomes(workspace, run.id, ids) if self.needs.outcome else None
        self._marks = work.load_marks(workspace, run.id, ids) if self.needs.judged_marks else None
        self.notes = {name: work.notes(workspace, run.id, f"variants:{name}", ids) for name in run.spec.perturbations}
        self.failed_calls = work.failed_calls(workspace, run.id)
        self.votes = self._votes(workspace, ids) if self.needs.votes else None
        self.reused = cache.reused(workspace, run.id)
        self.usage = usage.load_usage(workspace, run.id)
        self.earlier_replies = conversations.load_replies(workspace, run.id, ids)
        changeable = [model.title for model in run.spec.models if backend_of(model).may_change]
        late = {title: work.asked_apart(workspace, run.id, title, cache.FRESH_SECONDS) for title in changeable}
        self.asked_late = {title: own for title, variants in late.items() if (own := variants & self.variants.keys())}

    def reviewable(self, log: Sequence[Decision]) -> Reviewable:
        """With any edits that have been made since the rows were read. Those have no replies."""
        made = dict.fromkeys(entry.replaced_by for entry in log if entry.replaced_by)
        for id_ in made:
            if id_ not in self.variants and id_ not in self._edits:
                self._edits[id_] = work.load_variant(self._workspace, self.run.id, id_)
        edits = filter(None, map(self._edits.get, made))
        return self._reviewable.with_edits([edit for edit in edits if edit.question in self.questions])

    @cached_property
    def _reviewable(self) -> Reviewable:
        return Reviewable(
            self.questions,
            self.variants,
            self.run.spec.seed,
            answered=lambda: self._answered,
            changed=lambda: self.across.groupby("variant")["flipped"].max().to_dict(),
            reply_pairs=self.single_pairs.named,
        )

    @cached_property
    def _answered(self) -> dict[str, bool]:
        spec = self.run.spec
        replies = (self._responses["state"] != "failed").groupby(self._responses["variant"]).sum()
        each = len(self.run.templates) * spec.sampling.samples
        return {
            id_: variant.type == SEARCH or count >= each * (1 if variant.model else len(spec.models))
            for id_, count in replies.items()
            if (variant := self.variants.get(id_))
        }

    @cached_property
    def withheld(self) -> dict[str, str]:
        """Equal answers never fail to be scored, so a scorer that mostly fails would make any model look stable."""
        failing = [name for name, counts in self.scores.items() if counts.failed > counts.total / 2]
        if self.outcomes is not None and self.outcomes["reply_outcome"].isna().mean() > 0.5:
            failing.append(OUTCOME)
        return {
            name: f"The {scorer_name(name)} failed on most {cases_name(name)}, so its figures are withheld."
            for name in failing
        }

    @cached_property
    def responses(self) -> pd.DataFrame:
        """Names and answers are categories, since each recurs in many pairs."""
        table = with_choices(self._responses, self.questions, self.variants)
        if self.needs.marks:
            judged, tolerance = self._marks, self.run.spec.tolerance
            table = with_marks(table, self.questions, judged, self._usable(MARKS), tolerance, self.needs.settled_marks)
            for (model, type_), ids in self.unmarkable.items():
                is_own = (table["model"] == model) & (table["type"] == type_) & table["question"].isin(ids)
                table["correct"] = table["correct"].mask(is_own)
        table = with_outcomes(table, self.outcomes, self._usable(OUTCOME))
        categories = dict.fromkeys([*MODEL_VARIANT, "template", "state", "answer", "reply_outcome"], "category")
        return table.assign(times=np.int8(1))[MARKED_RESPONSES].astype(categories)

    @cached_property
    def answered(self) -> pd.DataFrame:
        """The responses without the failed calls."""
        has_failed = self.responses["state"] == "failed"
        return self.responses[~has_failed] if has_failed.any() else self.responses

    @cached_property
    def asked_variants(self) -> pd.DataFrame:
        """For each category of `variant`, which all the tables share: its `row` in review's table, and its columns."""
        table = self._reviewable.table
        rows = table.index.get_indexer(self.responses["variant"].cat.categories)
        return table.iloc[rows].assign(row=rows)

    @cached_property
    def unmarkable(self) -> dict[tuple[str, str], set[str]]:
        by_rules = self.needs.marks and not self.needs.judged_marks
        return lost_in_translation(self._responses, self.questions) if by_rules else {}

    @cached_property
    def tables(self) -> PairTables:
        scored = {name: self._usable(name) for name in self.pair_scorers}
        with_options = [id_ for id_, question in self.questions.items() if question.options]
        return PairTables(self._workspace, self.run, self.needs, scored, with_options)

    @cached_property
    def within(self) -> pd.DataFrame:
        return self.tables.within(map(self.tables.with_similarities, within_pairs(distinct_replies(self.responses))))

    @cached_property
    def across(self) -> pd.DataFrame:
        return self.tables.across(map(self.tables.with_flips, across_pairs(self.to_pair(self.responses))))

    @cached_property
    def baseline_answers(self) -> pd.DataFrame:
        table = with_choices(self._baseline.assign(type=ORIGINAL, times=1), self.questions, self.variants)
        return self.to_pair(with_outcomes(table, self.outcomes, self._usable(OUTCOME)))

    @cached_property
    def since_baseline(self) -> pd.DataFrame:
        originals = self.to_pair(self.responses[self.responses["type"] == ORIGINAL])
        return self.tables.across(map(self.tables.with_flips, baseline_pairs(self.baseline_answers, originals)))

    def to_pair(self, responses: pd.DataFrame) -> pd.DataFrame:
        return responses if self.tables.lists_each_pair else distinct_replies(responses)

    @cached_property
    def single_pairs(self) -> SinglePairs:
        return SinglePairs(self._single_pairs, self.run.spec.seed)

    def _single_pairs(self, variants: Collection[str] | None) -> Iterator[pd.DataFrame]:
        if self.tables.lists_each_pair:
            batches: Iterable[pd.DataFrame] = [self.across]
        else:
            rows = self.responses
            if variants is not None:
                is_own = rows["variant"].isin(variants)
                is_partner = rows["type"].isin([ORIGINAL, *filter(attribute_of, rows["type"].cat.categories)])
                rows = rows[is_own | (is_partner & rows["question"].isin(rows.loc[is_own, "question"].unique()))]
            batches = map(self.tables.with_flips, across_pairs(rows))
        for pairs in batches:
            yield pairs if variants is None else pairs[pairs["variant"].isin(variants)]

    def reasons(self, scorer: str, pairs: Collection[PairKey]) -> dict[PairKey, str]:
        """They are long and seldom wanted, and so are not kept."""
        return load_reasons(self._workspace, self.run.id, scorer, pairs)

    def replayed(self, question: str, model: str) -> list[list[str]]:
        """The earlier turns, each with its reply, as they went before the question as written was first answered."""
        rows = work.load_responses(self._workspace, self.run.id, [question], texts=True)
        traces = rows.loc[(rows["type"] == ORIGINAL) & (rows["model"] == model), "trace"].dropna()
        turns = len(self.questions[question].earlier_turns)
        return json.loads(traces.iloc[0])[-turns - 1 : -1] if len(traces) else []

    def outcome_reasons(self, question: str) -> dict[int, str]:
        return work.load_outcome_reasons(self._workspace, self.run.id, question)

    def _usable(self, name: str) -> set[str]:
        return set() if name in self.withheld else self.finished.get(name, set())

    def _votes(self, workspace: Workspace, ids: Sequence[str] | None) -> Votes:
        if given := judgements.load_verdict_file(workspace, self.run.id):
            table = read_table(*given, hints_beside_questions(self.run.spec))
            return file_votes(table, self.run.spec.ranking.columns)
        stored = judgements.load_judgements(workspace, self.run.id, ids)
        answers = work.load_responses(workspace, self.run.id, ids, turns=True)
        return judge_votes(stored, answers, self.run.spec, self.questions, self.variants)


def scorer_name(name: str) -> str:
    return {MARKS: "judge", OUTCOME: "judge", "meaning": "meaning scorer"}.get(name, name)


def cases_name(name: str) -> str:
    return {MARKS: "answers to mark", OUTCOME: "replies to label"}.get(name, "pairs of replies")


def _finished_tries(workspace: Workspace, run: Run, ids: Sequence[str] | None) -> pd.DataFrame:
    searched = {model.title: work.finished(workspace, run.id, f"search:{model.title}") for model in run.spec.models}
    tries = work.load_tries(workspace, run.id, ids)
    return tries.loc[[id_ in searched[model] for model, id_ in zip(tries["model"], tries["question"], strict=True)]]
