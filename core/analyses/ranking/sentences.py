"""A ranking in words, the same on the page, at the command line and in the report."""

import math
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from ...errors import shorten
from ...prose import agreeing, counted, decimal, exact
from .leaderboard import Board, Standing
from .ranking import METHODS, Ranking
from .reference import Reference
from .view import View

METHOD_TITLES = {"all": "All votes", "top_k": "Top K", "weighted": "Weighted", "sample": "Top K of repeats"}
ABOUT_METHODS = {
    "all": "Every graph counts.",
    "top_k": "In each category, only the K graphs with the fewest cycles count. This is the paper's method.",
    "weighted": "Every graph counts, by how far it has fewer cycles than chance would give.",
    "sample": "The paper's baseline: Top K over the same question asked again, without rewrites.",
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


def category_name(category: str) -> str:
    return category or "(no category)"


def in_category(view: View) -> str:
    """The end of a sentence about the graphs."""
    if view.category is None:
        return ""
    return f" in the category “{shorten(view.category)}”" if view.category else " without a category"


def graphs_in_words(view: View) -> str:
    """What the view's figures rest on."""
    if view.keeps_some:
        kept = f"the graphs{in_category(view)} that {METHOD_TITLES[view.method]} keeps"
        return f"{kept} at K = {view.keep:,}" if view.keep else f"the half of {kept}"
    return f"every graph{in_category(view)}" + (", each by its weight" if view.is_cut else "")


def ranking_title(view: View) -> str:
    keep = f" at K = {view.keep:,}" if view.keep and view.keeps_some else ""
    return f"{METHOD_TITLES[view.method]}{keep}{in_category(view)}"


def rank_heading(method: str) -> str:
    return f"Rank: {METHOD_TITLES[method]}"


def leaderboard(view: View) -> list[dict[str, Any]]:
    """One ranking's rows, with each model's place in all of them."""
    boards = view.boards
    places = {name: {standing.model: place(standing) for standing in board.standings} for name, board in boards.items()}
    return [
        {
            "Model": standing.model,
            "Strength": strength(standing),
            "Elo": "–" if standing.elo is None else f"{standing.elo:.0f}",
            **{rank_heading(name): own[standing.model] for name, own in places.items()},
            "Questions": standing.questions,
        }
        for standing in (view.board.standings if view.board else ())
    ]


def ranking_headline(view: View) -> str:
    if view.ranking.votes.empty:
        return "There is no finding yet: no pair of answers has a vote."
    if (board := view.board) is None:
        return f"The ranking “{METHOD_TITLES[view.method]}” has no graph{in_category(view)}."
    first, second = board.standings[:2]
    questions = counted(first.questions, "question")
    if first.rank == second.rank:
        lead = f"{first.model} and {second.model} share first place."
    elif first.clear_of_next:
        lead = f"{first.model} ranks first, clear of {second.model}, on {questions}."
    else:
        lead = f"{first.model} ranks first, but {questions} cannot tell it from {second.model}."
    if not view.ranking.has_graphs:
        return lead
    if view.is_cut or view.category is not None:
        lead = f"Over {graphs_in_words(view)}: {lead}"
    table = view.scores
    if not (table["chance"] > 0).any():
        return f"{lead} No graph could hold a cycle, so the judge's consistency is untested."
    has_cycle, is_used = table["score"] > 0, view.weights[table.index] > 0
    cycles = f"The votes contradict each other in {has_cycle.sum():,} of {counted(len(table), 'graph')}"
    if is_used.all():
        return f"{lead} {cycles}."
    counts = int(is_used.sum())
    used = f"the {counts:,} that {agreeing(counts, 'counts', 'count')} here"
    return f"{lead} {cycles}, and in {has_cycle[is_used].sum():,} of {used}."


def neighbours(board: Board) -> str:
    close = [f"{a.model} and {b.model}" for a, b in pairwise(board.standings) if a.clear_of_next is False]
    return f"Neighbours that cannot be told apart: {_some(close)}." if close else "Each model is clear of the next."


def distance_in_words(ranking: Ranking, board: Board) -> str:
    """With how many models it is over, where that is not all of them."""
    distance, models = ranking.distance(board), len(ranking.graphs.models)
    is_partial = distance.value is not None and distance.models < models
    return f"{distance}, over {distance.models} of the {models} models" if is_partial else str(distance)


def pairing_in_words(reference: Reference, pairing: Mapping[str, str]) -> str:
    models, names = counted(len(reference.models), "ranked model"), counted(len(reference.scores), "name")
    return f"Paired: {len(pairing):,} of the {models}. The reference has {names}."


def disagreements(view: View) -> str:
    boards = [board for name, board in view.boards.items() if name in METHODS]
    if len(boards) < len(METHODS):
        return ""
    ranks = [{standing.model: standing.rank or "none" for standing in board.standings} for board in boards]
    places = {name: [str(own[name]) for own in ranks] for name in ranks[0]}
    moved = [f"{name} ({', '.join(own)})" for name, own in places.items() if len(set(own)) > 1]
    if not moved:
        return "The three rankings give the same order."
    titles = ", ".join(METHOD_TITLES[name] for name in view.boards if name in METHODS)
    return f"The rankings disagree on these places ({titles}): {_some(moved)}."


def enough_in_words(view: View) -> str:
    right, bounds, *_ = view.enough
    if right.value is None:
        return f"{right.reason} So the judge's accuracy cannot be estimated."
    wins = f"The wins{in_category(view)} that agree with the ranking by all votes are {right}"
    start = f"{wins}, so p is about {decimal(right.value - 0.5, 2)}."
    if bounds is None:
        return f"{start} The theorems need a p between 0 and 0.5, so they give no bound."
    any_graphs, without_cycles = map(math.ceil, bounds)
    assert view.uncut.board, "there are wins"
    kept = f", of which {METHOD_TITLES[view.method]} keeps {exact(round(view.weights.sum(), 1))}"
    return (
        f"{start} For {len(view.uncut.board.ranked)} models, a majority vote then needs "
        f"{counted(any_graphs, 'complete graph')} (Theorem 1), or {without_cycles:,} without a 3-cycle (Theorem 2). "
        f"There {agreeing(len(view.scores), 'is', 'are')} {len(view.scores):,} here{kept if view.keeps_some else ''}. "
        "The bounds take every pair to be as easy to judge, so close models need more."
    )


def _some(items: list[str]) -> str:
    rest = f"; and {len(items) - _MOST_NAMED} more" if len(items) > _MOST_NAMED else ""
    return "; ".join(items[:_MOST_NAMED]) + rest
