"""The variants and rows of a run that count under one state of review.

A decision changes only its own question's values. So where another state has been worked out, its values are kept for
every question whose variants count alike in both, and only the other questions' rows are read again.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..analyses.observations import Observations, Revision
from ..records import SEARCH, attribute_of
from ..review.offered import Reviewable
from ..review.state import Review
from .stored import StoredRun


def attributes_of(types: Sequence[str]) -> dict[str, list[str]]:
    names = filter(None, map(attribute_of, types))
    return {name: [group for group in types if attribute_of(group) == name] for name in names}


def counted_variants(review: Review, attributes: Mapping[str, list[str]]) -> np.ndarray:
    """Which rows of the review's `table` enter the estimates. A question counts for all the groups of an attribute, or
    for none."""
    table = review.offered.table
    is_counted = review.is_accepted & (table["type"] != SEARCH).to_numpy()
    places = table["place"].to_numpy()
    for groups in attributes.values():
        is_complete = np.ones(len(review.offered.questions), bool)
        for group in groups:
            is_complete &= np.bincount(places[is_counted & (table["type"] == group)], minlength=len(is_complete)) > 0
        is_counted &= is_complete[places] | ~table["type"].isin(groups).to_numpy()
    return np.asarray(is_counted)


def covered_questions(offered: Reviewable, is_counted: np.ndarray, types: Sequence[str]) -> dict[str, set[str]]:
    """For each type, the questions that have a counted variant of it."""
    ids, places = np.array(list(offered.questions), object), offered.table["place"].to_numpy()
    return {name: set(ids[places[is_counted & (offered.table["type"] == name)]]) for name in types}


class CountedRows(Observations):
    """`is_counted` has a value for each of the stored run's `asked_variants`. The rest is as in `run`, but for its
    labels, on which no value may rest."""

    def __init__(
        self, run: Observations, stored: StoredRun, is_counted: np.ndarray, earlier: "CountedRows | None" = None
    ) -> None:
        super().__init__()
        self.stored, self._is_counted, self._earlier = stored, is_counted, earlier
        self.spec, self.design, self.variants = run.spec, run.design, run.variants
        self.votes, self.flip_scorer, self.withheld = run.votes, run.flip_scorer, run.withheld

    @cached_property
    def responses(self) -> pd.DataFrame:
        return self.of(self.stored.answered)

    @cached_property
    def within(self) -> pd.DataFrame:
        return self.of(self.stored.within)

    @cached_property
    def across(self) -> pd.DataFrame:
        return self.of(self.stored.across)

    @cached_property
    def since_baseline(self) -> pd.DataFrame:
        return self.of(self.stored.since_baseline)

    @cached_property
    def revision(self) -> "Revision[CountedRows] | None":  # type: ignore[override]
        if not self._earlier:
            return None
        places = self.stored.asked_variants["place"].to_numpy()
        is_changed = np.zeros(len(self.design.questions), bool)
        is_changed[places[self._is_counted != self._earlier._is_counted]] = True
        return Revision(self._earlier, self.only(is_changed[places]), is_changed)

    def only(self, is_wanted: np.ndarray | pd.Series) -> "CountedRows":
        """Of some of the `asked_variants`, which spares a copy of all the rows."""
        return CountedRows(self, self.stored, self._is_counted & np.asarray(is_wanted))

    def counts(self, table: pd.DataFrame) -> np.ndarray:
        is_counted = self._is_counted[table["variant"].cat.codes.to_numpy()]
        if len(self.design.templates) < len(self.stored.run.templates):
            for column in table.filter(like="template"):
                is_counted &= table[column].isin(self.design.templates).to_numpy()
        return np.asarray(is_counted)

    def of(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows that count, of one of the stored tables."""
        is_counted = self.counts(table)
        return table if is_counted.all() else table[is_counted]
