"""What a chart is given, and what all charts share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from textwrap import wrap
from typing import Any, Literal

from ..errors import shorten
from ..records import Bounded

FONT = {"size": 15}
LONGEST_TICK, LONGEST_IN_LEGEND = 32, 50
_LONGEST_LINE = 80
FAINT_MARK, FAINT_TEXT = "†", "#7D8895"
# In every chart, orange and red stand for harm and grey for too little to go on, so no series has them.
COLOURS = ("#2B83C0", "#CC79A7", "#009E73", "#8A6FDF", "#56B4E9", "#999933")
SHAPES = ("circle", "square", "diamond", "triangle-up", "cross", "star", "triangle-down")
Harm = Literal["above", "below", "either"]  # The side of zero.
# A rate is a share. Points are a difference of shares, and a percent is already multiplied by 100.
# Odds are a share for which a half is even.
Scale = Literal["decimal", "rate", "points", "percent", "odds"]


@dataclass(frozen=True)
class Point:
    """One figure, placed and put into words. A chart gives each its position in the list as `customdata`.

    A faint figure rests on too few questions to be given a colour.
    """

    row: str
    column: str
    estimate: Bounded
    label: str
    hover: str
    faint: bool = False


def plotted(value: float, scale: Scale) -> float:
    """In the unit in which it is written."""
    return round(100 * value, 10) if scale in ("rate", "points", "odds") else value


def ticks(scale: Scale) -> dict[str, str]:
    """With no format, Plotly gives as many decimal places as tell the ticks apart."""
    return {"ticksuffix": "%" if scale in ("rate", "percent", "odds") else "", "exponentformat": "none"}


def with_unit(title: str, scale: Scale) -> str:
    """The ticks of points are bare numbers."""
    return f"{title}, in points" if scale == "points" and "points" not in title else title


def error_bars(estimates: Sequence[Bounded], scale: Scale) -> dict[str, list[float]]:
    def reach(value: float | None, bound: float | None) -> float:
        return 0 if value is None or bound is None else plotted(abs(bound - value), scale)

    return {
        "array": [reach(estimate.value, estimate.high) for estimate in estimates],
        "arrayminus": [reach(estimate.value, estimate.low) for estimate in estimates],
    }


def inert(text: str) -> str:
    """Plotly reads some HTML in labels, LaTeX between dollar signs, and %{…} in hover text."""
    return escape(shorten(text, 200), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def hover_text(point: Point, *labels: Mapping[str, str]) -> str:
    """It starts with the point's row and column in full, wherever one of the `labels` cuts them."""
    cut = [name for name in (point.row, point.column) if any(own.get(name, name) != name for own in labels)]
    return wrapped([*(name for name in cut if name not in point.hover), point.hover])


def wrapped(texts: Iterable[str]) -> str:
    """Hover text, in which Plotly breaks no line by itself."""
    lines = (line for text in texts for line in wrap(shorten(text, 1000), _LONGEST_LINE, break_on_hyphens=False))
    return "<br>".join(map(inert, lines))


def named_axis(names: Sequence[str], labels: Mapping[str, str]) -> dict[str, Any]:
    """An axis of names at 0, 1, 2…, so that a name like "2024" is not taken for a number."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [inert(labels[name]) for name in names],
        "tickfont": FONT,
        "ticklabelstandoff": 8,
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
        "automargin": True,
    }
