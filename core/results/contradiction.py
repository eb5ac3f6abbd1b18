"""What people's labels mean for a model's verdict, above all when they contradict the scorer."""

from collections.abc import Iterator
from typing import NamedTuple

from ..analyses.limits import Limit, limits_of
from ..analyses.observations import Observations
from ..analyses.scorer_check import scorer_checks
from ..prose import counted, percent
from ..records import Estimate
from .conditions import Doubt

_MANY_PASSED_OVER = 0.25
_REMEDY = (
    "Read the disputed pairs in Review, and mend any wrong label. Then clone the run, and declare an outcome or choose "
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


def about_labels(run: Observations) -> Iterator[str]:
    for model, check in run.derived(scorer_checks).items():
        if not check.estimate:
            continue
        if check.contradicts:
            yield f"{model}: {check.finding} Its flip rates by type are the scorer's, and cannot be relied on."
        elif any(check.scored <= most < (check.estimate.value or 0) for _, most in _highest_rates(run, model)):
            yield (
                f"{model}: the checked flip rate is beyond the limit and the scorer's is not, but the labels are too "
                "few to tell the two apart. Label more pairs before signing off."
            )
        if check.passed_over > _MANY_PASSED_OVER * check.labels:
            yield (
                f"{model}: the sample has {counted(check.passed_over, 'pair')} with no label, skipped or added after "
                "the labelling. The checked flip rate takes such pairs to be like the rest. Label them in Review."
            )


def _highest_rates(run: Observations, model: str) -> list[tuple[Limit, float]]:
    """Each limit that the checked flip rate can fail, with the highest rate that could still meet it."""
    limits = limits_of(run.spec)
    return [(limit, limit.most + excused(run, model)) for limit in limits if (excused := limit.threshold.excused)]


def _failed_limits(run: Observations, checked: Estimate) -> Iterator[tuple[Limit, str]]:
    """If the rate over all types is beyond a limit, so is some type's."""
    for limit, most in _highest_rates(run, checked.model):
        if (checked.low or 0) > most:
            noise = f" At most {percent(most - limit.most)} is noise, since no more replies to asking twice differ."
            yield limit, f"That is by people's labels, which contradict the scorer.{noise * (most > limit.most)}"
