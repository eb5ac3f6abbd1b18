"""One comparison graph as it is drawn and told."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ...charts.graph import MOST_NAMED, Picture
from ...errors import shorten
from ...prose import capitalised, percent
from ...stats.resampling import Values
from ..wording import type_name
from .prompts import is_id
from .sentences import METHOD_TITLES
from .view import View

MOST_IN_MAJORITY = 60


def picture_of(view: View, graph: int) -> Picture:
    """Among very many models, it holds only those that have a vote on the graph's question."""
    graphs = view.ranking.graphs
    models = graphs.models
    if len(models) > MOST_NAMED:
        votes = graphs.votes[graphs.votes["question"] == graphs.table["question"].iloc[graph]]
        models = [*votes["model_a"], *votes["model_b"]]
    return _picture(view, set(models), 1.0 * (graphs.table.index == graph))


def majority_picture(view: View) -> Picture:
    """The majority vote over the graphs that count in the view. Among very many models, it holds the leaders."""
    assert view.board, "a graph has votes"
    return _picture(view, {standing.model for standing in view.board.ranked[:MOST_IN_MAJORITY]}, view.weights)


def _picture(view: View, models: set[str], weights: Values) -> Picture:
    """The models stand in the order of the view's leaderboard, and bear the number of their row in it."""
    assert view.board, "a graph has votes"
    rows = {standing.model: row for row, standing in enumerate(view.board.standings, 1) if standing.model in models}
    places = [view.ranking.graphs.models.index(model) for model in rows]
    wins, ties = (matrix[np.ix_(places, places)] for matrix in view.ranking.graphs.matrices(weights))
    return Picture(list(rows), list(rows.values()), wins, ties, view.ranking.graphs.models)


def votes_in(view: View, graph: int, first: str, second: str) -> pd.DataFrame:
    """One graph's votes on a pair, whether or not it counts in the view."""
    votes = view.uncut.votes_on(first, second)
    return votes[view.ranking.graphs.owners[votes.index] == graph]


def cycle_in_words(picture: Picture, cycle: list[int]) -> str:
    steps = [picture.told(a, b) for a, b in pairwise([*cycle, cycle[0]])]
    return f"{', '.join(steps[:-1])}, yet {steps[-1]}."


def question_name(question: str, asked: str) -> str:
    """ "question 81"; or the start of its text in quotes, where it has no other id."""
    is_text = question in asked and not is_id(question)
    return f"question “{shorten(question, 40)}”" if is_text else f"question {shorten(question, 40)}"


def graph_title(row: Any) -> str:
    question = capitalised(question_name(row.question, row.asked))
    return f"{', '.join([question, *_wording(row)])} · score {row.score:g}"


def sibling_title(row: Any) -> str:
    """Among the graphs of one question."""
    return f"{capitalised(', '.join(_wording(row))) or 'Turn 1'} · score {row.score:g}"


def _wording(row: Any) -> list[str]:
    turn = "" if row.turn_name == "1" else f"turn {row.turn_name}"
    variant = (row.type and type_name(row.type)) or (row.variant and f"variant {row.variant}")
    return [part for part in (turn, variant) if part]


def weight_in_words(view: View, graph: int) -> str:
    """What the view's method does with a graph. Nothing, where every graph counts alike."""
    weight, method = float(view.weights[graph]), METHOD_TITLES[view.method]
    if not view.keeps_some:
        return f"Its weight is {percent(weight)}." if view.is_cut else ""
    if 0 < weight < 1:
        return f"Tied at the cut of {method}, so it counts for {percent(weight)}."
    return f"Kept by {method}." if weight else f"Cut by {method}."
