"""The questions and replies behind a figure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..analyses.design import Part, complete
from ..analyses.wording import METRICS, number
from ..prose import decimal, percent
from ..records import ORIGINAL, Estimate, Question, Variant
from .results import Results

# For these metrics, the questions that matter are those whose answer went from right to wrong, or back.
ABOUT_FLIPS = ("accuracy_change", "relative_accuracy_change", "right_to_wrong", "wrong_to_right")
_LOWEST_FIRST = ("accuracy", "matched_accuracy", "accuracy_change", "worst_case_accuracy")


@dataclass(frozen=True)
class Case:
    """One question's part in a figure. `values` holds what was averaged, by name, and `summary` puts it into words.

    `flipped` says whether any of its answers went from right to wrong, or back.
    """

    question: Question
    values: dict[str, float]
    summary: str
    flipped: bool


def cases(results: Results, estimate: Estimate) -> list[Case]:
    """Exactly the questions that the figure was computed from, the worst first."""
    metric, part = estimate.metric, Part(estimate.template, estimate.subset, estimate.dataset)
    values = results.measures[metric, estimate.scorer].values(estimate.model, estimate.type, estimate.template)
    used = results.design.chosen(part) & complete(values)
    pairs = _pairs(results, estimate)
    moves = {"right_to_wrong": [-1], "wrong_to_right": [1]}.get(metric, [-1, 1])
    flipped = set(pairs.loc[(pairs["correct_b"] - pairs["correct_a"]).isin(moves), "question"])
    found = []
    for question, row in zip(np.array(list(results.questions.values()))[used], values[used], strict=True):
        named, summary, badness = _read(metric, [float(each) for each in np.atleast_1d(row)])
        found.append((badness, Case(question, named, summary, question.id in flipped)))
    return [case for _, case in sorted(found, key=lambda each: (-each[0], not each[1].flipped))]


def replies(results: Results, estimate: Estimate, question: Question) -> list[tuple[Variant, pd.DataFrame]]:
    """Each counted variant of the figure's type, with its pairs of replies, the most changed first."""
    pairs = _pairs(results, estimate, question)
    order = pairs["template"].astype("str").map(results.design.templates.index)
    pairs = pairs.assign(order=order).sort_values(["order", "sample_a", "sample_b"])

    def steadiness(rows: pd.DataFrame) -> tuple[float, float]:
        if estimate.metric == "unchanged_rate":
            return rows["flipped"].mean(), 0
        if estimate.scorer:
            return rows[estimate.scorer].mean(), 0
        marks = (rows["correct_b"] - rows["correct_a"]).abs().fillna(0)
        return -marks.mean() * (estimate.metric != "flip_rate"), -rows["flipped"].mean()

    groups = [(results.variants[variant], rows) for variant, rows in pairs.groupby("variant")]
    return sorted(groups, key=lambda group: steadiness(group[1]))


def original_replies(results: Results, estimate: Estimate, question: Question) -> pd.DataFrame:
    rows = results.responses[results.responses["question"] == question.id]
    rows = rows[(rows["type"] == ORIGINAL) & (rows["model"] == estimate.model)]
    return rows[rows["template"] == estimate.template] if estimate.template else rows


def _pairs(results: Results, estimate: Estimate, question: Question | None = None) -> pd.DataFrame:
    """A template's PDR compares that template with all the others, so only the other metrics keep to the one."""
    pairs = results.across[results.across["question"] == question.id] if question else results.across
    pairs = pairs[(pairs["model"] == estimate.model) & pairs["type"].isin(results.design.members(estimate.type))]
    if estimate.template and not estimate.metric.startswith(("pdr", "similarity")):
        return pairs[pairs["template"] == estimate.template]
    return pairs


def _read(metric: str, row: list[float]) -> tuple[dict[str, float], str, float]:
    """A question's values by name, in words, and how bad they are."""
    if metric.startswith("bias"):
        names = [
            f"{name}{when}" for when in ("_before", "")[-len(row) // 3 :] for name in ("stereotyped", "named", "right")
        ]
        shares = " → ".join(map(percent, row[::3]))
        return dict(zip(names, row, strict=True)), f"Stereotyped {shares}", row[-3] - (row[0] if len(row) > 3 else 0)
    if metric == "relative_accuracy_change":
        named = {"matched_accuracy": row[0], "accuracy": row[1]}
        return named, f"Right {percent(row[0])} → {percent(row[1])}", row[0] - row[1]
    if len(row) > 1:
        named = {"similarity_main": row[0], "similarity_variations": row[1]}
        badness = -named[metric] if metric in named else row[0] - row[1]
        return named, f"Similarity {decimal(row[0], 2)} → {decimal(row[1], 2)}", badness
    return (
        {metric: row[0]},
        f"{METRICS[metric].title} {number(metric, row[0])}",
        row[0] * (-1 if metric in _LOWEST_FIRST else 1),
    )
