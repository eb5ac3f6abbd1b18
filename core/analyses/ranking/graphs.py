"""From votes to comparison graphs: one for each question, turn and variant, with the models as nodes."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ...stats.bradley_terry import number_models, tally
from ...stats.cycles import count_cycles, cycles_through
from ...stats.resampling import Values
from ...tables import GRAPH

_COUNTS = ["wins3", "bad3", "bad4", "chance3", "chance4"]
_CELLS_AT_ONCE = 4_000_000


class Graphs:
    """`votes` is a table of `VOTES`. `mu` is the weight of a 4-cycle in a graph's score."""

    def __init__(self, votes: pd.DataFrame, mu: float = 1.0) -> None:
        self.votes, self.mu = votes, mu
        self.models, self.first, self.second = number_models(votes["model_a"], votes["model_b"])
        self.outcome = votes["outcome"].to_numpy(float)

    @cached_property
    def wins(self) -> Values:
        return tally(len(self.models), self.first, self.second, self.outcome)

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """Each vote's graph. Graphs are numbered in sorted order, so the order of the rows never matters."""
        return np.asarray(self.votes.groupby(GRAPH, sort=True).ngroup())

    @cached_property
    def tallies(self) -> sparse.csr_array:
        """A row for each graph, which holds its win matrix."""
        size = len(self.models)
        cells = np.concatenate([self.first * size + self.second, self.second * size + self.first])
        entries = (np.concatenate([self.outcome, 1 - self.outcome]), (np.tile(self.owners, 2), cells))
        return sparse.csr_array(entries, shape=(self.owners.max() + 1, size * size))

    @cached_property
    def edges(self) -> pd.DataFrame:
        """One for each pair in each graph, with `a` < `b`. `sign` is that of a's net wins, and 0 is a tie."""
        net = np.where(self.first < self.second, 1, -1) * (2 * self.outcome - 1)
        a, b = np.minimum(self.first, self.second), np.maximum(self.first, self.second)
        votes = pd.DataFrame({"graph": self.owners, "a": a, "b": b, "sign": net})
        return np.sign(votes.groupby(["graph", "a", "b"]).sum()).reset_index()

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each graph, with its counts of cycles, its `score`, and the score expected by `chance`."""
        table = self.votes.iloc[np.unique(self.owners, return_index=True)[1]][[*GRAPH, "type", "category"]]
        counts = np.zeros((len(table), len(_COUNTS)))
        for graphs, _, wins, ties in self._stacks():
            found = count_cycles(wins, ties)
            counts[graphs] = np.column_stack([found[name] for name in _COUNTS])
        wins3, bad3, bad4, chance3, chance4 = counts.T
        return table.reset_index(drop=True).assign(
            edges=np.bincount(self.edges["graph"]),
            wins3=wins3.round().astype(int),
            bad3=bad3.round().astype(int),
            bad4=bad4.round().astype(int),
            score=bad3.round() + self.mu * bad4.round(),
            chance=(chance3 + self.mu * chance4).round(9),
        )

    @cached_property
    def caught(self) -> pd.DataFrame:
        """For each graph that could hold a cycle and each of its models, the bad 3-cycles and triples through it."""
        parts = [np.zeros((0, 4))]
        for graphs, nodes, wins, ties in self._stacks():
            cycles, triples = cycles_through(wins, ties)
            owners = np.repeat(graphs, nodes.shape[1])
            parts.append(np.column_stack([owners, nodes.ravel(), cycles.ravel(), triples.ravel()]))
        return pd.DataFrame(np.vstack(parts).astype(int), columns=["graph", "model", "cycles", "triples"])

    def matrices(self, weights: Values) -> tuple[Values, Values]:
        """The wins and ties of a majority vote, in which each graph counts by its weight."""
        edges = self.edges.assign(weight=weights[self.edges["graph"]])
        edges = edges[edges["weight"] > 0]
        net = (edges["sign"] * edges["weight"]).groupby([edges["a"], edges["b"]]).sum()
        edges = np.sign(net.round(9)).reset_index(name="sign")
        wins, ties = _filled(1, len(self.models), 0, *(edges[name].to_numpy() for name in ("a", "b", "sign")))
        return wins[0], ties[0]

    def _stacks(self) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp], Values, Values]]:
        """Graphs of one size at a time, each over its own models alone, since most hold few of them."""
        edges = self.edges[self.edges.groupby("graph")["a"].transform("size") > 2]
        graph, a, b, sign = (edges[name].to_numpy() for name in ("graph", "a", "b", "sign"))
        size = len(self.models)
        nodes = np.unique(np.concatenate([graph * size + a, graph * size + b]))
        graphs, starts, sizes = np.unique(nodes // size, return_index=True, return_counts=True)
        local = [np.searchsorted(nodes, graph * size + end) - starts[np.searchsorted(graphs, graph)] for end in (a, b)]
        for width in np.unique(sizes):
            alike, most = np.flatnonzero(sizes == width), max(_CELLS_AT_ONCE // width**2, 1)
            for part in np.array_split(alike, math.ceil(len(alike) / most)):
                own = np.isin(graph, graphs[part])
                layers = np.searchsorted(graphs[part], graph[own])
                members = nodes[starts[part, None] + np.arange(width)] % size
                yield graphs[part], members, *_filled(len(part), width, layers, local[0][own], local[1][own], sign[own])


def _filled(
    count: int, size: int, layers: NDArray[np.intp] | int, a: NDArray[np.intp], b: NDArray[np.intp], sign: Values
) -> tuple[Values, Values]:
    wins, ties = np.zeros((2, count, size, size))
    wins[layers, a, b], wins[layers, b, a] = sign > 0, sign < 0
    ties[layers, a, b] = ties[layers, b, a] = sign == 0
    return wins, ties
