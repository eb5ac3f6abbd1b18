"""A run's stored rows, with every pair of replies scored. None of it depends on review, so it can be kept."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, partial

import pandas as pd

from ..analyses.needs import Needs
from ..analyses.observations import Votes
from ..analyses.pair_sample import ReplyPair, reply_pairs
from ..analyses.ranking.votes import file_votes, judge_votes
from ..models.backends import backend_of
from ..readers.grid import hints_beside_questions
from ..readers.table import read_table
from ..records import MARKS, ORIGINAL, OUTCOME, SEARCH
from ..review.state import Reviewable
from ..scoring.correctness import lost_in_translation, with_choices, with_marks
from ..scoring.flips import pair_flips
from ..scoring.outcomes import with_outcomes
from ..scoring.pairs import across_pairs, baseline_pairs, pair_similarities, within_pairs
from ..store import baselines, cache, conversations, judgements, usage, work
from ..store.runs import Run
from ..store.workspace import Workspace
from ..tables import ACROSS_PAIRS, MARKED_RESPONSES, MODEL_VARIANT, WITHIN_PAIRS, similarity_column

_RESPONSES_AT_ONCE = 100_000


class StoredRun:
    """`scores` holds each scorer's table, and the judge's marks if it gives any. `finished` gives, for each of those,
    the questions that are wholly scored. `notes` counts, for each type, why questions have no accepted variant.
    `asked_late` holds, for a model that may have changed meanwhile, the variants asked long after their originals."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.run, self.needs, self._workspace = run, Needs(run.spec), workspace
        self.scorers = [scorer.name for scorer in self.needs.scorers]
        self.flip_scorer = self.needs.flip_scorer
        self._pair_scorers = [scorer.name for scorer in self.needs.pair_scorers]
        # Each table is read before the one that it refers to, in case the run is still being worked on.
        steps = [*self._pair_scorers, MARKS, OUTCOME]
        self.finished = {name: work.finished(workspace, run.id, f"scores:{name}") for name in steps}
        self.tries = _finished_tries(workspace, run) if run.spec.search else None
        self._responses = work.load_responses(workspace, run.id)
        self._baseline = baselines.load_answers(workspace, run.id)
        self.questions = {question.id: question for question in work.load_questions(workspace, run.id)}
        self.variants = {variant.id: variant for variant in work.load_variants(workspace, run.id)}
        self.scores = {name: work.load_similarities(workspace, run.id, name) for name in self._pair_scorers}
        self.outcomes = work.load_outcomes(workspace, run.id) if self.needs.outcome else None
        if self.needs.judged_marks:
            self.scores[MARKS] = work.load_marks(workspace, run.id)
        self.notes = {name: work.notes(workspace, run.id, f"variants:{name}") for name in run.spec.perturbations}
        self.failed_calls = work.failed_calls(workspace, run.id)
        self.votes = self._votes(workspace) if self.needs.votes else None
        self.reused = cache.reused(workspace, run.id)
        self.usage = usage.load_usage(workspace, run.id)
        self.earlier_replies = conversations.load_replies(workspace, run.id)
        changeable = [model.title for model in run.spec.models if backend_of(model).may_change]
        late = {title: work.asked_apart(workspace, run.id, title, cache.FRESH_SECONDS) for title in changeable}
        self.asked_late = {title: variants for title, variants in late.items() if variants}

    @cached_property
    def reviewable(self) -> Reviewable:
        return Reviewable(
            self.questions,
            self.variants,
            self.run.spec.seed,
            answered=self._answered,
            changed=lambda: self.across.groupby("variant")["flipped"].max().to_dict(),
            reply_pairs=self._reply_pairs,
        )

    def _answered(self) -> dict[str, bool]:
        spec = self.run.spec
        replies = (self._responses["state"] != "failed").groupby(self._responses["variant"]).sum()
        each = len(self.run.templates) * spec.sampling.samples
        return {
            id_: variant.type == SEARCH or count >= each * (1 if variant.model else len(spec.models))
            for id_, count in replies.items()
            if (variant := self.variants.get(id_))
        }

    def _reply_pairs(self, variants: Collection[str]) -> dict[str, ReplyPair]:
        return {pair.id: pair for pair in reply_pairs(self.across[self.across["variant"].isin(variants)])}

    @cached_property
    def withheld(self) -> dict[str, str]:
        """Equal answers never fail to be scored, so a scorer that mostly fails would make any model look stable."""
        failing = [name for name, table in self.scores.items() if table["value"].isna().mean() > 0.5]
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
            judged, tolerance = self.scores.get(MARKS), self.run.spec.tolerance
            table = with_marks(table, self.questions, judged, self._usable(MARKS), tolerance, self.needs.settled_marks)
            for (model, type_), ids in self.unmarkable.items():
                is_own = (table["model"] == model) & (table["type"] == type_) & table["question"].isin(ids)
                table["correct"] = table["correct"].mask(is_own)
        table = with_outcomes(table, self.outcomes, self._usable(OUTCOME))
        categories = dict.fromkeys([*MODEL_VARIANT, "template", "state", "answer", "reply_outcome"], "category")
        return table[MARKED_RESPONSES].astype(categories)

    @cached_property
    def unmarkable(self) -> dict[tuple[str, str], set[str]]:
        by_rules = self.needs.marks and not self.needs.judged_marks
        return lost_in_translation(self._responses, self.questions) if by_rules else {}

    @cached_property
    def within(self) -> pd.DataFrame:
        return self._joined(self._pairs(within_pairs, self.scorers), WITHIN_PAIRS)

    @cached_property
    def across(self) -> pd.DataFrame:
        return self._with_flips(across_pairs)

    @cached_property
    def baseline_answers(self) -> pd.DataFrame:
        table = with_choices(self._baseline.assign(type=ORIGINAL), self.questions, self.variants)
        return with_outcomes(table, self.outcomes, self._usable(OUTCOME))

    @cached_property
    def since_baseline(self) -> pd.DataFrame:
        return self._with_flips(partial(baseline_pairs, self.baseline_answers))

    def reasons(self, questions: list[str]) -> dict[str, dict[tuple[str, int, int], str]]:
        """By scorer and pair of answers. They are long and seldom wanted, and so are not kept."""
        return {name: work.load_reasons(self._workspace, self.run.id, name, questions) for name in self._pair_scorers}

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

    def _with_flips(self, pair_up: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        with_options = [id_ for id_, question in self.questions.items() if question.options]
        scored = self._pairs(pair_up, self._pair_scorers)
        pieces = (pairs.assign(flipped=pair_flips(pairs, with_options, self.flip_scorer)) for pairs in scored)
        return self._joined(pieces, ACROSS_PAIRS)

    def _pairs(self, pair_up: Callable[[pd.DataFrame], pd.DataFrame], scorers: list[str]) -> Iterator[pd.DataFrame]:
        """With their similarities, for some questions at a time, since there are several for each response."""
        ids = list(self.questions)
        step = max(_RESPONSES_AT_ONCE * len(ids) // max(len(self._responses), 1), 1)
        for start in range(0, max(len(ids), 1), step):
            own = ids[start : start + step]
            table = pair_up(self.responses[self.responses["question"].isin(own)])
            for scorer in scorers:
                scores = self.scores[scorer][self.scores[scorer]["question"].isin(own)]
                table[similarity_column(scorer)] = pair_similarities(table, scores, self._usable(scorer))
            yield table

    def _joined(self, pieces: Iterable[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
        kept = [*columns, *map(similarity_column, self.scorers)]
        return pd.concat([pairs[kept] for pairs in pieces], ignore_index=True)

    def _votes(self, workspace: Workspace) -> Votes:
        if given := judgements.load_verdict_file(workspace, self.run.id):
            table = read_table(*given, hints_beside_questions(self.run.spec))
            return file_votes(table, self.run.spec.ranking.columns)
        stored = judgements.load_judgements(workspace, self.run.id)
        answers = work.load_responses(workspace, self.run.id, turns=True)
        return judge_votes(stored, answers, self.run.spec, self.questions, self.variants)


def scorer_name(name: str) -> str:
    return {MARKS: "judge", OUTCOME: "judge", "meaning": "meaning scorer"}.get(name, name)


def cases_name(name: str) -> str:
    return {MARKS: "answers to mark", OUTCOME: "replies to label"}.get(name, "pairs of replies")


def _finished_tries(workspace: Workspace, run: Run) -> pd.DataFrame:
    searched = {model.title: work.finished(workspace, run.id, f"search:{model.title}") for model in run.spec.models}
    tries = work.load_tries(workspace, run.id)
    return tries.loc[[id_ in searched[model] for model, id_ in zip(tries["model"], tries["question"], strict=True)]]
