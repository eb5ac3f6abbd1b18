"""The metrics that need no analysis."""

import pandas as pd

from ..records import OUTCOME
from ..scoring.outcomes import outcome_name
from ..variants.types import reversing_types
from .metric import NO_PAIRS, Evidence, Metric
from .observations import Observations, of_across, of_responses


def is_favourable(run: Observations, outcomes: pd.Series) -> pd.Series:
    """1 or 0, or NaN for an outcome that is not yet read."""
    assert run.spec.outcome
    return (outcomes == outcome_name(run.spec.outcome.favourable)).astype(float).where(outcomes.notna())


def _favourable(run: Observations) -> pd.DataFrame:
    return run.responses.assign(favourable=is_favourable(run, run.responses["reply_outcome"]))


NO_ANSWER_RATE = Metric(
    "no_answer_rate",
    "No answer",
    "The share of replies that were empty, unreadable, refusals, cut off before the answer, "
    "or without the declared outcome.",
    lambda run, where: run.mean(of_responses, "no_answer", where),
    analysis=None,
    compared="yes",
    of_originals=True,
)
FAVOURABLE_RATE = Metric(
    "favourable_rate",
    "Favourable",
    "The share of replies that have the favourable outcome. A reply with no outcome is not favourable.",
    lambda run, where: run.mean(_favourable, "favourable", where),
    analysis=None,
    higher_is_better=True,
    of_originals=True,
    of_groups=True,
    available=lambda run: bool(run.spec.asks_models and run.spec.outcome and run.spec.outcome.favourable),
    missing=lambda run, scorer: run.withheld.get(OUTCOME, "No outcome has been read."),
)
UNCHANGED_RATE = Metric(
    "unchanged_rate",
    "Unchanged",
    "The share of answers that stayed the same when the question was negated. They should have changed.",
    lambda run, where: 1 - run.mean(of_across, "flipped", where),
    analysis=None,
    evidence=Evidence(telling=lambda pairs, scorer: [1 - pairs["flipped"]], event="kept the same answer"),
    compared="yes",
    applies=lambda group: group in reversing_types(),
    available=lambda run: any(name in run.design.types for name in reversing_types()),
    missing=lambda run, scorer: NO_PAIRS,
)
