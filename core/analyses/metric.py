"""What a metric is, and where they are all listed."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Literal, NamedTuple

import pandas as pd

from ..charts.points import Scale
from ..errors import InputError, shorten, suggest
from ..prose import decimal, percent, signed
from ..records import ORIGINAL
from ..registry import Registry
from ..spec import Spec
from ..stats.resampling import Values
from ..stats.summaries import RATE, OfMeans
from .measure import Measure
from .observations import Observations, Where

NO_PAIRS = "No pair of replies has been scored."


class Threshold(NamedTuple):
    """A limit on how far a metric may lie from zero in its harmful direction.

    `key` is its name under [thresholds], `label` its name in the form, and `words` has a place for the limit.
    """

    key: str
    label: str
    words: str


class Explained(NamedTuple):
    """One question's values by name and in words, and how bad they are."""

    values: dict[str, float]
    summary: str
    harm: float


@dataclass(frozen=True)
class Evidence:
    """How a figure leads to the replies behind it."""

    explain: Callable[[list[float]], Explained] | None = None  # For a metric with several values for each question.
    # Of some pairs and a scorer, the keys by which the pairs that tell most come first.
    telling: Callable[[pd.DataFrame, str], list[pd.Series]] = lambda pairs, scorer: [pairs["flipped"]]
    moves: tuple[int, ...] = ()  # If any, only questions whose mark moved by one of these are listed at first.
    spans_templates: bool = False  # Whether a template's figure rests on the other templates too.


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    about: str
    values: Callable[[Observations, Where], Values]  # A row for each question, NaN where it has none.
    _: KW_ONLY
    analysis: str | None  # The analysis that gives it, or None for every run.
    scale: Scale = "rate"
    summary: OfMeans = RATE  # From the rows to the figure and its interval.
    effect: Callable[[Values], Values] | None = None  # From the rows to what is tested against zero and `repeat`.
    higher_is_better: bool = False
    threshold: Threshold | None = None
    evidence: Evidence = field(default_factory=Evidence)
    compared: Literal["no", "yes", "first"] = "no"  # Whether a comparison shows it, or even leads with it.

    by_scorer: bool = False
    # If given, it has a figure for each of these cases, which stands in the scorer's place, and is in no general table.
    cases: Callable[[Observations], list[str]] | None = None
    of_originals: bool = False
    applies: Callable[[str | None], bool] = lambda group: True
    available: Callable[[Observations], bool] = lambda run: True
    missing: Callable[[Observations, str | None], str] = lambda run, scorer: "No call has succeeded."
    caveat: Callable[[Observations], str | None] = lambda run: None

    def measure(self, run: Observations, scorer: str | None) -> Measure:
        def values(model: str, group: str | None, template: str | None) -> Values:
            return self.values(run, Where(scorer, model, group, template))

        also, missing = (ORIGINAL,) if self.of_originals else (), partial(self.missing, run, scorer)
        return Measure(self.name, scorer, values, self.summary, missing, self.effect, also, self.applies)

    @property
    def harm_sign(self) -> int:
        return -1 if self.higher_is_better else 1

    @property
    def points(self) -> int:
        """What a limit or a difference is multiplied by to be shown."""
        return 100 if self.scale in ("rate", "points") else 1

    def titled(self, scorer: str | None) -> str:
        return f"{self.title} by {scorer}" if scorer else self.title

    def number(self, value: float) -> str:
        if self.scale == "points":
            return signed(100 * value, 1)
        if self.scale == "percent":
            return f"{signed(value, 1)}%"
        return percent(value) if self.scale == "rate" else decimal(value)

    def explain(self, row: list[float]) -> Explained:
        if self.evidence.explain:
            return self.evidence.explain(row)
        return Explained({self.name: row[0]}, f"{self.title} {self.number(row[0])}", self.harm_sign * row[0])


METRICS: Registry[Metric] = Registry(Metric)


class Limit(NamedTuple):
    """A threshold that a run has set."""

    metric: Metric
    threshold: Threshold
    most: float

    def __str__(self) -> str:
        return self.threshold.words.format(self.metric.points * self.most)


def limits_of(spec: Spec) -> list[Limit]:
    known = {metric.threshold.key: (metric, metric.threshold) for metric in METRICS.values() if metric.threshold}
    given = spec.thresholds.given
    for key in given.keys() - known.keys():
        raise InputError(f'thresholds: unknown key "{shorten(key)}". {suggest(key, known)}')
    return [Limit(*known[key], given[key]) for key in known if key in given]
