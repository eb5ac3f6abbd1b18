"""Which graphs a ranking uses, and with what weight.

Each rule takes the graphs' table and `counts`, a row of how often each graph was drawn for each round of the bootstrap.
"""

import numpy as np
import pandas as pd

from ...stats.resampling import Values


def every_graph(table: pd.DataFrame, counts: Values) -> Values:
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


def top_k(table: pd.DataFrame, counts: Values, keep: int | None) -> Values:
    """In each category, the graphs that come first by the table's `order`. Those tied at the cut share what is left.

    A resample keeps the same share of each category as the data do.
    """
    weights = np.zeros_like(counts)
    for members in table.groupby("category").indices.values():
        order = table["order"].to_numpy()[members]
        members = members[np.argsort(order, kind="stable")]
        _, starts, levels = np.unique(np.sort(order), return_index=True, return_inverse=True)
        drawn = np.add.reduceat(counts[:, members], starts, axis=1)
        room = drawn.sum(1, keepdims=True) * kept_of(len(members), keep) / len(members) - (drawn.cumsum(1) - drawn)
        weights[:, members] = counts[:, members] * np.clip(room.round(9) / np.maximum(drawn, 1), 0, 1)[:, levels]
    return weights


def cleanness(table: pd.DataFrame) -> Values:
    """max(0, 1 − score ÷ chance score), or NaN for a graph that could hold no cycle."""
    return np.asarray((1 - table["score"] / table["chance"].where(table["chance"] > 0)).clip(lower=0).round(12))


def weighted(table: pd.DataFrame, counts: Values) -> Values:
    """A graph that could hold no cycle gets the mean weight. Where no graph has weight, all count alike."""
    weights = cleanness(table)
    known = ~np.isnan(weights)
    mean = (counts[:, known] @ weights[known] / np.maximum(counts[:, known].sum(1), 1))[:, None]
    return np.asarray(counts * np.where(mean > 0, np.where(known, weights, mean), 1))
