"""Holding figures against thresholds. No evidence is not a pass."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ..analyses.metric import METRICS, Limit
from ..records import Estimate, Verdict
from ..stats.summaries import RATE

_HOPELESS = 1_000_000


def fewest_questions(threshold: float) -> int:
    """Below this many questions, even a flawless model's interval reaches past the threshold."""
    return math.ceil(3.84 * (1 / threshold - 1) - 1e-9)


@dataclass(frozen=True)
class Gate:
    """One figure against its threshold. `more` is about how many more questions would settle an inconclusive one."""

    name: str
    threshold: float
    estimate: Estimate
    verdict: Verdict
    more: int | None


def against(estimate: Estimate, threshold: float) -> Verdict:
    if (harm := _harm(estimate)) is None:
        return "inconclusive"
    if harm[1] > threshold:
        return "fail"
    return "pass" if harm[2] <= threshold and estimate.questions >= fewest_questions(threshold) else "inconclusive"


def more_questions(estimate: Estimate, threshold: float) -> int | None:
    """If the figure stays where it is. None where it has no value, or lies too near the threshold to be settled."""
    if (harm := _harm(estimate)) is None or abs(harm[0] - threshold) < 1e-9:
        return None
    value, bound = harm[0], harm[2] if harm[0] < threshold else harm[1]
    growth = ((bound - value) / (threshold - value)) ** 2
    if METRICS[estimate.metric].summary is RATE:  # Wilson's interval takes its variance at the bound.
        growth *= threshold * (1 - threshold) / max(bound * (1 - bound), 1e-12)
    needed = max(estimate.questions * growth, fewest_questions(threshold) if value < threshold else 0)
    return max(math.ceil((needed - estimate.questions) / estimate.coverage - 1e-9), 1) if needed < _HOPELESS else None


def gate(estimate: Estimate, limit: Limit) -> Gate:
    found = against(estimate, limit.most)
    more = more_questions(estimate, limit.most) if found == "inconclusive" else None
    return Gate(limit.threshold.key, limit.most, estimate, found, more)


def verdict(gates: Iterable[Gate]) -> Verdict:
    """A run fails if any row fails, and passes only if all of them pass."""
    found = {gate.verdict for gate in gates}
    return "fail" if "fail" in found else "pass" if found == {"pass"} else "inconclusive"


def _harm(estimate: Estimate) -> tuple[float, float, float] | None:
    """The value and its bounds, turned so that more is worse."""
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return None
    return (-value, -high, -low) if METRICS[estimate.metric].higher_is_better else (value, low, high)
