"""Holding figures against thresholds. No evidence is not a pass."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ..records import Estimate, Verdict

# The metric that each threshold limits. A drop in accuracy is a negative change.
LIMITED = {"pdr": "pdr", "flip_rate": "flip_rate", "accuracy_drop": "accuracy_change"}
_HOPELESS = 1_000_000


def fewest_questions(threshold: float) -> int:
    """Below this many questions, even a flawless model's interval reaches past the threshold."""
    return math.ceil(3.84 * (1 / threshold - 1) - 1e-9)


@dataclass(frozen=True)
class Check:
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
    if estimate.metric == "flip_rate":  # Wilson's interval takes its variance at the bound.
        growth *= threshold * (1 - threshold) / max(bound * (1 - bound), 1e-12)
    needed = max(estimate.questions * growth, fewest_questions(threshold) if value < threshold else 0)
    return max(math.ceil((needed - estimate.questions) / estimate.coverage - 1e-9), 1) if needed < _HOPELESS else None


def checks(estimates: Iterable[Estimate], thresholds: dict[str, float], types: list[str]) -> list[Check]:
    """One for each model × type row and threshold."""
    return [
        Check(name, limit, each, found, more_questions(each, limit) if found == "inconclusive" else None)
        for each in estimates
        for name, limit in thresholds.items()
        if each.metric == LIMITED[name] and each.type in types and each.template is None and each.subset is None
        for found in [against(each, limit)]
    ]


def verdict(rows: Iterable[Check]) -> Verdict:
    """A run fails if any row fails, and passes only if all of them pass."""
    found = {each.verdict for each in rows}
    return "fail" if "fail" in found else "pass" if found == {"pass"} else "inconclusive"


def _harm(estimate: Estimate) -> tuple[float, float, float] | None:
    """The value and its bounds, turned so that more is worse."""
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return None
    return (-value, -high, -low) if estimate.metric == "accuracy_change" else (value, low, high)
