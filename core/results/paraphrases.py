"""What the uncontrolled paraphrases really changed (AUGMENT's Figure 3)."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..analyses.design import Design
from ..records import Variant
from ..stats.resampling import rate_interval

NONE = "none"


@dataclass(frozen=True)
class Resemblance:
    """The share of uncontrolled paraphrases that pass one controlled type's adherence check, or none of them."""

    type: str
    value: float
    low: float
    high: float
    variants: int
    questions: int


def resembles(variant: Variant) -> list[str] | None:
    """None if the variant has not been classified."""
    found = variant.checks.get("adherence", {}).get("resembles")
    return None if found is None else found or [NONE]


def resemblances(design: Design, variants: Iterable[Variant], types: Iterable[str]) -> list[Resemblance]:
    by_question = defaultdict(list)
    for variant in variants:
        if found := resembles(variant):
            by_question[variant.question].append(found)
    used = np.array([id_ in by_question for id_ in design.questions])
    lists = [by_question[id_] for id_ in design.questions if id_ in by_question]
    shares = []
    for name in (*types, NONE) if lists else ():
        values = np.array([np.mean([name in found for found in own]) for own in lists])
        count = sum(name in found for own in lists for found in own)
        interval = rate_interval(values, design.seed, design.units(used))
        shares.append(Resemblance(name, float(values.mean()), *interval, count, len(lists)))
    return shares
