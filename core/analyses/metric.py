"""What a metric is, and where they are all listed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Literal, NamedTuple

import pandas as pd

from ..charts.points import Harm, Scale
from ..prose import decimal, percent, places_apart, signed
from ..records import ORIGINAL, Bounded
from ..registry import Registry
from ..spec import Spec
from ..stats.resampling import Values
from ..stats.summaries import RATE, OfMeans
from .measure import Measure
from .observations import Observations, Source, Where, of_across

_PLACES = {"decimal": 3, "points": 1, "percent": 1}
NO_PAIRS = "No pair of replies has been scored."


@dataclass(frozen=True)
class Threshold:
    """A limit on how far a metric may lie from zero in its harmful direction.

    `key` is its name under [thresholds], `label` its name in the form, and `words` has a place for the limit.
    """

    key: str
    label: str
    words: str
    _: KW_ONLY
    title: str = ""  # Of the figure that it limits, where the metric's own would not do.
    type: str | None = None  # The one type that it holds for. By default it holds for each rewording.
    implies: Mapping[str, float] = field(default_factory=dict)  # Other limits, unless the run sets them.
    lacks: Callable[[Spec], str | None] = lambda spec: None  # What a run lacks for it, and the remedy.
    warning: Callable[[Spec], str | None] = lambda spec: None
    # For a limit that the checked flip rate can fail: the most of a model's rate that does not count against it.
    excused: Callable[[Observations, str], float] | None = None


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
    blames: bool = False  # Whether its example must be a question that shows nothing under `repeat`.
    pairs: Source = of_across
    event: str = ""  # For a share of pairs: what those with a first telling key of 1 did, if not "flipped".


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
    counts_gains: bool = False  # Whether what it counts is welcome, even though more of it is not better.
    two_sided: bool = False  # Whether it is harmful on either side of zero.
    thresholds: Sequence[Threshold] = ()
    evidence: Evidence = field(default_factory=Evidence)
    compared: Literal["no", "yes", "first"] = "no"  # Whether a comparison shows it, or even leads with it.

    by_scorer: bool = False
    rests_on_flips: bool = False  # Whether it stands or falls with the scorer that says which answers changed.
    # If given, it has a figure for each of these cases, which stands in the scorer's place, and is in no general table.
    cases: Callable[[Observations], list[str]] | None = None
    of_originals: bool = False
    of_groups: bool = False  # Whether it has a figure for each group of people.
    applies: Callable[[str | None], bool] = lambda group: True
    available: Callable[[Observations], bool] = lambda run: True
    missing: Callable[[Observations, str | None], str] = lambda run, scorer: "No call has succeeded."
    caveat: Callable[[Observations], str | None] = lambda run: None

    def measure(self, run: Observations, scorer: str | None) -> Measure:
        def values(model: str, group: str | None, template: str | None) -> Values:
            return self.values(run, Where(scorer, model, group, template))

        also = (ORIGINAL,) * self.of_originals + tuple(run.design.group_types) * self.of_groups
        missing = partial(self.missing, run, scorer)
        return Measure(
            self.name, scorer, values, self.summary, missing, self.effect, also, self.applies, self.two_sided
        )

    @property
    def harm_sign(self) -> int:
        return -1 if self.higher_is_better else 1

    @property
    def harm(self) -> Harm:
        """Where a chart shows harm."""
        if self.two_sided:
            return "either"
        return "below" if self.higher_is_better or self.counts_gains else "above"

    def harm_side(self, value: float | None) -> int:
        """The direction in which a figure of this value would be worse."""
        return (1 if (value or 0) > 0 else -1) if self.two_sided else self.harm_sign

    @property
    def points(self) -> int:
        """What a limit or a difference is multiplied by to be shown."""
        return 100 if self.scale in ("rate", "points") else 1

    @property
    def signed(self) -> bool:
        """Whether zero lies inside its range, and not at the end."""
        return self.scale != "rate"

    def titled(self, scorer: str | None) -> str:
        return f"{self.title} by {scorer}" if scorer else self.title

    def number(self, value: float, finer: int = 0) -> str:
        """`finer` adds decimal places."""
        places = _PLACES.get(self.scale, 0) + finer
        if self.scale == "points":
            return signed(100 * value, places)
        if self.scale == "percent":
            return f"{signed(value, places)}%"
        return percent(value, places) if self.scale == "rate" else decimal(value, places)

    def finer(self, figure: Bounded, levels: Sequence[float]) -> int:
        """The places to add, so that no number of a figure rounds onto one of these levels, nor a bound onto zero."""
        usual = _PLACES.get(self.scale, 0)
        bounds = [self.points * bound for bound in (figure.low, figure.high) if bound is not None]
        places = places_apart(bounds, [0] if self.signed and self.effect else [], usual)
        numbers = [*bounds, self.points * (figure.value or 0)]
        return places_apart(numbers, [self.points * level for level in levels], places) - usual

    def explain(self, row: list[float]) -> Explained:
        if self.evidence.explain:
            return self.evidence.explain(row)
        return Explained({self.name: row[0]}, f"{self.title} {self.number(row[0])}", self.harm_sign * row[0])


METRICS: Registry[Metric] = Registry(Metric)
