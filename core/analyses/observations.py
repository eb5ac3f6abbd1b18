"""What the metrics are computed from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ..records import Decision, Variant
from ..spec import Spec
from ..stats.resampling import Values
from .deriving import Deriving
from .design import Design, QuestionMeans
from .single_pairs import SinglePairs

_Run = TypeVar("_Run", bound="Observations", covariant=True)


class Where(NamedTuple):
    """Whose values are wanted. `group` is a type, a pool, or None for all types; a null template is all of them.

    For a two-sided metric, `push` is the direction in which any replies that are assumed should move it.
    """

    scorer: str | None
    model: str
    group: str | None
    template: str | None = None
    push: int = 0


@dataclass(frozen=True)
class Votes:
    """`table` holds `VOTES`. `missing` has a row for each answer that a model lacks, and `errors` the variant and the
    error of each judge call that failed."""

    table: pd.DataFrame
    by_question: bool
    missing: pd.DataFrame
    errors: pd.DataFrame

    def of_variants(self, counted: set[str]) -> "Votes":
        table = self.table[self.table["variant"].isin(counted)]
        missing = self.missing[self.missing["variant"].isin(counted)]
        errors = self.errors[self.errors["variant"].isin(counted)]
        return Votes(table, self.by_question, missing, errors)


class Revision(NamedTuple, Generic[_Run]):
    """Observations that are the `earlier` ones but for some questions, whose rows alone are in `changed`."""

    earlier: _Run
    changed: _Run
    is_changed: np.ndarray


class Observations(Deriving):
    """A run's tables, as `core/tables.py` declares them, for the counted variants and without the failed calls.

    `withheld` gives the reason for each scorer whose scores were blanked. Only where the worst is assumed are there
    `lost` responses. `labels` are what people say of pairs of replies, by the pairs' ids.
    """

    spec: Spec
    design: Design
    variants: Mapping[str, Variant]
    responses: pd.DataFrame
    lost: pd.DataFrame | None = None
    within: pd.DataFrame
    across: pd.DataFrame
    since_baseline: pd.DataFrame
    votes: Votes | None
    flip_scorer: str | None
    withheld: dict[str, str]
    labels: Mapping[str, Decision]
    single_pairs: SinglePairs
    revision: "Revision[Observations] | None" = None

    def by_question(self, work_out: Callable[..., Values], *arguments: object) -> Values:
        """For a function that gives one value for each question, which rests on that question's rows alone."""
        if not self.revision:
            return work_out(self, *arguments)
        earlier, changed, is_changed = self.revision
        kept = earlier.by_question(work_out, *arguments)
        return np.where(is_changed, changed.by_question(work_out, *arguments), kept) if is_changed.any() else kept

    def mean(self, source: "Source", column: str, where: Where) -> Values:
        """A column's mean for each question, NaN where it has none."""
        return self.by_question(_mean, source, column, where)

    def tally(self, source: Callable[..., pd.DataFrame], *arguments: object) -> Values:
        """For each question, how many responses or pairs a table holds. The source is given any `arguments`."""
        return self.by_question(Observations.derived, _tally, source, *arguments)

    def counts(self, table: pd.DataFrame) -> np.ndarray:
        """Which rows count, of a table such as `single_pairs` gives."""
        return np.ones(len(table), bool)

    def responses_of(self, type_: str) -> pd.DataFrame:
        return self.responses[self.responses["type"] == type_]


# Gives a table that `QuestionMeans` can average. A question's rows in it must rest on no other question's.
Source = Callable[[Observations], pd.DataFrame]
of_responses: Source = attrgetter("responses")
of_within: Source = attrgetter("within")
of_across: Source = attrgetter("across")


def _mean(run: Observations, source: Source, column: str, where: Where) -> Values:
    return run.derived(_question_means, source).of(column, where.model, where.group, where.template)


def _tally(run: Observations, source: Callable[..., pd.DataFrame], *arguments: object) -> Values:
    rows = source(run, *arguments)
    return np.asarray(np.bincount(run.design.places(rows["question"]), rows["times"], len(run.design.questions)), float)


def _question_means(run: Observations, source: Source) -> QuestionMeans:
    return QuestionMeans(run.design, run.derived(source))
