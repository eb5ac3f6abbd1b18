"""Holding figures against thresholds. No evidence is not a pass."""

import math
from collections.abc import Iterable

from ..records import Estimate, Verdict

# The metric that each threshold limits. A drop in accuracy is a negative change.
LIMITED = {"pdr": "pdr", "flip_rate": "flip_rate", "accuracy_drop": "accuracy_change"}


def fewest_questions(threshold: float) -> int:
    """Below this many questions, even a flawless model's interval reaches past the threshold."""
    return math.ceil(3.84 * (1 / threshold - 1) - 1e-9)


def against(estimate: Estimate, threshold: float) -> Verdict:
    if estimate.low is None or estimate.high is None:
        return "inconclusive"
    low, high = (
        (-estimate.high, -estimate.low) if estimate.metric == "accuracy_change" else (estimate.low, estimate.high)
    )
    if low > threshold:
        return "fail"
    return "pass" if high <= threshold and estimate.questions >= fewest_questions(threshold) else "inconclusive"


def verdict(estimates: Iterable[Estimate], thresholds: dict[str, float], types: list[str]) -> Verdict | None:
    """A run fails if any model × type row fails, and passes only if all of them pass."""
    if not thresholds:
        return None
    thresholds = {LIMITED[name]: value for name, value in thresholds.items()}
    found = {
        against(each, thresholds[each.metric])
        for each in estimates
        if each.metric in thresholds and each.type in types and each.template is None and each.subset is None
    }
    return "fail" if "fail" in found else "pass" if found == {"pass"} else "inconclusive"
