"""A figure over a series of runs, with its limit."""

import math
from collections.abc import Sequence

import plotly.graph_objects as go

from .labels import short_labels
from .points import (
    COLOURS,
    FONT,
    LONGEST_IN_LEGEND,
    SHAPES,
    Point,
    Scale,
    error_bars,
    hover_text,
    inert,
    plotted,
    ticks,
)

_MOST_TICKS = 6
_LIMIT = {"color": "#D55E00", "dash": "dash", "width": 2}


def trend_chart(
    points: Sequence[Point],
    runs: Sequence[str],
    limits: Sequence[float | None],
    label: str,
    scale: Scale,
    two_sided: bool = False,
) -> go.Figure:
    """A point's `row` is its run's place among `runs`, and its `column` its line. A run may have no limit."""
    series = list(dict.fromkeys(point.column for point in points))
    figure, legend = go.Figure(), short_labels(series, LONGEST_IN_LEGEND)
    for order, name in enumerate(series):
        own = [(at, point) for at, point in enumerate(points) if point.column == name]
        colour, offset = COLOURS[order % len(COLOURS)], (order - (len(series) - 1) / 2) * 0.3 / len(series)
        reach = error_bars([point.estimate for _, point in own], scale)
        figure.add_scatter(
            x=[int(point.row) + offset for _, point in own],
            y=[plotted(point.estimate.value or 0, scale) for _, point in own],
            error_y={**reach, "thickness": 1.5, "width": 3, "color": colour},
            mode="lines+markers",
            line={"color": colour, "width": 1.5},
            marker={"symbol": SHAPES[order % len(SHAPES)], "size": 11},
            name=inert(legend[name]),
            customdata=[[at] for at, _ in own],
            hovertext=[hover_text(point, legend) for _, point in own],
            hoverinfo="text",
            cliponaxis=False,
        )
    edges = [place + side for place in range(len(runs)) for side in (-0.5, 0.5)]
    levels = [level and plotted(level, scale) for level in limits for _ in range(2)]
    figure.add_scatter(x=edges, y=levels, mode="lines", line=_LIMIT, name=inert(label), hoverinfo="skip")
    if two_sided:
        mirrored = [level and -level for level in levels]
        figure.add_scatter(x=edges, y=mirrored, mode="lines", line=_LIMIT, showlegend=False, hoverinfo="skip")
    dated = list(range(len(runs) - 1, -1, -math.ceil(len(runs) / _MOST_TICKS)))
    axis = {"tickfont": FONT, "fixedrange": True, "automargin": True}
    return figure.update_layout(
        height=320,
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "font": FONT},
        xaxis={
            "tickvals": dated,
            "ticktext": [inert(runs[place]).replace(", ", "<br>") for place in dated],
            "range": [-0.5, len(runs) - 0.5],
            "zeroline": False,
            **axis,
        },
        yaxis={
            "rangemode": "tozero",
            "title": {"text": "Points" if scale == "points" else "", "font": FONT},
            **ticks(scale),
            **axis,
        },
    )
