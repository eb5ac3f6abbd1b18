"""Which graphs a ranking uses, and with what weight.

A rule takes `counts`, a row of how often each graph was drawn for each round of the bootstrap, and gives the weights.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from ...stats.resampling import Values

Rule = Callable[[Values], Values]


def every_graph(counts: Values) -> Values:
    return counts


def cut_order(table: pd.DataFrame, models: int) -> Values:
    """The score; or its ratio to chance where any graph lacks an edge, since sparse graphs would look clean.

    A graph that could hold no cycle says nothing, and goes last.
    """
    score, chance = table["score"].to_numpy(), table["chance"].to_numpy()
    whole = (table["edges"] == models * (models - 1) // 2).all()
    return np.where(chance > 0, np.round(score / np.where(whole | (chance == 0), 1, chance), 9), np.inf)


def kept_of(size: int, keep: int | None) -> float:
    """How many of a category's graphs are kept: by default half."""
    return min(keep or size / 2, size)


def top_k(table: pd.DataFrame, keep: int | None) -> Rule:
    """In each category, the graphs that come first by the table's `order`. Those tied at the cut share what is left.

    A resample keeps the same share of each category as the data do.
    """
    # A level holds a category's graphs of one order. Each category's levels lie together, the first in order first.
    levels, graphs = table.groupby(["category", "order"]).ngroup().to_numpy(), np.arange(len(table))
    by_level = sparse.csr_array((np.ones(len(table)), (levels, graphs)))
    categories = [(np.unique(levels[own]), len(own)) for own in table.groupby("category").indices.values()]

    def rule(counts: Values) -> Values:
        drawn = by_level @ counts.T
        room = np.zeros_like(drawn)
        for own, size in categories:
            room[own] = drawn[own].sum(0) * kept_of(size, keep) / size - (drawn[own].cumsum(0) - drawn[own])
        return np.asarray(counts * np.clip(room.round(9) / np.maximum(drawn, 1), 0, 1)[levels].T)

    return rule


def cleanness(table: pd.DataFrame) -> Values:
    """max(0, 1 − score ÷ chance score), or NaN for a graph that could hold no cycle."""
    return np.asarray((1 - table["score"] / table["chance"].where(table["chance"] > 0)).clip(lower=0).round(12))


def weighted(table: pd.DataFrame) -> Rule:
    """A graph that could hold no cycle gets the mean weight. Where no graph has weight, all count alike."""
    weights = cleanness(table)
    known = ~np.isnan(weights)

    def rule(counts: Values) -> Values:
        mean = (counts[:, known] @ weights[known] / np.maximum(counts[:, known].sum(1), 1))[:, None]
        return np.asarray(counts * np.where(mean > 0, np.where(known, weights, mean), 1))

    return rule
