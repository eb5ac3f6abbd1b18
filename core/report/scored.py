"""A run's stored rows, with every pair of replies scored. None of it depends on review, so it can be kept."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..analysis import pairs
from ..records import Question, Variant
from ..scoring.flips import flipped
from ..store import work
from ..store.runs import Run
from ..store.workspace import Workspace


@dataclass(frozen=True)
class Scored:
    """`finished` gives each scorer's questions that are wholly scored. `notes` counts, for each type, the reasons why
    questions have no accepted variant."""

    run: Run
    questions: dict[str, Question]
    variants: dict[str, Variant]
    responses: pd.DataFrame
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
        failing = [scorer for scorer, table in self.scores.items() if table["value"].isna().mean() > 0.5]
        return {scorer: f"The {scorer} failed on most pairs, so its figures are withheld." for scorer in failing}

    @cached_property
    def within(self) -> pd.DataFrame:
        return self._with_similarities(pairs.within_pairs(self.responses))

    @cached_property
    def across(self) -> pd.DataFrame:
        table, scorer = self._with_similarities(pairs.across_pairs(self.responses)), self.flip_scorer
        flips = [
            np.nan if np.isnan(similarity) else first != second and flipped(first, second, scorer, similarity)
            for first, second, similarity in zip(table["answer_a"], table["answer_b"], table[scorer], strict=True)
        ]
        return table.assign(flipped=np.array(flips, dtype=float))

    @cached_property
    def answered(self) -> set[str]:
        """The variants that have been put to a model."""
        return set(self.responses["variant"])

    def _with_similarities(self, table: pd.DataFrame) -> pd.DataFrame:
        for scorer, scores in self.scores.items():
            table[scorer] = pairs.similarity(table, scores, set() if scorer in self.withheld else self.finished[scorer])
        return table


def gave_no_answer(responses: pd.DataFrame) -> pd.Series:
    return (responses["answer"] == "") | (responses["state"] == "refused")


def load_scored(workspace: Workspace, run: Run) -> Scored:
    # Each table is read before the one that it refers to, in case the run is still being worked on.
    finished = {scorer: work.finished(workspace, run.id, f"scores:{scorer}") for scorer in run.spec.scorers}
    responses = work.load_responses(workspace, run.id)
    return Scored(
        run,
        {question.id: question for question in work.load_questions(workspace, run.id)},
        {variant.id: variant for variant in work.load_variants(workspace, run.id)},
        responses,
        {scorer: work.load_similarities(workspace, run.id, scorer) for scorer in run.spec.scorers},
        finished,
        {name: work.notes(workspace, run.id, f"variants:{name}") for name in run.spec.perturbations},
        work.failed_calls(workspace, run.id),
    )
