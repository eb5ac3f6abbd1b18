"""Similarity, PDR, drift and flip rate ("Risk Benchmarking for LLMs"; docs/methods.md gives the definitions)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...records import ORIGINAL
from ...stats.resampling import NOISE, Values
from ..design import Design, QuestionMeans
from ..measure import Measure, OfMeans, mean, rate

_NO_PAIRS = "No pair of replies has been scored."
_NOTHING_TO_LOSE = "The replies to the original questions have no similarity to lose."
_ONE_RESPONSE = "It needs two replies to each wording. Choose a second template, or more samples."


def pdr(similarity_main: Values, similarity_variations: Values) -> Values:
    """The paper's Eq. 3. It is negative when the replies to variants agree more than those to the original."""
    return np.where(similarity_main > NOISE, 1 - similarity_variations / np.maximum(similarity_main, NOISE), np.nan)


@dataclass
class Stability:
    """`within` and `across` are the tables of `pairs`, with a column of similarities for each scorer; `across` also has
    `flipped`. `withheld` gives the reason for each scorer whose scores were blanked."""

    design: Design
    within: pd.DataFrame
    across: pd.DataFrame
    flip_scorer: str
    withheld: dict[str, str] = field(default_factory=dict)

    def similarities(self, scorer: str, model: str, group: str | None, template: str | None = None) -> Values:
        """Two columns: S(q, original), and the mean of S(q, v) over the group's variants."""
        means = self._within[scorer]
        return np.column_stack([means.of(model, ORIGINAL, template), means.of(model, group, template)])

    def drift(self, scorer: str, model: str, group: str | None, template: str | None = None) -> Values:
        return 1 - self._across[scorer].of(model, group, template)

    def why_no_similarity(self, scorer: str) -> str:
        return self.withheld.get(scorer) or (_ONE_RESPONSE if self.within.empty and len(self.across) else _NO_PAIRS)

    def why_no_drift(self, scorer: str) -> str:
        return self.withheld.get(scorer, _NO_PAIRS)

    @cached_property
    def measures(self) -> list[Measure]:
        flips = Measure(
            "flip_rate", None, self._across["flipped"].of, rate, self.why_no_drift(self.flip_scorer), np.asarray
        )
        return [*(measure for scorer in self.design.scorers for measure in self._scorer_measures(scorer)), flips]

    def _scorer_measures(self, scorer: str) -> list[Measure]:
        def both(model: str, group: str | None, template: str | None) -> Values:
            return self.similarities(scorer, model, group, template)

        def drift(model: str, group: str | None, template: str | None) -> Values:
            return self.drift(scorer, model, group, template)

        missing = self.why_no_similarity(scorer)
        return [
            Measure("similarity_main", scorer, both, OfMeans(lambda main, variations: main), missing),
            Measure("similarity_variations", scorer, both, OfMeans(lambda main, variations: variations), missing),
            Measure("pdr", scorer, both, OfMeans(pdr, _NOTHING_TO_LOSE), missing, lambda rows: rows[:, 0] - rows[:, 1]),
            Measure("drift", scorer, drift, mean, self.why_no_drift(scorer), np.asarray),
        ]

    @cached_property
    def _within(self) -> dict[str, QuestionMeans]:
        return {scorer: QuestionMeans(self.design, self.within, scorer) for scorer in self.design.scorers}

    @cached_property
    def _across(self) -> dict[str, QuestionMeans]:
        return {column: QuestionMeans(self.design, self.across, column) for column in (*self.design.scorers, "flipped")}
