"""What weakens a ranking, in plain words."""

from collections import defaultdict
from collections.abc import Iterator

from ...prose import counted, percent
from . import selection
from .judging import own_judge
from .ranking import Ranking

_CLEAR_LEANING, _LEAST_AGREEMENT = 0.15, 0.5


def ranking_warnings(ranking: Ranking) -> list[str]:
    return [*_about_left_out(ranking), *_about_judge(ranking), *(() if ranking.votes.empty else _about_fit(ranking))]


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
        yield f"The judge failed on {counted(len(own), 'call')}, whose pairs have no vote. {own.iloc[0]}"
    if unread := int((table["outcome"].isna() & table["both_orders"]).sum()):
        yield f"No vote for {counted(unread, 'pair')}, since a verdict on it is unreadable."
    if ranking.votes.empty:
        yield "There is no vote, and so no ranking."


def _about_judge(ranking: Ranking) -> Iterator[str]:
    first, agreement = ranking.behaviour["prefers_first"], ranking.behaviour["agreement"]
    biased = first.value is not None and abs(first.value - 0.5) > _CLEAR_LEANING and first.excludes(0.5)
    if first.value is not None and agreement.value is not None and (biased or agreement.value < _LEAST_AGREEMENT):
        fault = "goes by position" if abs(first.value - 0.5) > _CLEAR_LEANING else "is erratic"
        yield (
            f"The judge {fault}: it prefers the answer shown first in {percent(first.value)} of its choices, and "
            f"its two orders agree on {percent(agreement.value)} of pairs. A disagreement counts as a tie, which pulls "
            "the strengths together."
        )
    longer = ranking.behaviour["prefers_longer"]
    if longer.value and longer.value > 0.5 + _CLEAR_LEANING and longer.excludes(0.5):
        wins = percent(longer.value)
        yield f"The judge prefers the longer answer in {wins} of wins, so the ranking may reward length."
    if warning := own_judge(set(ranking.given.table["by"]), ranking.graphs.models):
        yield warning


def _about_fit(ranking: Ranking) -> Iterator[str]:
    board = ranking.board("all")
    assert board, "there are votes"
    if not ranking.given.by_question:
        yield "There is no question column, so only the ranking over all votes is given. Cycles need one."
    if (ranking.votes["outcome"] == 0.5).all():
        yield "Every vote is a tie, so the models are all equal."
    if (questions := ranking.units.nunique()) < 10:
        yield f"With {counted(questions, 'question')}, the intervals are rough. A decision needs more."
    if (groups := len({standing.group for standing in board.standings})) > 1:
        yield f"The models fall into {groups} groups that never met. Each is ranked apart, and they cannot be compared."
    if names := [method for method, own in ranking.boards().items() if own.used_prior]:
        yield (
            f"In {' and '.join(names)}, some models are unbeaten or winless against the rest. A weak prior keeps "
            "their strengths finite, so the size of their lead means little."
        )
    if ranking.has_graphs and not (selection.cleanness(ranking.graphs.table) > 0).any():
        yield "No graph has weight, as none has fewer cycles than chance would give. So weighted equals all."
    if ranking.reference and (lacking := [name for name in ranking.graphs.models if name not in ranking.reference]):
        models = counted(len(lacking), "model")
        yield f"The reference lacks {models}, such as {lacking[0]}. The distances leave them out."
