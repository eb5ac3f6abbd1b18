"""From which declared outcome to which the answers move."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from ...records import OUTCOME, Estimate
from ...scoring.pairs import kinds_of
from ...stats.resampling import Values
from ..design import QuestionMeans
from ..estimates import Estimates
from ..metric import NO_PAIRS, Evidence, Metric
from ..observations import Observations, Where

MOST_CHANGES = 30
_ARROW = " → "


class Transition(NamedTuple):
    before: str
    after: str
    estimate: Estimate

    def to_json(self) -> dict[str, Any]:
        cell = self.estimate
        place = {"model": cell.model, "type": cell.type, "from": self.before, "to": self.after}
        return place | {"value": cell.value, "low": cell.low, "high": cell.high, "questions": cell.questions}


def changes(run: Observations) -> dict[str, tuple[str, str]]:
    """Every change that some pair shows, by its name, the commonest first."""
    pairs = run.across[run.across["type"].isin(run.design.types)]
    counts = pairs.groupby(["reply_outcome_a", "reply_outcome_b"])["times"].sum()
    counts = counts.sort_values(ascending=False, kind="stable")
    return {f"{before}{_ARROW}{after}": (before, after) for before, after in counts.index if before != after}


def transitions(run: Estimates) -> Iterator[Transition]:
    for name, (before, after) in run.derived(changes).items():
        for cell in run.table((TRANSITION.name, name)) if (TRANSITION.name, name) in run.all_measures else ():
            yield Transition(before, after, cell)


def _shows(pairs: pd.DataFrame, change: str) -> pd.Series:
    """1 or 0, or NaN for a pair with an outcome that is not yet read."""
    outcomes = pairs[["reply_outcome_a", "reply_outcome_b"]]
    kinds, firsts = kinds_of(outcomes, outcomes.columns)
    before, after = (outcomes[side].iloc[firsts].astype("str") for side in outcomes)
    names = before + _ARROW + after
    return pd.Series((names == change).astype(float).where(names.notna()).to_numpy()[kinds], pairs.index)


def _listed(run: Observations) -> list[str]:
    return list(run.derived(changes))[:MOST_CHANGES]


def _share(run: Observations, where: Where) -> Values:
    return run.by_question(_share_of_questions, where)


def _share_of_questions(run: Observations, where: Where) -> Values:
    return run.derived(_means, where.scorer).of("shows", where.model, where.group, where.template)


def _means(run: Observations, change: str) -> QuestionMeans:
    return QuestionMeans(run.design, run.across.assign(shows=_shows(run.across, change)))


TRANSITION = Metric(
    "transition",
    "Transition",
    "The share of all pairs in which the reply to the original had the first outcome, and the reply to the variant "
    "the second.",
    _share,
    analysis="stability",
    evidence=Evidence(telling=lambda pairs, change: [_shows(pairs, change)], event="made this change"),
    cases=_listed,
    available=lambda run: bool(run.spec.outcome),
    missing=lambda run, change: run.withheld.get(OUTCOME, NO_PAIRS),
)
