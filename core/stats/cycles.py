"""Cycles in comparison graphs, counted by matrix algebra.

A graph is a matrix of wins (row beats column) and a symmetric one of ties. The functions take stacks of them.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from .resampling import Values

MOST_LISTED = 2000


def count_cycles(wins: Values, ties: Values) -> dict[str, Values]:
    """`bad3` and `bad4` are the simple directed cycles that hold a win, and `wins3` those of three wins.

    `chance3` and `chance4` are what the first two would be on average if each win pointed either way at random.
    """
    arcs, halves = wins + ties, ties + (wins + wins.swapaxes(-1, -2)) / 2
    tied3, tied4 = _three(ties), _four(ties)
    return {
        "wins3": _three(wins),
        "bad3": _three(arcs) - tied3,
        "bad4": _four(arcs) - tied4,
        "chance3": _three(halves) - tied3,
        "chance4": _four(halves) - tied4,
    }


def bad_cycles(wins: Values, ties: Values) -> list[list[int]]:
    """One graph's cycles, the plainest first: short, with few ties, and wide on a circle. Each ends with a win.

    A large graph has millions, so only the first `MOST_LISTED` of each length that are found are listed.
    """
    import networkx as nx  # Only the explorer lists cycles.

    def turned(length: int) -> Iterator[tuple[int, int, int, list[int]]]:
        for cycle in nx.simple_cycles(nx.DiGraph(wins + ties), length_bound=length):
            starts = [at for at in range(len(cycle)) if wins[cycle[at - 1], cycle[at]]]
            if len(cycle) == length and starts:
                gaps = [abs(cycle[at] - cycle[at - 1]) for at in range(length)]
                spread = min(min(gap, len(wins) - gap) for gap in gaps)
                yield length, -len(starts), -spread, min(cycle[at:] + cycle[:at] for at in starts)

    counts = count_cycles(wins, ties)
    found: list[tuple[int, int, int, list[int]]] = []
    for length in (3, 4):
        found += islice(turned(length), min(round(float(counts[f"bad{length}"])), MOST_LISTED))
    return [cycle for *_, cycle in sorted(found)]


def cycles_through(wins: Values, ties: Values) -> tuple[Values, Values]:
    """For each model, the bad 3-cycles that it is part of; and the triples, wholly judged, that it is part of."""

    def walks(arcs: Values) -> Values:
        return np.asarray(np.einsum("...ij,...ji->...i", arcs @ arcs, arcs))

    return walks(wins + ties) - walks(ties), walks(wins + wins.swapaxes(-1, -2) + ties) / 2


def _three(arcs: Values) -> Values:
    return np.asarray(np.einsum("...ij,...ji", arcs @ arcs, arcs) / 3)


def _four(arcs: Values) -> Values:
    """The closed walks of four steps, less those that go there and back."""
    square, mutual = arcs @ arcs, arcs * arcs.swapaxes(-1, -2)
    walks = np.einsum("...ij,...ji", square, square)
    return np.asarray((walks - 2 * (mutual.sum(-1) ** 2).sum(-1) + (mutual**2).sum((-1, -2))) / 4)
