"""A grid of figures, each cell showing its value."""

from collections.abc import Sequence

import plotly.graph_objects as go

from .marks import FONT, Mark, inert, named_axis

# Blue below zero and orange above, all light enough for dark text in either theme.
_COLOURS = ["#5AA9DD", "#F5F5F2", "#EE8F35"]
_LEAST_REACH = 0.05


def heatmap(marks: Sequence[Mark], title: str, as_percent: bool, reach: float) -> go.Figure:
    """The colours diverge from zero as far as `reach`, which heatmaps that stand side by side should share.

    A rate is shown in percent, and has no colours below zero.
    """
    rows = list(dict.fromkeys(mark.row for mark in marks))
    columns = list(dict.fromkeys(mark.column for mark in marks))
    values = {(mark.row, mark.column): mark.value for mark in marks if not mark.faint}
    figure = go.Figure()
    figure.add_heatmap(
        z=[[values.get((row, column)) for column in columns] for row in rows],
        x=list(range(len(columns))),
        y=list(range(len(rows))),
        zmin=0 if as_percent else -max(reach, _LEAST_REACH),
        zmax=max(reach, _LEAST_REACH),
        colorscale=_COLOURS[as_percent:],
        colorbar={"title": {"text": inert(title)}, "tickformat": ".0%" if as_percent else "", "thickness": 14},
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    # A heatmap's cells cannot be selected, so these points carry the labels, the hover text and the clicks.
    figure.add_scatter(
        x=[columns.index(mark.column) for mark in marks],
        y=[rows.index(mark.row) for mark in marks],
        mode="markers+text",
        marker={"size": 30, "symbol": "square", "opacity": 0},
        text=[inert(mark.label) for mark in marks],
        textfont={**FONT, "color": ["#7D8895" if mark.faint else "#15222F" for mark in marks]},
        customdata=[[at] for at in range(len(marks))],
        hovertext=[inert(mark.hover) for mark in marks],
        hoverinfo="text",
    )
    figure.update_layout(
        height=max(70 + 42 * len(rows), 220),
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        hoverdistance=-1,
        showlegend=False,
        xaxis={**named_axis(columns), "side": "top", "range": [-0.5, len(columns) - 0.5]},
        yaxis={**named_axis(rows), "range": [len(rows) - 0.5, -0.5]},
    )
    return figure
