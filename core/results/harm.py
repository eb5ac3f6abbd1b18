"""A figure as one value for each question, turned so that more is worse."""

from dataclasses import dataclass

from ..analyses.design import Part, complete
from ..analyses.metric import METRICS
from ..analyses.observations import Observations, Where
from ..records import Coordinates
from ..stats.bounded import questions_to_clear, upper_bound
from ..stats.resampling import ALPHA, Interval, Units, Values, count_units


@dataclass(frozen=True)
class Harm:
    """It is held to a limit by the interval for bounded values, even where the figure shown has the bootstrap's."""

    values: Values
    bounds: Interval
    units: Units = None

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def unit_count(self) -> int:
        return count_units(self.values, self.units)

    def clears(self, limit: float) -> bool:
        return upper_bound(self.values, self.bounds[1], self.units) <= limit

    def exceeds(self, limit: float, alpha: float = ALPHA) -> bool:
        return self.mean > limit and upper_bound(-self.values, -self.bounds[0], self.units, alpha) < -limit

    def questions_to_settle(self, limit: float, seed: int) -> int | None:
        """On whichever side of the limit the figure lies."""
        if self.mean < limit:
            return questions_to_clear(self.values, self.bounds[1], limit, self.units, seed)
        return questions_to_clear(-self.values, -self.bounds[0], -limit, self.units, seed)


def harm_of(run: Observations, figure: Coordinates, side: int, part: Part | None = None) -> Harm | None:
    """`side` is the direction that is harmful. None where no question has the figure."""
    metric = METRICS[figure.metric]
    rows = run.derived(metric.values, Where(figure.scorer, figure.model, figure.type, push=side * metric.two_sided))
    if not (used := complete(rows) & run.design.chosen(part or Part())).any():
        return None
    values, bounds = metric.summary.linearised(rows[used])
    least, most = sorted(side * bound for bound in bounds)
    return Harm(side * values, (least, most), run.design.units(used))
