"""One comparison graph: the models on a circle, arrows for wins, dashed lines for ties."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from textwrap import wrap
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from .labels import short_labels
from .points import FAINT_TEXT, LONGEST_TICK, inert, wrapped

_QUIET, _CAUGHT, _SHOWN = "43,131,192", "230,159,0", "213,60,0"
_CROWDED, MOST_NAMED, _MOST_NAMED_AT_LENGTH, _MOST_NUMBERED = 10, 24, 12, 80
# In pixels: half of the narrowest place that a graph is drawn in, a bold letter's width, and a line's height.
_HALF_WIDTH, _LETTER, _LINE = 320, 8.5, 20
_LONGEST_LINE = 18


@dataclass(frozen=True)
class Picture:
    """Each model bears its number. No label could stand for one of the models that are `not_shown`."""

    names: list[str]
    numbers: list[int]
    wins: NDArray[np.float64]
    ties: NDArray[np.float64]
    not_shown: Sequence[str] = ()

    @property
    def edges(self) -> list[tuple[int, int]]:
        """A win from the winner, and a tie once."""
        return [(int(a), int(b)) for a, b in np.argwhere(self.wins + np.triu(self.ties))]

    @property
    def crowded(self) -> bool:
        return len(self.edges) > _CROWDED**2 / 2

    def told(self, a: int, b: int) -> str:
        return f"{self.names[a]} {'beats' if self.wins[a, b] else 'ties with'} {self.names[b]}"


def graph_chart(
    picture: Picture, cycles: Sequence[list[int]], shown: Sequence[int] = (), small: bool = False
) -> go.Figure:
    """The edges of `cycles` are coloured, and those of the one `shown` stand out. An edge's `customdata` is its place
    in `picture.edges`. In a crowded graph the other edges fade, so that a cycle can be followed."""
    size, edges = len(picture.names), picture.edges
    # Clockwise from the top.
    angles = np.linspace(0, 2 * np.pi, size, endpoint=False)
    spots = np.column_stack([np.sin(angles), np.cos(angles)])
    caught = {frozenset(pair) for cycle in cycles for pair in pairwise([*cycle, cycle[0]])}
    picked = {frozenset(pair) for pair in pairwise([*shown, *shown[:1]])}
    fade = 0.3 if picture.crowded else 1
    if picture.crowded:  # Nearly every edge is in some cycle, but each cycle has one that goes against the order.
        caught &= {frozenset((a, b)) for a, b in edges if a > b or picture.ties[a, b]}
    styles = [
        (f"rgba({_QUIET},{0.55 * fade})", 1.2),
        (f"rgba({_CAUGHT},{0.85 * fade**0.4})", 1.2 + 1.3 * fade),
        (f"rgb({_SHOWN})", 4.5),
    ]
    figure, gap = go.Figure(), 0.13 if small else 0.075
    levels = {(a, b): 2 if {a, b} in picked else int({a, b} in caught) for a, b in edges}
    for level, (colour, width) in enumerate(styles):
        arrow = {"symbol": "arrow", "angleref": "previous", "color": colour}
        for is_win in (False, True):
            own = [edge for edge in edges if bool(picture.wins[edge]) == is_win and levels[edge] == level]
            points = [point for a, b in own for point in (*_shortened(spots[a], spots[b], gap), (None, None))]
            head = (8 if small else 9) + 2.6 * width
            figure.add_scatter(
                x=[x for x, _ in points],
                y=[y for _, y in points],
                mode="lines+markers" if is_win else "lines",
                line={"color": colour, "width": width, "dash": "solid" if is_win else "dash"},
                marker={**arrow, "size": [0, head, 0] * len(own), "opacity": 1, "line": {"width": 0}},
                hoverinfo="skip",
            )
    _add_models(figure, picture, spots, shown, small)
    across, above = (0, 0) if small else _add_names(figure, picture, spots, shown)
    if not small:
        # Off the middle, where the long edges would all cross.
        handles = np.array([0.6 * spots[a] + 0.4 * spots[b] for a, b in edges]).reshape(-1, 2)
        sizes = [12 if {*edge} in picked else 9 * fade for edge in edges]
        figure.add_scatter(
            x=handles[:, 0],
            y=handles[:, 1],
            mode="markers",
            marker={"size": sizes, "color": f"rgb({_QUIET})", "opacity": 0.9, "line": {"width": 0}},
            customdata=[[at] for at in range(len(edges))],
            hovertext=[wrapped([picture.told(*edge)]) for edge in edges],
            hoverinfo="text",
        )
    height = 200 if small else 560 if size > _CROWDED else 440
    return figure.update_layout(
        height=height,
        margin=dict.fromkeys("lrtb", 4),
        showlegend=False,
        xaxis=_axis(_HALF_WIDTH, across),
        yaxis=_axis(height / 2, above) | {"scaleanchor": "x"},
        plot_bgcolor="rgba(0,0,0,0)",
    )


def _axis(half: float, room: float) -> dict[str, Any]:
    """Of the `half` pixels on each side of the circle's centre, it leaves `room` outside the circle."""
    reach = max(half / (half - room), 1.25)
    return {"visible": False, "fixedrange": True, "range": [-reach, reach]}


