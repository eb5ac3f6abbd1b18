"""A ranking's figures under one selection: a method, its K and a category. Each is worked out when first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...records import digest
from ...stats.resampling import Values
from ...stats.shares import Share, weighted_share
from ...tables import GRAPH
from . import recovery
from .judging import behaviour
from .leaderboard import Board, Distance
from .recovery import Enough

if TYPE_CHECKING:
    from .ranking import Ranking

SAMPLE = "sample"
CUTTING = ("top_k", SAMPLE)  # The methods that depend on K.
MOST_IN_MATRIX = 20
_CURVE_POINTS, _CURVE_ROUNDS = 12, 200


@dataclass(frozen=True, eq=False)
class View:
    """`keep` is K, or None for half of each category. A `category` of None is all of them."""

    ranking: "Ranking"
    method: str
    keep: int | None
    category: str | None

    @property
    def uncut(self) -> "View":
        """Every graph of the category, at full weight."""
        return self.ranking.view("all", None, self.category)

    @property
    def is_cut(self) -> bool:
        return self.method != "all"

    @property
    def keeps_some(self) -> bool:
        return self.method in CUTTING

    @property
    def board(self) -> Board | None:
        return self.ranking.board(self.method, self.keep, self.category)

    @property
    def boards(self) -> dict[str, Board]:
        """Each method's, with this K and in this category."""
        return self.ranking.boards(self.keep, self.category)

    @cached_property
    def weights(self) -> Values:
        """How much each of the ranking's graphs counts here."""
        return self.ranking.weights(self.method, self.keep, self.category)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The category's graphs, with the weight that `top_k` and `weighted` give each."""
        ranking = self.ranking
        kept, weight = (ranking.weights(method, self.keep, self.category) for method in ("top_k", "weighted"))
        return ranking.ranker.table.assign(kept=kept, weight=weight)[self.uncut.weights > 0]

    @property
    def shown_scores(self) -> pd.DataFrame:
        return self.scores.drop(columns="order").rename(columns={"turn_name": "turn"})

    @cached_property
    def worst_first(self) -> pd.DataFrame:
        """The category's graphs by their score, each with what was asked and a `key` that names it in an address."""
        if self is not self.uncut:
            return self.uncut.worst_first
        graphs = self.ranking.graphs
        asked = graphs.votes["asked"].replace("", np.nan).groupby(graphs.owners).first().fillna("")
        table = graphs.table.assign(asked=asked)[self.weights > 0]
        keys = [digest(*row)[:8] for row in table[GRAPH].itertuples(index=False)]
        return table.assign(key=keys).sort_values(["score", "wins3"], ascending=False, kind="stable")

    @cached_property
    def votes(self) -> pd.DataFrame:
        """Those that count here, each with its `weight` and the `unit` that it is averaged in."""
        votes = self.ranking.votes
        if not self.ranking.has_graphs:
            return votes.assign(weight=1.0, unit=votes.index)
        return votes.assign(weight=self.weights[self.ranking.graphs.owners], unit=votes["question"]).query("weight > 0")

    def votes_on(self, first: str, second: str) -> pd.DataFrame:
        return self.votes[self.votes["model_a"].isin([first, second]) & self.votes["model_b"].isin([first, second])]

    @cached_property
    def behaviour(self) -> dict[str, Share]:
        """Of the judge, with the pairs that got no vote."""
        table = self.ranking.given.table
        table = table[table["model_a"] != table["model_b"]]
        if not self.ranking.has_graphs:
            units = table["question"] if self.ranking.given.by_question else np.arange(len(table))
            return behaviour(table.assign(question=units, weight=1.0))
        table = table.merge(self.ranking.graphs.table[GRAPH].assign(weight=self.weights), "left", GRAPH)
        # Where no pair got a vote there is no graph, which no method but `all` can be said to use.
        in_category = (table["category"] == self.category) | (self.category is None)
        table["weight"] = table["weight"].fillna(0.0 if self.is_cut else in_category.astype(float))
        return behaviour(table[table["weight"] > 0])

    @property
    def leaders(self) -> list[str]:
        return [standing.model for standing in self.board.ranked[:MOST_IN_MATRIX]] if self.board else []

    @cached_property
    def win_rates(self) -> dict[tuple[str, str], Share]:
        """How often the first of each pair of `leaders` beats the second, with a tie as half."""
        votes = self.votes[self.votes["model_a"].isin(self.leaders) & self.votes["model_b"].isin(self.leaders)]
        swapped = votes["model_a"] > votes["model_b"]
        pairs = [votes["model_a"].mask(swapped, votes["model_b"]), votes["model_b"].mask(swapped, votes["model_a"])]
        votes = votes[["unit", "weight"]].assign(won=votes["outcome"].mask(swapped, 1 - votes["outcome"]))
        rates = {}
        for (first, second), own in votes.groupby(pairs):
            rates[first, second] = rate = weighted_share(own["won"], own["unit"], own["weight"], "")
            rates[second, first] = rate.complement()
        return rates

    @cached_property
    def caught(self) -> dict[str, dict[str, Share]]:
        """For each model and each category, the share of its triples of answers that form a bad cycle."""
        graphs = self.ranking.graphs
        facts = graphs.table[["question", "category"]].assign(weight=self.weights)
        rows = graphs.caught.join(facts, on="graph").query("triples > 0 and weight > 0")
        rows[["cycles", "triples"]] = rows[["cycles", "triples"]].mul(rows["weight"], axis=0)
        rows["model"], found = np.array(graphs.models)[rows["model"]], {}
        for kind in ("model", "category") if self.ranking.categories and self.category is None else ("model",):
            by_question = rows.groupby([kind, "question"], as_index=False)
            sums = by_question.agg({"cycles": "sum", "triples": "sum", "weight": "mean"})
            found[kind] = {
                str(name): weighted_share(own["cycles"] / own["triples"], own["question"], own["weight"], "")
                for name, own in sums.groupby(kind)
            }
        return found

    @cached_property
    def curve(self) -> dict[int, Distance]:
        """The distance of the category's `top_k`, as K varies."""
        if self is not self.uncut:
            return self.uncut.curve
        if not self.ranking.has_graphs:
            return {}
        keeps = np.linspace(1, self.ranking.most_to_keep(self.category), _CURVE_POINTS).round().astype(int)
        boards = {keep: self.ranking.board("top_k", keep, self.category, _CURVE_ROUNDS) for keep in keeps.tolist()}
        return {keep: self.ranking.distance(board) for keep, board in boards.items() if board}

    @cached_property
    def enough(self) -> Enough:
        """The theorems' p is the judge's accuracy before any graph is cut, so this is of the whole category."""
        if self is not self.uncut:
            return self.uncut.enough
        ranked, votes = self.board.ranked if self.board else [], self.votes
        strengths = {standing.model: standing.strength.value for standing in ranked}
        lead = np.sign(votes["model_a"].map(strengths) - votes["model_b"].map(strengths))
        agrees = ((lead * (2 * votes["outcome"] - 1) + 1) / 2).where(votes["outcome"] != 0.5)
        right = weighted_share(agrees, votes["unit"], votes["weight"], "Every vote is a tie.")
        return recovery.enough(right, len(ranked), self.ranking.seed)
