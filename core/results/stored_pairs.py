"""A run's pairs of replies with their scores, in tables that do not grow with the square of the samples."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from ..analyses.needs import Needs
from ..scoring.flips import pair_flips
from ..scoring.pairs import kinds_of, needs_scorer, pair_similarities, tallied
from ..scoring.scorers.scorer import Scorer
from ..store.runs import Run
from ..store.scores import load_similarities_of
from ..store.workspace import Workspace
from ..tables import ACROSS_PAIRS, ANSWER_PAIR, WITHIN_PAIRS, similarity_column

MOST_LISTED_SAMPLES = 3  # Up to this many, each pair has a row of its own.
_PLACE = ["model", "variant", "variant_a", "template"]
_READ = ["option_a", "option_b", "correct_a", "correct_b", "reply_outcome_a", "reply_outcome_b", "flipped"]


@dataclass(frozen=True)
class PairTables:
    """Turns batches of pairs into the tables of `core/tables.py`. Scores are read for one batch at a time.

    `scored` gives, for each scorer, the questions whose scores can be used, and `with_options` holds question ids.
    """

    workspace: Workspace
    run: Run
    needs: Needs
    scored: Mapping[str, set[str]]
    with_options: Collection[str]

    @property
    def lists_each_pair(self) -> bool:
        return self.run.spec.sampling.samples <= MOST_LISTED_SAMPLES

    def with_similarities(self, pairs: pd.DataFrame) -> pd.DataFrame:
        kinds, firsts = kinds_of(pairs, ANSWER_PAIR)
        scores = self._similarities(pairs.iloc[firsts], self.needs.scorers)
        return pairs.assign(**{name: values.to_numpy()[kinds] for name, values in scores.items()})

    def with_flips(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """With the similarities too."""
        kinds, firsts = kinds_of(pairs, [*ANSWER_PAIR, "answer_a", "reply_outcome_a", "reply_outcome_b"])
        distinct = pairs.iloc[firsts]
        scores = self._similarities(distinct, self.needs.pair_scorers)
        scores["flipped"] = pair_flips(distinct.assign(**scores), self.with_options, self.needs.flip_scorer)
        return pairs.assign(**{name: values.to_numpy()[kinds] for name, values in scores.items()})

    def within(self, batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
        def tally(pairs: pd.DataFrame) -> pd.DataFrame:
            unscored = [pairs[name].isna() for name in self._columns]
            return tallied(pairs, ["model", "variant", "template_a", "template_b", *unscored], self._columns)

        if self.run.spec.sampling.samples > 1:
            batches = map(tally, batches)
        return self._joined(batches, WITHIN_PAIRS)

    def across(self, batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """With many samples, the pairs of a variant and template that no figure tells apart are one row."""

        def tally(pairs: pd.DataFrame) -> pd.DataFrame:
            alike: list[str | pd.Series] = [*_PLACE, *_READ, pairs["low_id"] == pairs["high_id"]]
            for scorer, name in zip(self.needs.scorers, self._columns, strict=True):
                alike += [pairs[name].isna(), scorer.finds_unrelated(pairs[name])]
            return tallied(pairs, alike, self._columns)

        return self._joined(batches if self.lists_each_pair else map(tally, batches), ACROSS_PAIRS)

    def unscored(self, batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        return (pairs.assign(**dict.fromkeys([*self._columns, "flipped"], float("nan"))) for pairs in batches)

    @property
    def _columns(self) -> list[str]:
        return [similarity_column(scorer.name) for scorer in self.needs.scorers]

    def _similarities(self, pairs: pd.DataFrame, scorers: Iterable[Scorer]) -> dict[str, pd.Series]:
        wanted, found = pairs.loc[needs_scorer(pairs), ANSWER_PAIR], {}
        for scorer in scorers:
            scores = load_similarities_of(self.workspace, self.run.id, scorer.name, wanted)
            found[similarity_column(scorer.name)] = pair_similarities(pairs, scores, self.scored[scorer.name])
        return found

    def _joined(self, batches: Iterable[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
        # Each is copied, or it would keep its batch's other columns in memory.
        return pd.concat([pairs[[*columns, *self._columns]].copy() for pairs in batches], ignore_index=True)
