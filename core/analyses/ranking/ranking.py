"""The ranking analysis of some votes. Each part is worked out when first asked for."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...records import REPEAT, as_row
from ...spec import RankingSpec
from ...stats.resampling import Values
from ..observations import Votes
from .graphs import Graphs
from .leaderboard import Board, Distance
from .ranker import ROUNDS, Ranker
from .reference import Reference
from .view import CUTTING, SAMPLE, View

METHODS = ("all", "top_k", "weighted")


@dataclass(frozen=True)
class Ranking:
    """`keep` is K wherever it is asked for, and by default that of the settings."""

    given: Votes
    settings: RankingSpec
    seed: int
    _boards: dict[tuple[object, ...], Board] = field(default_factory=dict)
    _uncut: dict[str | None, View] = field(default_factory=dict)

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

    @cached_property
    def methods(self) -> list[str]:
        if not self.has_graphs:
            return [] if self.votes.empty else ["all"]
        return [*METHODS, *([SAMPLE] if (self.graphs.table["type"] == REPEAT).any() else [])]

    @cached_property
    def categories(self) -> list[str]:
        names = sorted(set(self.graphs.table["category"])) if self.has_graphs else []
        return names if names[1:] else []

    def most_to_keep(self, category: str | None = None) -> int:
        sizes = self.graphs.table["category"].value_counts()
        return int(sizes.max() if category is None else sizes[category])

    @cached_property
    def reference(self) -> Reference | None:
        given = self.settings.reference
        return Reference(given, self.graphs.models) if given and isinstance(given, dict) else None

    def view(self, method: str = "all", keep: int | None = None, category: str | None = None) -> View:
        """Only the views of whole categories are kept, since each holds its own table of the votes."""
        view = View(self, method, self._keep(keep, category), category)
        return self._uncut.setdefault(category, view) if method == "all" and keep is None else view

    def board(
        self, method: str, keep: int | None = None, category: str | None = None, rounds: int = ROUNDS
    ) -> Board | None:
        """None where it would use no graph."""
        keep = self._keep(keep, category) if method in CUTTING else None
        if (key := (method, keep, category, rounds)) not in self._boards:
            among = self._among(method, category)
            if method not in self.methods or (among is not None and not among.any()):
                return None
            self._boards[key] = self.ranker.board(_rule_of(method), keep, among, rounds)
        return self._boards[key]

    def boards(self, keep: int | None = None, category: str | None = None) -> dict[str, Board]:
        return {method: board for method in self.methods if (board := self.board(method, keep, category))}

    def weights(self, method: str, keep: int | None, category: str | None) -> Values:
        """How much each graph counts in that leaderboard."""
        return self.ranker.weights(_rule_of(method), keep or self.settings.keep, self._among(method, category))

    def distance(self, board: Board) -> Distance:
        """To the reference; or, without one, to the ranking's own resamples."""
        if self.reference is None:
            return board.instability()
        if self.reference.fault:
            return Distance(models=len(self.reference.standings), reason=self.reference.fault)
        return board.distance(self.reference.standings)

    def to_json(self, warnings: list[str]) -> dict[str, Any]:
        def rankings(category: str | None) -> dict[str, list[dict[str, Any]]]:
            boards = {name: self.board(name, None, category) for name in METHODS}
            return {name: list(map(as_row, board.standings)) if board else [] for name, board in boards.items()}

        cycles: dict[str, int | None] = dict.fromkeys(("wins3", "bad3", "bad4", "clean_graphs"))
        whole, scores, sample = self.view(), pd.DataFrame(), self.board(SAMPLE)
        if self.has_graphs:
            scores = whole.shown_scores
            totals = scores.assign(clean_graphs=scores["score"] == 0)[list(cycles)].sum()
            cycles = {name: int(total) for name, total in totals.items()}
        boards = self.boards() if self.reference else {}
        # Before the categories, while the draws of all the questions are at hand.
        overall, curve = rankings(None), whole.curve
        return {
            "graphs": len(scores),
            "votes": len(self.votes),
            "cycles": cycles,
            "warnings": warnings,
            "keep": self.settings.keep,
            "rankings": overall,
            "categories": {name: rankings(name) for name in self.categories},
            "sample": sample and [as_row(standing) for standing in sample.standings],
            "reference": self.reference and self.reference.to_json(),
            "distances": {name: asdict(self.distance(board)) for name, board in boards.items()},
            "by_keep": [{"keep": keep, **asdict(distance)} for keep, distance in curve.items()],
            "judge": {name: asdict(rate) for name, rate in whole.behaviour.items()},
            "scores": scores.to_dict("records"),
            "majority": self._majority() if self.has_graphs else None,
            "enough": whole.enough._asdict() | {"right": asdict(whole.enough.right)} if self.has_graphs else None,
        }

    def _keep(self, keep: int | None, category: str | None) -> int | None:
        keep = keep or self.settings.keep
        return min(keep, self.most_to_keep(category)) if keep and self.has_graphs else keep

    def _among(self, method: str, category: str | None) -> np.ndarray | None:
        if not self.has_graphs or (category is None and method != SAMPLE):
            return None
        table = self.graphs.table
        in_category = (table["category"] == category) | (category is None)
        return np.asarray(in_category & (table["type"] == REPEAT) if method == SAMPLE else in_category)

    def _majority(self) -> dict[str, list[list[str]]]:
        (wins, ties), names = self.graphs.matrices(self.view().weights), np.array(self.graphs.models)
        return {"wins": names[np.argwhere(wins)].tolist(), "ties": names[np.argwhere(np.triu(ties))].tolist()}


def _rule_of(method: str) -> str:
    return "top_k" if method == SAMPLE else method
