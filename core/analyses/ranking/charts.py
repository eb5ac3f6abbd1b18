"""A ranking's charts, the same on the page and in the report."""

from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from ...charts.curves import count_chart, curve_chart
from ...charts.heatmap import heatmap
from ...charts.intervals import interval_chart
from ...charts.points import Point
from ...prose import counted, decimal, percent
from ...records import Bounded
from ...stats.shares import Share
from .leaderboard import Board
from .sentences import METHOD_TITLES, category_name, place, strength
from .view import View

_MOST_CAUGHT = 8


def strength_chart(board: Board, part: slice = slice(None)) -> Any:
    points = []
    for standing in board.ranked[part]:
        hover = f"{strength(standing)}; rank {place(standing)}"
        label = decimal(standing.strength.value or 0, 2)
        points.append(Point(standing.model, "strength", standing.strength, label, hover))
    return interval_chart(
        points, "Strength (log odds)", "", "decimal", [standing.model for standing in board.standings]
    )


def win_rate_points(view: View) -> list[Point]:
    points = []
    for first, second in permutations(view.leaders, 2):
        share = view.win_rates.get((first, second), Share(reason="no vote"))
        label = "–" if share.value is None else percent(share.value)
        points.append(Point(first, second, share, label, f"{first} against {second}: {share}", share.value is None))
    return points


def win_rate_chart(view: View) -> Any:
    return heatmap(win_rate_points(view), "Win rate", "odds", 1, view.ranking.graphs.models, "below")


def score_chart(view: View) -> Any:
    """By what the cut is made on. Graphs that could hold no cycle have no place on it."""
    table, cutter = view.scores.query("chance > 0"), view.method if view.keeps_some else "top_k"
    by_score, top = bool((table["order"] == table["score"]).all()), max(table["order"], default=0)
    width = max(np.ceil(top / 40), 1) if by_score else top / 25 or 0.1
    places = ((table["order"] / width + 1e-9) // 1 * width).round(6)
    kept = pd.Series(view.ranking.weights(cutter, view.keep, view.category))[table.index]
    stacks = {f"Kept by {METHOD_TITLES[cutter]}": kept, "Cut": 1 - kept}
    counts = {name: own.groupby(places).sum().to_dict() for name, own in stacks.items()}
    return count_chart(counts, width, "Score: bad cycles" if by_score else "Score ÷ chance score", "Graphs")


def caught_chart(view: View, kind: str) -> Any:
    """The worst over every graph. Graphs are cut for their cycles, so a figure after the cut never stands alone."""
    shares = view.uncut.caught[kind]
    worst = sorted(shares, key=lambda name: -(shares[name].value or 0))[:_MOST_CAUGHT]
    series = {METHOD_TITLES["all"]: shares, METHOD_TITLES[view.method]: view.caught[kind]}
    points = [
        Point(category_name(name), method, own[name], percent(own[name].value or 0), f"{method}: {own[name]}")
        for method, own in series.items()
        for name in worst
        if name in own
    ]
    names = view.ranking.graphs.models if kind == "model" else view.ranking.categories
    return interval_chart(points, "Triples of answers that form a bad cycle", "", "rate", names)


def keep_chart(view: View) -> Any:
    name = METHOD_TITLES["top_k"]
    points = [Point(str(keep), name, found, "", f"K = {keep}: {found}") for keep, found in view.curve.items()]
    title = "Distance to the reference" if view.ranking.reference else "Distance to its resamples"
    lines = {f"K = {view.keep}": view.keep} if view.keep else {}
    return curve_chart(points, "K: graphs kept in each category", title, "decimal", lines)


def recovery_chart(view: View) -> Any:
    _, bounds, sizes, *curves = view.enough
    points = [
        Point(str(size), name, Bounded(value), "", f"{counted(size, 'graph')}: {percent(value)}")
        for name, curve in zip(("Any graphs", "Graphs without a 3-cycle (simulated)"), curves, strict=True)
        for size, value in zip(sizes, curve, strict=True)
    ]
    lines = {f"Theorem {number}": bound for number, bound in enumerate(bounds or (), 1) if bound <= sizes[-1]}
    return curve_chart(points, "Graphs", "Chance of the true order", "rate", lines)
