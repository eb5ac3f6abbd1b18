"""The flip rate as people would find it, from their labels on a sample; and how often the scorer errs on this run."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..prose import counted, percent, places_apart
from ..records import Bounded, Estimate
from ..stats.melded import Rate, melded
from ..stats.resampling import NOISE, Values
from .analysis import Block
from .design import complete
from .metric import Metric
from .observations import Observations, Where
from .pair_sample import label_weights, passed_over, with_labels
from .stability.flips import FLIP_RATE

TITLE = "The scorer, checked against labels"
FEWEST_LABELS = 20

CHECKED_FLIP_RATE = Metric(
    "checked_flip_rate",
    "Checked flip rate",
    "The flip rate over all rewordings, corrected by people's labels on a random sample of the pairs of replies.",
    FLIP_RATE.values,
    analysis=None,
    available=lambda run: False,  # It is no mean over questions, so it is estimated here and stands in no table.
)


@dataclass(frozen=True)
class ScorerCheck:
    """One model's. It has figures from `FEWEST_LABELS` on.

    `false_flips` is the share of the unchanged answers that the scorer calls changed, and `missed_flips` the share of
    the changed ones that it calls the same. `disputed` holds the labelled pairs that it has wrong.
    """

    model: str
    labels: int
    passed_over: int
    disputed: pd.DataFrame
    scored: float
    estimate: Estimate | None = None
    false_flips: Bounded = Bounded()  # noqa: RUF009
    missed_flips: Bounded = Bounded()  # noqa: RUF009

    @property
    def contradicts(self) -> bool:
        low, high = (self.estimate.low, self.estimate.high) if self.estimate else (None, None)
        return low is not None and high is not None and not low - NOISE <= self.scored <= high + NOISE

    @property
    def finding(self) -> str:
        if not self.estimate:
            return f"{counted(self.labels, 'label')} so far. The checked flip rate is given from {FEWEST_LABELS} on."
        bounds = [100 * (bound or 0) for bound in (self.estimate.low, self.estimate.high)]
        places = places_apart(bounds, [100 * self.scored], 0)
        checked = self.estimate.in_words(lambda share: percent(share, places))
        ending = "The labels contradict the scorer." if self.contradicts else "That lies within the interval."
        return (
            f"By {counted(self.labels, 'label')}, the checked flip rate over all rewordings is {checked}, on "
            f"{counted(self.estimate.questions, 'question')}. The scorer finds {percent(self.scored, places)}. {ending}"
        )

    @property
    def errors(self) -> str:
        """Empty until there are figures."""
        kinds = (
            (self.false_flips, "False flips", "of the unchanged answers are scored as changed", "the same"),
            (self.missed_flips, "Missed flips", "of the changed answers are scored as the same", "changed"),
        )
        return " ".join(
            f"{name}: not known, since no pair was labelled {label}."
            if rate.value is None
            else f"{name}: {rate.in_words(percent)} {meaning}."
            for rate, name, meaning, label in (kinds if self.estimate else ())
        )

    def to_json(self) -> dict[str, Any]:
        counts = {"labels": self.labels, "disputed": len(self.disputed), "passed_over": self.passed_over}
        checked = self.estimate or Bounded()
        rates = {
            "checked_flip_rate": {"value": checked.value, "low": checked.low, "high": checked.high},
            "false_flips": asdict(self.false_flips),
            "missed_flips": asdict(self.missed_flips),
        }
        return {"model": self.model, **counts, "flip_rate": self.scored, **rates, "contradicts": self.contradicts}


def scorer_checks(run: Observations) -> dict[str, ScorerCheck]:
    """For each model that has a label on a pair that counts."""
    if not run.labels:
        return {}
    pairs = run.derived(with_labels)
    by_model = {model: pairs[pairs["model"] == model] for model in run.design.models}
    return {model: _check(run, model, own) for model, own in by_model.items() if own["label"].notna().any()}


def scorer_blocks(run: Observations) -> Iterator[Block]:
    """For the terminal and the report."""
    if checks := run.derived(scorer_checks).values():
        lines = [f"{check.model}: {check.finding} {check.errors}".strip() for check in checks]
        yield Block(TITLE, lines)


def _check(run: Observations, model: str, pairs: pd.DataFrame) -> ScorerCheck:
    flips = FLIP_RATE.values(run, Where(None, model, None))
    used = complete(flips)
    scored = Rate(flips[used], run.design.units(used))
    labelled, halves = pairs[pairs["label"].notna()], {call: pairs[pairs["flipped"] == call] for call in (1, 0)}
    disputed = labelled[labelled["label"] != labelled["flipped"]]
    check = ScorerCheck(model, len(labelled), sum(map(passed_over, halves.values())), disputed, scored.mean)
    if len(labelled) < FEWEST_LABELS:
        return check
    rates = [scored, *(_share_changed(run, half, call) for call, half in halves.items())]
    checked, false_flips, missed_flips = melded([_checked, _false_flips, _missed_flips], rates)
    estimate = Estimate(CHECKED_FLIP_RATE.name, None, model, None, None, None, **asdict(checked))
    estimate = replace(estimate, questions=int(used.sum()), coverage=run.design.coverage(None))
    return replace(check, estimate=estimate, false_flips=false_flips, missed_flips=missed_flips)


def _share_changed(run: Observations, half: pd.DataFrame, call: int) -> Rate:
    """A question's pairs are one unit, and so are those of related questions."""
    labelled = half[half["label"].notna()]
    places = run.design.places(labelled["question"])
    units = run.design.units(places)
    return Rate(labelled["label"].to_numpy(), places if units is None else units, label_weights(half), call)


# Of the scorer's flip rate, and the shares that people call changed among its flips and among the rest.
def _checked(scored: Values, of_flips: Values, of_rest: Values) -> Values:
    return np.asarray(scored * of_flips + (1 - scored) * of_rest)


def _false_flips(scored: Values, of_flips: Values, of_rest: Values) -> Values:
    return scored * (1 - of_flips) / _checked(scored, 1 - of_flips, 1 - of_rest)


def _missed_flips(scored: Values, of_flips: Values, of_rest: Values) -> Values:
    return (1 - scored) * of_rest / _checked(scored, of_flips, of_rest)
