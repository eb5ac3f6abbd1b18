"""A grid of figures, each cell showing its value."""

from collections.abc import Sequence

import plotly.graph_objects as go

from .labels import short_labels
from .points import FONT, LONGEST_TICK, TICKS, Point, Scale, hover_text, inert, named_axis

# Orange for harm and blue for its opposite, all light enough for dark text in either theme.
_GOOD, _NEUTRAL, _BAD, _GREY = "#5AA9DD", "#F5F5F2", "#EE8F35", "rgba(128,128,128,0.22)"
_COLOURS: dict[Scale, list[str]] = {
    "decimal": [_GOOD, _NEUTRAL, _BAD],
    "rate": [_NEUTRAL, _BAD],
    "points": [_BAD, _NEUTRAL, _GOOD],
    "percent": [_BAD, _NEUTRAL, _GOOD],
    "odds": [_BAD, _NEUTRAL, _GOOD],
}
_LEAST_REACH = {"decimal": 0.05, "rate": 0.05, "points": 0.1, "percent": 10, "odds": 1}
_LONGEST_LEVEL = 16


def reach_of(points: Sequence[Point]) -> float:
    return max((abs(point.estimate.value or 0) for point in points if not point.faint), default=0)


def heatmap(
    points: Sequence[Point], title: str, scale: Scale, reach: float, not_shown: Sequence[str] = ()
) -> go.Figure:
    """The colours diverge from zero as far as `reach`, which heatmaps that stand side by side should share.

    A rate has no colours below zero. No label could stand for one of the names that are `not_shown`.
    """
    reach = max(reach, _LEAST_REACH[scale])
    rows = list(dict.fromkeys(point.row for point in points))
    columns = list(dict.fromkeys(point.column for point in points))
    down, across = (short_labels([*names, *not_shown], LONGEST_TICK) for names in (rows, columns))
    values = {(point.row, point.column): point.estimate.value for point in points if not point.faint}
    figure = go.Figure()
    cells = {"x": list(range(len(columns))), "y": list(range(len(rows))), "xgap": 3, "ygap": 3, "hoverinfo": "skip"}
    figure.add_heatmap(z=[[0] * len(columns)] * len(rows), colorscale=[_GREY, _GREY], showscale=False, **cells)
    figure.add_heatmap(
        z=[[values.get((row, column)) for column in columns] for row in rows],
        zmin=0 if scale in ("rate", "odds") else -reach,
        zmax=reach,
        colorscale=_COLOURS[scale],
        colorbar={"title": {"text": inert(title), "side": "right"}, **TICKS[scale], "thickness": 14},
        **cells,
    )
    text_colours = ["#7D8895" if point.faint else "#15222F" for point in points]
    # A heatmap's cells cannot be selected, so these points carry the labels, the hover text and the clicks.
    figure.add_scatter(
        x=[columns.index(point.column) for point in points],
        y=[rows.index(point.row) for point in points],
        mode="markers+text",
        marker={"size": 30, "symbol": "square", "opacity": 0},
        text=[inert(point.label) for point in points],
        textfont={"size": FONT["size"] if len(columns) < 14 else 12, "color": text_colours},
        customdata=[[at] for at in range(len(points))],
        hovertext=[hover_text(point, down, across) for point in points],
        hoverinfo="text",
    )
    # Long labels of columns are slanted, and would take the rows' room.
    slanted = 6 * max(max((len(across[name]) for name in columns), default=0) - _LONGEST_LEVEL, 0)
    return figure.update_layout(
        height=slanted + max(70 + 42 * len(rows) if len(rows) < 14 else 150 + 30 * len(rows), 220),
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        hoverdistance=-1,
        showlegend=False,
        xaxis={**named_axis(columns, across), "side": "top", "range": [-0.5, len(columns) - 0.5]},
        yaxis={**named_axis(rows, down), "range": [len(rows) - 0.5, -0.5]},
    )
