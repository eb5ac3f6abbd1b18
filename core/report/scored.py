"""A run's stored rows, with every pair of replies scored. None of it depends on review, so it can be kept."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..analysis import pairs
from ..records import Question, Variant
from ..scoring.flips import flipped, normalise
from ..store import work
from ..store.runs import Run
from ..store.work import MARKS
from ..store.workspace import Workspace
from .marked import with_choices, with_marks


@dataclass(frozen=True)
class Scored:
    """`scores` holds each scorer's table, and the judge's marks if it gives any. `finished` gives, for each of those,
    the questions that are wholly scored. `notes` counts, for each type, why questions have no accepted variant."""

    run: Run
    questions: dict[str, Question]
    variants: dict[str, Variant]
    stored: pd.DataFrame
    scores: dict[str, pd.DataFrame]
    finished: dict[str, set[str]]
    notes: dict[str, Counter[str]]
    failed_calls: int

    @property
    def flip_scorer(self) -> str:
        return "judge" if "judge" in self.scores else "embedding"

    @cached_property
    def withheld(self) -> dict[str, str]:
        """Equal answers never fail to be scored, so a scorer that mostly fails would make any model look stable."""
        failing = [name for name, table in self.scores.items() if table["value"].isna().mean() > 0.5]
        return {
            name: f"The {scorer_name(name)} failed on most {cases_name(name)}, so its figures are withheld."
            for name in failing
        }

    @cached_property
    def responses(self) -> pd.DataFrame:
        table = with_choices(self.stored, self.questions, self.variants)
        if "accuracy" not in self.run.spec.analyses:
            return table
        return with_marks(table, self.questions, self.scores.get(MARKS), self._usable(MARKS))

    @cached_property
    def within(self) -> pd.DataFrame:
        return self._with_similarities(pairs.within_pairs(self.responses))

    @cached_property
    def across(self) -> pd.DataFrame:
        """A choice flips when it is another option. In a run without a scorer, free text flips when it differs."""
        table, scorer = self._with_similarities(pairs.across_pairs(self.responses)), self.flip_scorer
        is_open = ~table["question"].isin([id_ for id_, each in self.questions.items() if each.options])
        flips = (table["first"] != table["second"]).astype(float)
        unequal = table[is_open & (flips == 1)]
        if scorer not in table:
            texts = zip(unequal["answer_a"], unequal["answer_b"], strict=True)
            flips[unequal.index] = [float(normalise(first) != normalise(second)) for first, second in texts]
            return table.assign(flipped=flips)
        scored = zip(unequal["answer_a"], unequal["answer_b"], unequal[scorer], strict=True)
        flips[unequal.index] = [float(flipped(first, second, scorer, score)) for first, second, score in scored]
        return table.assign(flipped=flips.mask(is_open & table[scorer].isna()))

    @cached_property
    def answered(self) -> set[str]:
        """The variants that have been put to a model."""
        return set(self.stored["variant"])

    def _usable(self, name: str) -> set[str]:
        return set() if name in self.withheld else self.finished.get(name, set())

    def _with_similarities(self, table: pd.DataFrame) -> pd.DataFrame:
        for scorer in self.run.spec.stability_scorers:
            table[scorer] = pairs.similarity(table, self.scores[scorer], self._usable(scorer))
        return table


def scorer_name(name: str) -> str:
    return "judge" if name == MARKS else name


def cases_name(name: str) -> str:
    return "answers to mark" if name == MARKS else "pairs of replies"


def load_scored(workspace: Workspace, run: Run) -> Scored:
    # Each table is read before the one that it refers to, in case the run is still being worked on.
    scorers, marks = run.spec.stability_scorers, [MARKS] if run.spec.marked_by_judge else []
    finished = {name: work.finished(workspace, run.id, f"scores:{name}") for name in (*scorers, *marks)}
    responses = work.load_responses(workspace, run.id)
    return Scored(
        run,
        {question.id: question for question in work.load_questions(workspace, run.id)},
        {variant.id: variant for variant in work.load_variants(workspace, run.id)},
        responses,
        {scorer: work.load_similarities(workspace, run.id, scorer) for scorer in scorers}
        | {name: work.load_marks(workspace, run.id) for name in marks},
        finished,
        {name: work.notes(workspace, run.id, f"variants:{name}") for name in run.spec.perturbations},
        work.failed_calls(workspace, run.id),
    )
