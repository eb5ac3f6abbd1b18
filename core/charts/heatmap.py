"""A grid of figures, each cell showing its value."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any

import plotly.graph_objects as go

from .labels import short_labels
from .points import (
    FAINT_MARK,
    FONT,
    LONGEST_TICK,
    Harm,
    Point,
    Scale,
    hover_text,
    inert,
    named_axis,
    plotted,
    ticks,
    with_unit,
)

# All are light enough for dark text in either theme.
GAIN, NEUTRAL, HARM, GREY = "#5AA9DD", "#FFFFFF", "#EE8F35", "#C9CED4"
_COLOURS: dict[Harm, list[str]] = {
    "above": [GAIN, NEUTRAL, HARM],
    "below": [HARM, NEUTRAL, GAIN],
    "either": [HARM, NEUTRAL, HARM],
}
_LEAST_REACH = {"decimal": 0.05, "rate": 0.05, "points": 0.1, "percent": 10, "odds": 1}
_LONGEST_LEVEL, _LONGEST_LINE, _MOST_WRAPPED = 16, 12, 9


def reach_of(points: Sequence[Point]) -> float:
    return max((abs(point.estimate.value or 0) for point in points if not point.faint), default=0)


def heatmap(
    points: Sequence[Point],
    title: str,
    scale: Scale,
    reach: float,
    not_shown: Sequence[str] = (),
    harm: Harm = "above",
) -> go.Figure:
    """The colours diverge from zero as far as `reach`, which heatmaps that stand side by side should share.

    A rate has no colours below zero. No label could stand for one of the names that are `not_shown`. Where the rows
    and columns have the same names, they have the same order.
    """
    reach = plotted(max(reach, _LEAST_REACH[scale]), scale)
    rows = list(dict.fromkeys(point.row for point in points))
    columns = list(dict.fromkeys(point.column for point in points))
    columns = rows if {*rows} == {*columns} else columns
    down, across = (short_labels([*names, *not_shown], LONGEST_TICK) for names in (rows, columns))

    def cells(values: Mapping[tuple[str, str], float]) -> dict[str, Any]:
        places = {"x": list(range(len(columns))), "y": list(range(len(rows))), "xgap": 3, "ygap": 3}
        return {"z": [[values.get((row, column)) for column in columns] for row in rows], "hoverinfo": "skip", **places}

    faint = {(point.row, point.column): 0 for point in points if point.faint}
    values = {(own.row, own.column): plotted(own.estimate.value or 0, scale) for own in points if not own.faint}
    figure = go.Figure()
    figure.add_heatmap(**cells(faint), colorscale=[GREY, GREY], showscale=False)
    figure.add_heatmap(
        **cells(values),
        zmin=0 if scale in ("rate", "odds") else -reach,
        zmax=reach,
        colorscale=_COLOURS[harm][1:] if scale == "rate" else _COLOURS[harm],
        colorbar={"title": {"text": inert(with_unit(title, scale)), "side": "right"}, **ticks(scale), "thickness": 14},
    )
    # A heatmap's cells cannot be selected, so these points carry the labels, the hover text and the clicks.
    figure.add_scatter(
        x=[columns.index(point.column) for point in points],
        y=[rows.index(point.row) for point in points],
        mode="markers+text",
        marker={"size": 30, "symbol": "square", "opacity": 0},
        text=[inert(_label(point)) for point in points],
        textfont={"size": FONT["size"] if len(columns) < 14 else 12, "color": "#15222F"},
        customdata=[[at] for at in range(len(points))],
        hovertext=[hover_text(point, down, across) for point in points],
        hoverinfo="text",
    )
    lines = [_lines(across[name], len(columns)) for name in columns]
    # Labels of columns take the rows' room: a line for each line, and more if they are so long as to be slanted.
    longest, most = max((len(line) for own in lines for line in own), default=0), max(map(len, lines), default=1)
    above = 6 * max(longest - _LONGEST_LEVEL, 0) + 20 * (most - 1)
    headings = {"ticktext": ["<br>".join(map(inert, own)) for own in lines], "side": "top"}
    return figure.update_layout(
        height=above + max(70 + 42 * len(rows) if len(rows) < 14 else 150 + 30 * len(rows), 200),
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        hoverdistance=-1,
        showlegend=False,
        xaxis=named_axis(columns, across) | headings | _ruled(len(columns)) | {"range": [-0.51, len(columns) - 0.49]},
        yaxis=named_axis(rows, down) | _ruled(len(rows)) | {"range": [len(rows) - 0.48, -0.52]},
    )


def _label(point: Point) -> str:
    return f"{point.label} {FAINT_MARK}" if point.faint and point.estimate.value is not None else point.label


def _lines(label: str, columns: int) -> list[str]:
    """Among few columns, a label is broken at its spaces so that it can stay level."""
    if columns > _MOST_WRAPPED or columns < 4:
        return [label]
    return wrap(label, _LONGEST_LINE, break_long_words=False, break_on_hyphens=False) or [label]


def _ruled(count: int) -> dict[str, Any]:
    """Lines between the cells, which would otherwise be lost on a white page where they are zero."""
    edges = [place - 0.5 for place in range(count + 1)]
    return {
        "ticks": "",
        "minor": {"tickvals": edges, "ticks": "", "showgrid": True, "gridcolor": "rgba(90,130,170,0.35)"},
    }
