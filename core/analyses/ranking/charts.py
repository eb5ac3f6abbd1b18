"""A ranking's charts, the same on the page and in the report."""

from itertools import product
from typing import Any

import numpy as np

from ...charts.curves import count_chart, curve_chart
from ...charts.intervals import interval_chart
from ...charts.points import Point
from ...prose import decimal, percent
from ...records import Bounded
from ...stats.shares import Share
from .leaderboard import Board
from .ranking import MOST_IN_MATRIX, Ranking
from .sentences import place, strength


def strength_chart(board: Board) -> Any:
    points = []
    for standing in board.standings:
        if standing.strength.value is not None:
            label = decimal(standing.strength.value, 2)
            hover = f"{strength(standing)}; rank {place(standing)}"
            points.append(Point(standing.model, "strength", standing.strength, label, hover))
    return interval_chart(points, "Strength (log odds)", "", "decimal")


def win_rate_points(ranking: Ranking) -> list[Point]:
    board = ranking.board("all")
    names = [standing.model for standing in board.standings[:MOST_IN_MATRIX]] if board else []
    points = []
    for first, second in product(names, names):
        share = ranking.win_rates.get((first, second), Share(reason="no vote"))
        label = "" if share.value is None else percent(share.value)
        points.append(Point(first, second, share, label, f"{first} against {second}: {share}", share.value is None))
    return points


def score_chart(ranking: Ranking, keep: int | None) -> Any:
    """By what the cut is made on. Graphs that could hold no cycle have no place on it."""
    table = ranking.scores(keep).query("chance > 0")
    by_score, top = bool((table["order"] == table["score"]).all()), max(table["order"], default=0)
    width = max(np.ceil(top / 40), 1) if by_score else top / 25 or 0.1
    places = ((table["order"] / width + 1e-9) // 1 * width).round(6)
    stacks = {"Kept by top_k": table["kept"], "Cut": 1 - table["kept"]}
    counts = {name: own.groupby(places).sum().to_dict() for name, own in stacks.items()}
    return count_chart(counts, width, "Score: bad cycles" if by_score else "Score ÷ chance score", "Graphs")


def caught_chart(shares: dict[str, Share]) -> Any:
    worst = sorted(shares.items(), key=lambda item: -(item[1].value or 0))[:8]
    points = [Point(name, "", share, percent(share.value or 0), str(share)) for name, share in worst]
    return interval_chart(points, "Triples of answers that form a bad cycle", "", "rate")


def keep_chart(ranking: Ranking) -> Any:
    curve = ranking.curve
    points = [Point(str(keep), "top_k", distance, "", f"K = {keep}: {distance}") for keep, distance in curve.items()]
    title = "Distance to the reference" if ranking.reference else "Distance to its resamples"
    return curve_chart(points, "K: graphs kept in each category", title, "decimal")


def recovery_chart(ranking: Ranking) -> Any:
    _, bounds, sizes, *curves = ranking.enough
    points = [
        Point(str(size), name, Bounded(value), "", f"{size} graphs: {percent(value)}")
        for name, curve in zip(("Any graphs", "Graphs without a 3-cycle"), curves, strict=True)
        for size, value in zip(sizes, curve, strict=True)
    ]
    lines = {f"Theorem {number}": bound for number, bound in enumerate(bounds or (), 1) if bound <= sizes[-1]}
    return curve_chart(points, "Graphs", "Simulated chance of the true order", "rate", lines)
