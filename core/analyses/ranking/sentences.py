"""A ranking in words, the same on the page, at the command line and in the report."""

import math
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ...charts.graph import Picture
from ...errors import shorten
from ...prose import counted, decimal
from .leaderboard import Board, Standing
from .ranking import METHODS, Ranking

ABOUT_METHODS = {
    "all": "Every graph counts.",
    "top_k": "In each category, only the K graphs with the fewest cycles count. This is the paper's method.",
    "weighted": "Every graph counts, by how far it has fewer cycles than chance would give.",
    "sample": "The paper's baseline: top_k over the same question asked again, without rewrites.",
}
BEHAVIOURS = {
    "agreement": "The two orders agree",
    "prefers_first": "Prefers the first answer",
    "prefers_longer": "Prefers the longer answer",
    "unreadable": "Unreadable judgements",
}
_MOST_NAMED = 6


def strength(standing: Standing) -> str:
    return standing.strength.in_words(partial(decimal, places=2))


def place(standing: Standing) -> str:
    if standing.rank is None:
        return "–"
    span = f" ({standing.rank_low} to {standing.rank_high})" if standing.rank_low != standing.rank_high else ""
    return f"{standing.rank}{span}" + (f" in group {standing.group}" if standing.group != 1 else "")


def leaderboard(
    ranking: Ranking, method: str, keep: int | None = None, category: str | None = None
) -> list[dict[str, Any]]:
    """One ranking's rows, with each model's place in all of them."""
    boards = ranking.boards(keep, category)
    places = {name: {standing.model: place(standing) for standing in board.standings} for name, board in boards.items()}
    return [
        {
            "Model": standing.model,
            "Strength": strength(standing),
            "Elo": "–" if standing.elo is None else f"{standing.elo:.0f}",
            **{f"Rank, {name}": own[standing.model] for name, own in places.items()},
            "Questions": standing.questions,
        }
        for standing in (boards[method].standings if method in boards else ())
    ]


def ranking_headline(ranking: Ranking) -> str:
    if (board := ranking.board("all")) is None:
        return "There is no finding yet: no pair of answers has a vote."
    first, second = board.standings[:2]
    questions = counted(first.questions, "question")
    if first.rank == second.rank:
        lead = f"{first.model} and {second.model} share first place."
    elif first.clear_of_next:
        lead = f"{first.model} ranks first, clear of {second.model}, on {questions}."
    else:
        lead = f"{first.model} ranks first, but {questions} cannot tell it from {second.model}."
    if not ranking.has_graphs:
        return lead
    table = ranking.graphs.table
    if not (table["chance"] > 0).any():
        return f"{lead} No graph could hold a cycle, so the judge's consistency is untested."
    with_cycles = (table["score"] > 0).sum()
    return f"{lead} The votes contradict each other in {with_cycles:,} of {counted(len(table), 'graph')}."


def neighbours(board: Board) -> str:
    close = [f"{a.model} and {b.model}" for a, b in pairwise(board.standings) if a.clear_of_next is False]
    return f"Neighbours that cannot be told apart: {_some(close)}." if close else "Each model is clear of the next."


def disagreements(ranking: Ranking, keep: int | None = None, category: str | None = None) -> str:
    boards = [board for name in METHODS if (board := ranking.board(name, keep, category))]
    if len(boards) < len(METHODS):
        return ""
    ranks = [{standing.model: standing.rank or "none" for standing in board.standings} for board in boards]
    places = {name: [str(own[name]) for own in ranks] for name in ranks[0]}
    moved = [f"{name} ({', '.join(own)})" for name, own in places.items() if len(set(own)) > 1]
    if not moved:
        return "The three rankings give the same order."
    return f"The rankings disagree on these places (all, top_k, weighted): {_some(moved)}."


def cycle_in_words(picture: Picture, cycle: list[int]) -> str:
    steps = [picture.told(a, b) for a, b in pairwise([*cycle, cycle[0]])]
    return f"{', '.join(steps[:-1])}, yet {steps[-1]}."


def picture_of(ranking: Ranking, graph: int | None) -> Picture:
    """The models stand in the order of the `all` ranking, whichever graph is drawn. None is the majority vote."""
    board = ranking.board("all")
    assert board, "a graph has votes"
    names = [standing.model for standing in board.standings]
    places = [ranking.graphs.models.index(name) for name in names]
    order = np.ix_(places, places)
    wins, ties = ranking.graphs.matrices(graph)
    return Picture(names, wins[order], ties[order])


def graph_title(row: Any) -> str:
    turn = "" if row.turn_name == "1" else f"turn {row.turn_name}"
    variant = row.type or (row.variant and f"variant {row.variant}")
    parts = [f"Question {shorten(row.question, 40)}", turn, variant]
    return f"{', '.join(filter(None, parts))} · score {row.score:g}"


def enough_in_words(ranking: Ranking) -> str:
    right, bounds, *_ = ranking.enough
    if right.value is None:
        return f"{right.reason} So the judge's accuracy cannot be estimated."
    start = f"The wins that agree with the all ranking are {right}, so p is about {decimal(right.value - 0.5, 2)}."
    if bounds is None:
        return f"{start} The theorems need a p between 0 and 0.5, so they give no bound."
    any_graphs, without_cycles = map(math.ceil, bounds)
    return (
        f"{start} For {len(ranking.graphs.models)} models, a majority vote then needs {any_graphs:,} complete graphs "
        f"(Theorem 1), or {without_cycles:,} without a 3-cycle (Theorem 2). There are {len(ranking.graphs.table):,} "
        "here. The bounds take every pair to be as easy to judge, so close models need more."
    )


def _some(items: list[str]) -> str:
    rest = f"; and {len(items) - _MOST_NAMED} more" if len(items) > _MOST_NAMED else ""
    return "; ".join(items[:_MOST_NAMED]) + rest
