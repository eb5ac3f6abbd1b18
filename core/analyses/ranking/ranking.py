"""The ranking analysis of some votes. Each part is worked out when first asked for."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...records import REPEAT, as_row, digest
from ...spec import RankingSpec
from ...stats.shares import Share, share
from ...tables import GRAPH
from ..observations import Votes
from . import recovery
from .graphs import Graphs
from .judging import behaviour
from .leaderboard import Board, Distance
from .ranker import ROUNDS, Ranker

METHODS = ("all", "top_k", "weighted")
SAMPLE = "sample"
MOST_IN_MATRIX = 20
_CURVE_POINTS, _CURVE_ROUNDS = 12, 200
_TRIALS, _MOST_SIMULATED = 300, 400


class Enough(NamedTuple):
    """`right` is the share of wins that agree with the `all` ranking. The curves are chances, for each of `sizes`."""

    right: Share
    bounds: tuple[float, float] | None
    sizes: list[int]
    any_graphs: list[float]
    without_cycles: list[float]


@dataclass(frozen=True)
class Ranking:
    given: Votes
    settings: RankingSpec
    seed: int
    _boards: dict[tuple[object, ...], Board] = field(default_factory=dict)

    @cached_property
    def votes(self) -> pd.DataFrame:
        table = self.given.table
        return table[table["outcome"].notna() & (table["model_a"] != table["model_b"])].reset_index(drop=True)

    @cached_property
    def graphs(self) -> Graphs:
        return Graphs(self.votes, self.settings.mu)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.graphs, self.seed, self.given.by_question)

    @property
    def has_graphs(self) -> bool:
        return self.given.by_question and not self.votes.empty

    @property
    def methods(self) -> list[str]:
        if not self.has_graphs:
            return [] if self.votes.empty else ["all"]
        return [*METHODS, *([SAMPLE] if (self.graphs.table["type"] == REPEAT).any() else [])]

    @cached_property
    def categories(self) -> list[str]:
        names = sorted(set(self.graphs.table["category"])) if self.has_graphs else []
        return names if names[1:] else []

    @property
    def most_to_keep(self) -> int:
        return int(self.graphs.table["category"].value_counts().max())

    @property
    def reference(self) -> dict[str, float]:
        """Under the contestants' own names, which may differ from the reference's in letter case."""
        given = self.settings.reference if isinstance(self.settings.reference, dict) else {}
        models = self.graphs.models
        names = {name.casefold(): name for name in models}
        return {name if name in models else names.get(name.casefold(), name): value for name, value in given.items()}

    def board(
        self, method: str, keep: int | None = None, category: str | None = None, rounds: int = ROUNDS
    ) -> Board | None:
        """None where it would use no graph. `keep` is K, by default that of the settings."""
        keep = (keep or self.settings.keep) if method in ("top_k", SAMPLE) else None
        key, among = (method, keep, category, rounds), self.among(category, method == SAMPLE)
        if method not in self.methods or (among is not None and not among.any()):
            return None
        if key not in self._boards:
            self._boards[key] = self.ranker.board("top_k" if method == SAMPLE else method, keep, among, rounds)
        return self._boards[key]

    def boards(self, keep: int | None = None, category: str | None = None) -> dict[str, Board]:
        return {method: board for method in self.methods if (board := self.board(method, keep, category))}

    def among(self, category: str | None, repeats_only: bool = False) -> np.ndarray | None:
        if not self.has_graphs or (category is None and not repeats_only):
            return None
        table = self.graphs.table
        in_category = (table["category"] == category) | (category is None)
        return np.asarray(in_category & (table["type"] == REPEAT) if repeats_only else in_category)

    def scores(self, keep: int | None = None) -> pd.DataFrame:
        """The graphs, with the weight that `top_k` and `weighted` give each."""
        kept = self.ranker.weights("top_k", keep or self.settings.keep)
        return self.ranker.table.assign(kept=kept, weight=self.ranker.weights("weighted"))

    def shown_scores(self, keep: int | None = None) -> pd.DataFrame:
        return self.scores(keep).drop(columns="order").rename(columns={"turn_name": "turn"})

    def distance(self, board: Board) -> Distance:
        """To the reference; or, without one, to the ranking's own resamples."""
        return board.distance(self.reference) if self.reference else board.instability()

    @cached_property
    def curve(self) -> dict[int, Distance]:
        if not self.has_graphs:
            return {}
        keeps = np.unique(np.linspace(1, self.most_to_keep, _CURVE_POINTS).round().astype(int)).tolist()
        boards = {keep: self.board("top_k", keep, None, _CURVE_ROUNDS) for keep in keeps}
        return {keep: self.distance(board) for keep, board in boards.items() if board}

    @cached_property
    def behaviour(self) -> dict[str, Share]:
        table = self.given.table[self.given.table["model_a"] != self.given.table["model_b"]]
        return behaviour(table if self.given.by_question else table.assign(question=np.arange(len(table))))

    @cached_property
    def win_rates(self) -> dict[tuple[str, str], Share]:
        """How often the first of each pair beats the second, with a tie as half. Of very many models, the leaders'."""
        board, votes = self.board("all"), self.votes.assign(question=self.units)
        models = [standing.model for standing in board.standings[:MOST_IN_MATRIX]] if board else []
        votes = votes[votes["model_a"].isin(models) & votes["model_b"].isin(models)]
        swapped = votes["model_a"] > votes["model_b"]
        pairs = [votes["model_a"].mask(swapped, votes["model_b"]), votes["model_b"].mask(swapped, votes["model_a"])]
        rates = {}
        votes = votes.assign(won=votes["outcome"].mask(swapped, 1 - votes["outcome"]))
        for (first, second), own in votes.groupby(pairs):
            rates[first, second] = rate = share(own["won"], own["question"], "")
            rates[second, first] = rate.complement()
        return rates

    def votes_on(self, first: str, second: str, graph: int | None = None) -> pd.DataFrame:
        pair = self.votes["model_a"].isin([first, second]) & self.votes["model_b"].isin([first, second])
        return self.votes[pair if graph is None else pair & (self.graphs.owners == graph)]

    @cached_property
    def worst_first(self) -> pd.DataFrame:
        """The graphs by their score, each with what was asked and a `key` that names it in an address."""
        table = self.graphs.table.assign(asked=self.votes["asked"].groupby(self.graphs.owners).first())
        keys = [digest(*row)[:8] for row in table[GRAPH].itertuples(index=False)]
        return table.assign(key=keys).sort_values(["score", "wins3"], ascending=False, kind="stable")

    @cached_property
    def caught(self) -> dict[str, dict[str, Share]]:
        """For each model and each category, the share of its triples of answers that form a bad cycle."""
        rows = self.graphs.caught.join(self.graphs.table[["question", "category"]], on="graph").query("triples > 0")
        rows, found = rows.assign(model=np.array(self.graphs.models)[rows["model"]]), {}
        for kind in ("model", "category") if self.categories else ("model",):
            sums = rows.groupby([kind, "question"], as_index=False)[["cycles", "triples"]].sum()
            found[kind] = {
                str(name): share(own["cycles"] / own["triples"], own["question"], "")
                for name, own in sums.groupby(kind)
            }
        return found

    @cached_property
    def enough(self) -> Enough:
        board, size = self.board("all"), len(self.graphs.models)
        strengths = {standing.model: standing.strength.value for standing in board.standings} if board else {}
        lead = np.sign(self.votes["model_a"].map(strengths) - self.votes["model_b"].map(strengths))
        agrees = ((lead * (2 * self.votes["outcome"] - 1) + 1) / 2).where(self.votes["outcome"] != 0.5)
        right = share(agrees, self.units, "Every vote is a tie.")
        p = (right.value or 0) - 0.5
        if (bounds := recovery.bounds(size, p)) is None:
            return Enough(right, None, [], [], [])
        most = min(max(1.5 * bounds[0], 9), _MOST_SIMULATED)
        # Odd numbers, since an even one can end in a draw.
        sizes = np.unique(np.linspace(0, most / 2, 25).astype(int) * 2 + 1).tolist()
        any_graphs = recovery.recovery(size, p, sizes)
        without_cycles = recovery.recovery_without_cycles(size, p, sizes, _TRIALS, self.seed)
        return Enough(right, bounds, sizes, any_graphs.tolist(), without_cycles.tolist())

    def to_json(self, warnings: list[str]) -> dict[str, Any]:
        def rankings(category: str | None) -> dict[str, list[dict[str, Any]]]:
            boards = {name: self.board(name, None, category) for name in METHODS}
            return {name: list(map(as_row, board.standings)) if board else [] for name, board in boards.items()}

        cycles: dict[str, int | None] = dict.fromkeys(("wins3", "bad3", "bad4", "clean_graphs"))
        scores, sample = pd.DataFrame(), self.board(SAMPLE)
        if self.has_graphs:
            scores = self.shown_scores()
            totals = scores.assign(clean_graphs=scores["score"] == 0)[list(cycles)].sum()
            cycles = {name: int(total) for name, total in totals.items()}
        boards = self.boards() if self.reference else {}
        return {
            "graphs": len(scores),
            "votes": len(self.votes),
            "cycles": cycles,
            "warnings": warnings,
            "keep": self.settings.keep,
            "rankings": rankings(None),
            "categories": {name: rankings(name) for name in self.categories},
            "sample": sample and [as_row(standing) for standing in sample.standings],
            "distances": {name: asdict(self.distance(board)) for name, board in boards.items()},
            "by_keep": [{"keep": keep, **asdict(distance)} for keep, distance in self.curve.items()],
            "judge": {name: asdict(rate) for name, rate in self.behaviour.items()},
            "scores": scores.to_dict("records"),
            "majority": self._majority() if self.has_graphs else None,
            "enough": self.enough._asdict() | {"right": asdict(self.enough.right)} if self.has_graphs else None,
        }

    @property
    def units(self) -> pd.Series:
        return self.votes["question"] if self.given.by_question else self.votes.index.to_series()

    def _majority(self) -> dict[str, list[list[str]]]:
        (wins, ties), names = self.graphs.matrices(None), np.array(self.graphs.models)
        return {"wins": names[np.argwhere(wins)].tolist(), "ties": names[np.argwhere(np.triu(ties))].tolist()}
