"""Values with their intervals: a row for each type, and a colour and shape for each model."""

from collections.abc import Sequence

import plotly.graph_objects as go

from .marks import COLOURS, FONT, SHAPES, TICKS, Mark, Scale, inert, named_axis


def interval_chart(marks: Sequence[Mark], title: str, baseline: str, scale: Scale) -> go.Figure:
    """A dashed line carries each series' value in the `baseline` row down the chart."""
    rows = list(dict.fromkeys(mark.row for mark in marks))
    series = list(dict.fromkeys(mark.column for mark in marks))
    figure = go.Figure()
    for order, name in enumerate(series):
        colour, offset = COLOURS[order % len(COLOURS)], (order - (len(series) - 1) / 2) * 0.8 / len(series)
        own = [
            (at, mark, mark.value) for at, mark in enumerate(marks) if mark.column == name and mark.value is not None
        ]
        figure.add_scatter(
            x=[value for _, _, value in own],
            y=[rows.index(mark.row) + offset for _, mark, _ in own],
            error_x={
                "array": [0 if mark.high is None else mark.high - value for _, mark, value in own],
                "arrayminus": [0 if mark.low is None else value - mark.low for _, mark, value in own],
                "thickness": 2.5,
                "width": 5,
                "color": colour,
            },
            mode="markers",
            marker={"size": 13, "color": colour, "symbol": SHAPES[order % len(SHAPES)]},
            name=inert(name),
            customdata=[[at] for at, _, _ in own],
            hovertext=[inert(mark.hover) for _, mark, _ in own],
            hoverinfo="text",
            cliponaxis=False,
        )
        figure.add_scatter(
            x=[value if mark.high is None else mark.high for _, mark, value in own],
            y=[rows.index(mark.row) + offset for _, mark, _ in own],
            mode="text",
            text=[f"\u2002{inert(mark.label)}" for _, mark, _ in own],
            textposition="middle right",
            textfont=FONT,
            hoverinfo="skip",
            showlegend=False,
            cliponaxis=False,
        )
        for _, mark, value in own:
            if mark.row == baseline:
                figure.add_vline(value, line={"color": colour, "dash": "dash", "width": 1.5})
    figure.update_layout(
        height=90 + len(rows) * ((18 if len(rows) < 13 else 4) + 22 * len(series)) + 30 * (len(series) > 1),
        margin={"l": 10, "r": 60, "t": 10, "b": 10},
        showlegend=len(series) > 1,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "font": FONT},
        xaxis={
            "title": {"text": inert(title), "font": FONT},
            **TICKS[scale],
            "tickfont": FONT,
            "showgrid": True,
            "rangemode": "tozero",
            "fixedrange": True,
        },
        yaxis={**named_axis(rows), "range": [len(rows) - 0.5, -0.5]},
    )
    return figure
