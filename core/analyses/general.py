"""The metrics that need no analysis."""

from ..variants.types import reversing_types
from .metric import NO_PAIRS, Evidence, Metric
from .observations import of_across, of_responses

NO_ANSWER_RATE = Metric(
    "no_answer_rate",
    "No answer",
    "The share of replies that were empty, unreadable, refusals, or cut off before the answer.",
    lambda run, where: run.mean(of_responses, "no_answer", where),
    analysis=None,
    of_originals=True,
)
UNCHANGED_RATE = Metric(
    "unchanged_rate",
    "Unchanged",
    "The share of answers that stayed the same when the question was negated. They should have changed.",
    lambda run, where: 1 - run.mean(of_across, "flipped", where),
    analysis=None,
    evidence=Evidence(telling=lambda pairs, scorer: [1 - pairs["flipped"]]),
    compared="yes",
    applies=lambda group: group in reversing_types(),
    available=lambda run: any(name in run.design.types for name in reversing_types()),
    missing=lambda run, scorer: NO_PAIRS,
)
