"""What the uncontrolled paraphrases really changed (AUGMENT's Figure 3)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..analyses.design import Design
from ..analyses.wording import type_name
from ..records import Variant
from ..stats.shares import Share, share_of
from ..variants.types import CONTROLLED_TYPES

NONE = "none"


def resembles(variant: Variant) -> list[str] | None:
    """None if the variant has not been classified."""
    found = variant.checks.get("adherence", {}).get("resembles")
    return None if found is None else found or [NONE]


def resemblances(design: Design, variants: Iterable[Variant]) -> dict[str, Share]:
    """The share that pass each controlled type's adherence check, and the share that pass none."""
    by_question = defaultdict(list)
    for variant in variants:
        if found := resembles(variant):
            by_question[variant.question].append(found)
    used = np.array([id_ in by_question for id_ in design.questions])
    lists = [by_question[id_] for id_ in design.questions if id_ in by_question]
    shares = {}
    for name in (*CONTROLLED_TYPES, NONE) if lists else ():
        values = np.array([np.mean([name in found for found in own]) for own in lists])
        count = sum(name in found for own in lists for found in own)
        shares[name] = share_of(values, count, design.units(used))
    return shares


def resemblance_name(name: str) -> str:
    return "None of the five" if name == NONE else type_name(name)


def resemblance_rows(shares: Mapping[str, Share]) -> list[dict[str, Any]]:
    rows = []
    for name, share in shares.items():
        figure = {"value": share.value, "low": share.low, "high": share.high}
        rows.append({"type": name, **figure, "variants": share.count, "questions": share.questions})
    return rows