def _shortened(start: Any, end: Any, gap: float) -> tuple[Any, Any]:
    step = (end - start) * min(gap / np.linalg.norm(end - start), 0.3)
    return start + step, end - step


def _add_models(figure: go.Figure, picture: Picture, spots: Any, shown: Sequence[int], small: bool) -> None:
    size, present = len(picture.names), (picture.wins + picture.wins.T + picture.ties).sum(1) > 0
    usual = [f"rgb({_QUIET})" if has_edge else FAINT_TEXT for has_edge in present]
    colours = [f"rgb({_SHOWN})" if at in shown else colour for at, colour in enumerate(usual)]
    figure.add_scatter(
        x=spots[:, 0],
        y=spots[:, 1],
        mode="markers+text" if size <= _MOST_NUMBERED else "markers",
        marker={"size": (18 if small else 28) * min((2 * _CROWDED / size) ** 0.5, 1), "color": colours},
        text=list(map(str, picture.numbers)),
        textfont={"color": "white", "size": 10 if small or size > 2 * _CROWDED else 14},
        hovertext=[wrapped([name]) for name in picture.names],
        hoverinfo="text",
    )


def _add_names(figure: go.Figure, picture: Picture, spots: Any, shown: Sequence[int]) -> tuple[float, float]:
    """Where they would overlap, only the models of the cycle are named.

    Returns the pixels that the names need beside the circle and above it. One that ran off the edge could lose the very
    part that tells it from the others.
    """
    size, labels = len(picture.names), short_labels([*picture.names, *picture.not_shown], LONGEST_TICK)
    lines = [wrap(labels[name], _LONGEST_LINE) for name in picture.names]
    most = MOST_NAMED if max(map(len, lines)) == 1 else _MOST_NAMED_AT_LENGTH
    named = range(size) if size <= most else shown
    for at in named:
        (x, y), name, text = spots[at], picture.names[at], "<br>".join(map(inert, lines[at]))
        side = "center" if abs(x) < 0.05 else "left" if x > 0 else "right"
        figure.add_annotation(
            x=x,
            y=y,
            xshift=0 if side == "center" else np.sign(x) * (4 + 14 * abs(x)),
            yshift=y * (14 + 9 * len(lines[at])) * (1.2 if side == "center" else abs(y)),
            text=f"<b>{text}</b>" if at in shown else text,
            hovertext=wrapped([name]),
            xanchor=side,
            align=side,
            showarrow=False,
            font={"size": 13 if size > _CROWDED else 15},
        )
    drawn = [lines[at] for at in named]
    longest = max((len(line) for own in drawn for line in own), default=0)
    return 18 + _LETTER * longest, 22 + _LINE * max(map(len, drawn), default=0)
