"""What the metrics are computed from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar, cast

import pandas as pd

from ..records import Decision, Variant
from ..spec import Spec
from ..stats.resampling import Values
from .design import Design, QuestionMeans

_Derived = TypeVar("_Derived")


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


class Observations:
    """A run's tables, as `core/tables.py` declares them, for the counted variants and without the failed calls.

    `withheld` gives the reason for each scorer whose scores were blanked. Only where the worst is assumed are there
    `lost` responses. `labels` are what people say of pairs of replies, by the pairs' ids.
    """

    spec: Spec
    design: Design
    variants: dict[str, Variant]
    responses: pd.DataFrame
    lost: pd.DataFrame | None = None
    within: pd.DataFrame
    across: pd.DataFrame
    since_baseline: pd.DataFrame
    votes: Votes | None
    flip_scorer: str | None
    withheld: dict[str, str]
    labels: Mapping[str, Decision]

    def __init__(self) -> None:
        self._derived: dict[tuple[object, ...], Any] = {}

    def derived(self, work_out: Callable[..., _Derived], *arguments: object) -> _Derived:
        """What a function makes of these observations, worked out only once."""
        if (key := (work_out, *arguments)) not in self._derived:
            self._derived[key] = work_out(self, *arguments)
        return cast(_Derived, self._derived[key])

    def mean(self, source: "Source", column: str, where: Where) -> Values:
        """A column's mean for each question, NaN where it has none."""
        return self.derived(_question_means, source, column).of(where.model, where.group, where.template)


# Gives a table that `QuestionMeans` can average.
Source = Callable[[Observations], pd.DataFrame]
of_responses: Source = attrgetter("responses")
of_within: Source = attrgetter("within")
of_across: Source = attrgetter("across")


def _question_means(run: Observations, source: Source, column: str) -> QuestionMeans:
    return QuestionMeans(run.design, run.derived(source), column)
