"""Estimates in words, the same on every page and at the command line."""

from ..charts.points import Point
from ..prose import counted, percent
from ..records import REPEAT, Estimate
from ..variants.types import describe, pool_titles
from .estimates import Estimates
from .metric import METRICS

FEWEST_TO_COLOUR = 10


def type_name(type_: str | None) -> str:
    return "all types" if type_ is None else pool_titles().get(type_, type_)


def interval(estimate: Estimate) -> str:
    return estimate.interval(METRICS[estimate.metric].number)


def starred(run: Estimates, estimate: Estimate) -> str:
    """A value, with a star if it is beyond noise."""
    if estimate.value is None:
        return "–"
    return METRICS[estimate.metric].number(estimate.value) + ("*" if run.is_significant(estimate) else "")


def figure(run: Estimates, estimate: Estimate) -> str:
    return "–" if estimate.value is None else f"{starred(run, estimate)} ({interval(estimate)})"


def basis(estimate: Estimate) -> str:
    return f"{counted(estimate.questions, 'question')}, coverage {percent(estimate.coverage)}"


def chart_point(run: Estimates, estimate: Estimate, row: str, column: str) -> Point:
    hover = estimate.reason or f"{figure(run, estimate)}; {basis(estimate)}"
    faint = estimate.value is None or (estimate.questions < FEWEST_TO_COLOUR and not run.is_significant(estimate))
    return Point(row, column, estimate, starred(run, estimate), hover, faint)


def star_legend(run: Estimates) -> str:
    star = "beyond noise: it differs from repeat" if REPEAT in run.design.types else "differs from zero"
    return f"* {star} (p < 0.05, Holm-adjusted over the table)."


def legend(run: Estimates) -> str:
    return f"Brackets and bars give the 95% interval. {star_legend(run)}"


def is_sure(run: Estimates, estimate: Estimate) -> bool:
    """A figure that is not tested makes no claim that noise could undo."""
    return run.is_significant(estimate) or METRICS[estimate.metric].effect is None


def doubt(run: Estimates, estimate: Estimate) -> str:
    """The end of a finding."""
    noise = "" if is_sure(run, estimate) else " This run cannot tell that from noise."
    return f"({interval(estimate)}, on {counted(estimate.questions, 'question')}).{noise}"


def cause(run: Estimates, estimate: Estimate) -> str:
    """The subject of a finding."""
    return describe(str(estimate.type), run.spec.custom_types).title
