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
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#2B83C0", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")
SHAPES = ("circle", "square", "diamond", "triangle-up", "cross", "star")
# A rate is a share. Points are a difference of shares, and a percent is already multiplied by 100.
# Odds are a share for which a half is even.
Scale = Literal["decimal", "rate", "points", "percent", "odds"]
TICKS: dict[Scale, dict[str, str]] = {
    "decimal": {},
    "rate": {"tickformat": ".0%"},
    "odds": {"tickformat": ".0%"},
    "points": {"tickformat": "+.0%"},
    "percent": {"tickformat": "+.0f", "ticksuffix": "%"},
}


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
