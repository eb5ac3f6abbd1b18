"""Estimates in words, the same on every page and at the command line."""

from collections.abc import Callable, Mapping
from functools import partial

from ..charts.points import FAINT_MARK, Point
from ..language import language_named
from ..prose import capitalised, counted, p_value
from ..records import ORIGINAL, REPEAT, Estimate
from ..spec import Guide
from ..stats.resampling import ALPHA
from ..variants.types import CONTROLLED, describe, pool_titles
from .design import part_of
from .estimates import Estimates
from .limits import limits_of
from .metric import METRICS, Metric
from .observations import Observations

FEWEST_TO_COLOUR = 10
_GREY = f"Grey is too little to go on: under {FEWEST_TO_COLOUR} questions ({FAINT_MARK}), or no figure (–)."
STAR_AND_INTERVAL = (
    "A star also needs an interval that leaves out zero. Adjustment can remove the star of one that does."
)


def type_name(type_: str | None, custom: Mapping[str, Guide] | None = None) -> str:
    """What tables, charts and headings call a type or a pool. `custom` has the types that the run defines."""
    if type_ == ORIGINAL:
        return "As written"
    if type_ is None or _is_pool(type_, custom):
        return capitalised(pool_titles().get(str(type_), "all types"))
    return describe(type_, custom or {}).label


def type_title(type_: str | None, custom: Mapping[str, Guide] | None = None) -> str:
    """What a sentence calls it: a plural, such as "misspelt questions"."""
    if type_ == ORIGINAL:
        return "the questions as written"
    if type_ is None:
        return "all rewordings"
    if _is_pool(type_, custom):
        return pool_titles()[type_] + ("" if type_ == CONTROLLED else " rewordings")
    return describe(type_, custom or {}).title


def _is_pool(name: str, custom: Mapping[str, Guide] | None) -> bool:
    return name in pool_titles() and name not in (custom or {})


def part_name(estimate: Estimate) -> str | None:
    """The subset or language that it is about."""
    return estimate.subset or (estimate.language and language_named(estimate.language).title)


def writer(run: Estimates, estimate: Estimate) -> Callable[[float], str]:
    """Writes an estimate's numbers finely enough to show on which side of its limit, and of zero, each lies."""
    metric = METRICS[estimate.metric]
    own = (limit for limit in limits_of(run.spec) if limit.metric is metric)
    held = [limit for limit in own if limit.holds_for(estimate.type, run.design.pools)]
    levels = [side * limit.most for limit in held for side in limit.sides]
    return partial(metric.number, finer=metric.finer(estimate, levels))


def written(run: Estimates, estimate: Estimate) -> str:
    return "–" if estimate.value is None else writer(run, estimate)(estimate.value)


def interval(run: Estimates, estimate: Estimate) -> str:
    return estimate.interval(writer(run, estimate))


def starred(run: Estimates, estimate: Estimate) -> str:
    """A value, with a star if it is beyond noise."""
    return written(run, estimate) + ("*" if run.is_significant(estimate) else "")


def figure(run: Estimates, estimate: Estimate) -> str:
    return "–" if estimate.value is None else f"{starred(run, estimate)} ({interval(run, estimate)})"


def asked(run: Observations, estimate: Estimate) -> int:
    """The denominator of all coverage: every question of the run, or of the estimate's subset, data set or language."""
    return int(run.design.chosen(part_of(estimate)).sum())


def used(run: Observations, estimate: Estimate) -> str:
    """ "12 of 40", for a table's column of questions."""
    return f"{estimate.questions:,} of {asked(run, estimate):,}"


def basis(run: Observations, estimate: Estimate) -> str:
    return f"{estimate.questions:,} of {counted(asked(run, estimate), 'question')}"


def chart_point(run: Estimates, estimate: Estimate, row: str, column: str) -> Point:
    hover = estimate.reason or f"{figure(run, estimate)}; {basis(run, estimate)}"
    faint = estimate.value is None or (estimate.questions < FEWEST_TO_COLOUR and not run.is_significant(estimate))
    return Point(row, column, estimate, starred(run, estimate), hover, faint)


def colour_legend(metric: Metric) -> str:
    """How to read a heatmap of a metric."""
    harm = {"above": "above zero", "below": "below zero", "either": "on either side of zero"}[metric.harm]
    colours = f"Orange is harm, which lies {harm}" + ("." if metric.two_sided else ", and blue is a gain.")
    if not metric.signed:
        colours = "Deeper orange is more harm." if metric.harm == "above" else "Deeper blue is more gain."
    return f"{colours} {_GREY}"


def star_legend(run: Estimates) -> str:
    star = "beyond noise: it differs from asking again" if REPEAT in run.design.types else "differs from zero"
    if run.design.attributes and REPEAT in run.design.types:
        star += "; for a group's gap, from zero"
    return f"* {star} (p < 0.05, Holm-adjusted over the table). {STAR_AND_INTERVAL}"


def legend(run: Estimates) -> str:
    return f"Brackets and bars give the 95% interval. {star_legend(run)}"


def is_sure(run: Estimates, estimate: Estimate) -> bool:
    """A figure that is not tested makes no claim that noise could undo, and nor does the noise itself."""
    return run.is_significant(estimate) or METRICS[estimate.metric].effect is None or estimate.type == REPEAT


def cannot_tell(what: str, leaves_out_zero: bool, p: float | None, adjusted: float | None) -> str:
    """Why a figure has no star, in words that agree with the interval beside it."""
    start = "The interval leaves out zero, but " if leaves_out_zero else ""
    if p is not None and adjusted is not None and p < ALPHA <= adjusted:
        allowing = f"{start}allowing" if start else "Allowing"
        return f"{allowing} for the other figures in its table (adjusted {p_value(adjusted)}), it may be chance."
    if start and p is not None:
        return f"{start}the paired test does not bear it out ({p_value(p)})."
    return f"These questions cannot tell {what}."


def unsure(run: Estimates, estimate: Estimate, what: str = "that from noise") -> str:
    return cannot_tell(what, METRICS[estimate.metric].signed and estimate.excludes(0), *run.test_of(estimate))


def doubt(run: Estimates, estimate: Estimate) -> str:
    """The end of a finding."""
    noise = "" if is_sure(run, estimate) or not estimate.value else f" {unsure(run, estimate)}"
    return f"({interval(run, estimate)}, on {counted(estimate.questions, 'question')}).{noise}"


def cause(run: Estimates, estimate: Estimate) -> str:
    """The subject of a finding."""
    return type_title(estimate.type, run.spec.custom_types)
