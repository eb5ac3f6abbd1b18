"""What weakens a ranking, in plain words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...prose import counted, listed, percent
from . import selection
from .judging import own_judge
from .ranking import Ranking
from .sentences import METHOD_TITLES
from .view import View

_CLEAR_LEANING, _LEAST_AGREEMENT = 0.15, 0.5


def ranking_warnings(ranking: Ranking) -> list[str]:
    return view_warnings(ranking.view())


def view_warnings(view: View) -> list[str]:
    """The judge is weighed on every graph of the category, since cutting graphs would hide its faults."""
    return [*_about_left_out(view.ranking), *_about_judge(view.uncut), *_about_fit(view)]


def run_warnings(warnings: Iterable[str], view: View) -> list[str]:
    """A run's warnings, with those about its whole ranking changed for this view's."""
    of_whole = ranking_warnings(view.ranking)
    return [*(warning for warning in warnings if warning not in of_whole), *view_warnings(view)]


def _about_left_out(ranking: Ranking) -> Iterator[str]:
    table, missing = ranking.given.table, ranking.given.missing
    if same := int((table["model_a"] == table["model_b"]).sum()):
        yield f"Left out: {counted(same, 'vote')} in which a model is compared with itself."
    spellings = defaultdict(list)
    for name in ranking.graphs.models:
        spellings[name.casefold()].append(name)
    if twins := [names for _, names in sorted(spellings.items()) if len(names) > 1]:
        yield f"{' and '.join(twins[0])} are ranked as different models. If they are one, give it one spelling."
    if len(missing):
        names = ", ".join(f"{name} {count:,}" for name, count in missing["model"].value_counts().items())
        yield f"Left out: the pairs of {counted(len(missing), 'missing answer')} ({names})."
    errors = ranking.given.errors["error"]
    for _, own in errors.groupby(errors.str[:20]):
        yield f"The judge failed on {counted(len(own), 'call')}. Such a call's pair has no vote. {own.iloc[0]}"
    if unread := int((table["outcome"].isna() & (table["both_orders"] | errors.empty)).sum()):
        yield f"No vote for {counted(unread, 'pair')}, because of an unreadable verdict."
    if ranking.votes.empty:
        yield "There is no vote, and so no ranking."


def _about_judge(view: View) -> Iterator[str]:
    first, agreement = view.behaviour["prefers_first"], view.behaviour["agreement"]
    biased = first.value is not None and abs(first.value - 0.5) > _CLEAR_LEANING and first.excludes(0.5)
    if first.value is not None and agreement.value is not None and (biased or agreement.value < _LEAST_AGREEMENT):
        fault = "goes by position" if abs(first.value - 0.5) > _CLEAR_LEANING else "is erratic"
        yield (
            f"The judge {fault}: it prefers the answer shown first in {percent(first.value)} of its choices, and "
            f"its two orders agree on {percent(agreement.value)} of pairs. A disagreement counts as a tie, which pulls "
            "the strengths together."
        )
    longer = view.behaviour["prefers_longer"]
    if longer.value and longer.value > 0.5 + _CLEAR_LEANING and longer.excludes(0.5):
        wins = percent(longer.value)
        yield f"The judge prefers the longer answer in {wins} of wins, so the ranking may reward length."
    if warning := own_judge(set(view.ranking.given.table["by"]), view.ranking.graphs.models):
        yield warning


def _about_fit(view: View) -> Iterator[str]:
    ranking, board = view.ranking, view.board
    if board is None:
        return
    if not ranking.given.by_question:
        yield "There is no question column, so only the ranking over all votes is given. Cycles need one."
    if (view.votes["outcome"] == 0.5).all():
        yield "Every vote is a tie, so the models are all equal."
    if (questions := view.votes["unit"].nunique()) < 10:
        yield f"With {counted(questions, 'question')}, the intervals are rough. A decision needs more."
    if (groups := len({standing.group for standing in board.ranked})) > 1:
        yield f"The models fall into {groups} groups that never met. Each is ranked apart, and they cannot be compared."
    if absent := board.standings[len(board.ranked) :]:
        models = counted(len(absent), "model")
        yield f"Not ranked, for lack of a vote in these graphs: {models}, such as {absent[0].model}."
    if names := [METHOD_TITLES[method] for method, own in view.boards.items() if own.used_prior]:
        yield (
            f"Under {listed(names)}, some models are unbeaten or winless against the rest. A weak prior keeps "
            "their strengths finite, so the size of their lead means little."
        )
    if ranking.has_graphs and not (selection.cleanness(view.scores) > 0).any():
        yield "No graph has weight, as none has fewer cycles than chance would give. So Weighted equals All votes."
    if ranking.reference:
        yield from ranking.reference.warnings()
