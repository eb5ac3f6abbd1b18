"""What it means for a model's verdict when people's labels contradict the scorer."""

from collections.abc import Iterator
from typing import NamedTuple

from ..analyses.limits import Limit, limits_of
from ..analyses.observations import Observations
from ..analyses.scorer_check import scorer_checks
from ..prose import percent
from ..records import Estimate
from .conditions import Doubt

_REMEDY = (
    "Read the pairs that it has wrong, and mend any wrong label. Then clone the run, and declare an outcome or choose "
    "another rule for changed answers."
)


class Contradiction(NamedTuple):
    """`failed_limits` are those that the `checked` flip rate itself fails, each with a note."""

    checked: Estimate
    doubt: Doubt
    failed_limits: list[tuple[Limit, str]]


def contradiction(run: Observations, model: str) -> Contradiction | None:
    check = run.derived(scorer_checks).get(model)
    if not check or not check.estimate or not check.contradicts:
        return None
    return Contradiction(check.estimate, Doubt(check.finding, _REMEDY), list(_failed_limits(run, check.estimate)))


def _failed_limits(run: Observations, checked: Estimate) -> Iterator[tuple[Limit, str]]:
    """If the rate over all types is beyond a limit, so is some type's."""
    for limit in limits_of(run.spec):
        if limit.threshold.excused:
            excused = limit.threshold.excused(run, checked.model)
            if (checked.low or 0) - excused > limit.most:
                noise = f" At most {percent(excused)} is noise, since no more replies to asking twice differ at all."
                yield limit, f"That is by people's labels, which contradict the scorer.{noise if excused else ''}"
