"""The questions and replies behind a figure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..records import Estimate, Question, Variant
from .results import Results


@dataclass(frozen=True)
class Case:
    """One question's part in a figure. `values` holds what was averaged: one number, or PDR's two similarities."""

    question: Question
    values: tuple[float, ...]


def cases(results: Results, estimate: Estimate) -> list[Case]:
    """Exactly the questions that the figure was computed from, the least stable first."""
    measure = next(
        each for each in results.stability.measures if (each.metric, each.scorer) == (estimate.metric, estimate.scorer)
    )
    values = measure.values(estimate.model, estimate.type, estimate.template).reshape(len(results.questions), -1)
    used = results.design.in_subset(estimate.subset) & ~np.isnan(values).any(axis=1)
    found = [
        Case(question, tuple(map(float, row)))
        for question, row, is_used in zip(results.questions.values(), values, used, strict=True)
        if is_used
    ]

    def steadiness(case: Case) -> float:
        if estimate.metric == "pdr":
            return case.values[1] - case.values[0]
        return case.values[estimate.metric == "similarity_variations"] if len(case.values) > 1 else -case.values[0]

    return sorted(found, key=steadiness)


def replies(results: Results, estimate: Estimate, question: Question) -> list[tuple[Variant, pd.DataFrame]]:
    """Each counted variant of the figure's type, with its pairs of replies, the most changed first.

    A template's PDR compares that template with all the others, so only the other metrics keep to the one template.
    """
    pairs = results.stability.across
    types = results.design.members(estimate.type)
    pairs = pairs[(pairs["question"] == question.id) & (pairs["model"] == estimate.model) & pairs["type"].isin(types)]
    if estimate.template and not estimate.metric.startswith(("pdr", "similarity")):
        pairs = pairs[pairs["template"] == estimate.template]
    order = pairs["template"].map(results.design.templates.index)
    pairs = pairs.assign(order=order).sort_values(["order", "sample_a", "sample_b"])
    scorer = estimate.scorer or results.stability.flip_scorer
    groups = [(results.variants[variant], rows) for variant, rows in pairs.groupby("variant")]
    return sorted(groups, key=lambda group: group[1][scorer].mean())
