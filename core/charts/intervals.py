"""Values with their intervals: a row for each type, and a colour and shape for each model."""

from collections.abc import Sequence

import plotly.graph_objects as go

from .labels import short_labels
from .points import (
    COLOURS,
    FAINT_TEXT,
    FONT,
    LONGEST_IN_LEGEND,
    LONGEST_TICK,
    SHAPES,
    Point,
    Scale,
    error_bars,
    hover_text,
    inert,
    named_axis,
    plotted,
    ticks,
    with_unit,
)


def interval_chart(
    points: Sequence[Point], title: str, baseline: str, scale: Scale, not_shown: Sequence[str] = ()
) -> go.Figure:
    """A dashed line carries each series' value in the `baseline` row down the chart.

    No label could stand for one of the rows that are `not_shown`.
    """
    rows = list(dict.fromkeys(point.row for point in points))
    series = list(dict.fromkeys(point.column for point in points))
    down, legend = short_labels([*rows, *not_shown], LONGEST_TICK), short_labels(series, LONGEST_IN_LEGEND)
    valued = [
        (at, point, plotted(point.estimate.value, scale))
        for at, point in enumerate(points)
        if point.estimate.value is not None
    ]
    figure = go.Figure()
    for order, name in enumerate(series):
        colour, offset = COLOURS[order % len(COLOURS)], (order - (len(series) - 1) / 2) * 0.8 / len(series)
        own = [(at, point, value) for at, point, value in valued if point.column == name]
        places = [rows.index(point.row) + offset for _, point, _ in own]
        bars = error_bars([point.estimate for _, point, _ in own], scale)
        figure.add_scatter(
            x=[value for _, _, value in own],
            y=places,
            error_x={**bars, "thickness": 2.5, "width": 5, "color": colour},
            mode="markers",
            marker={"size": 13, "color": colour, "symbol": SHAPES[order % len(SHAPES)]},
            name=inert(legend[name]),
            customdata=[[at] for at, _, _ in own],
            hovertext=[hover_text(point, down, legend) for _, point, _ in own],
            hoverinfo="text",
            cliponaxis=False,
        )
        figure.add_scatter(
            x=[value + above for (_, _, value), above in zip(own, bars["array"], strict=True)],
            y=places,
            mode="text",
            text=[f"\u2002{inert(point.label)}" for _, point, _ in own],
            textposition="middle right",
            textfont=FONT,
            hoverinfo="skip",
            showlegend=False,
            cliponaxis=False,
        )
        for _, point, value in own:
            if point.row == baseline:
                figure.add_vline(value, line={"color": colour, "dash": "dash", "width": 1.5})
    for place, row in enumerate(rows):
        if not any(point.row == row for _, point, _ in valued):
            font = {**FONT, "color": FAINT_TEXT}
            figure.add_annotation(x=0, y=place, text="\u2002no figure", xanchor="left", showarrow=False, font=font)
    axis = {
        "tickfont": FONT,
        "showgrid": True,
        "zeroline": True,
        "zerolinewidth": 3,
        "rangemode": "tozero",
        "fixedrange": True,
    }
    return figure.update_layout(
        height=90 + len(rows) * ((18 if len(rows) < 13 else 4) + 22 * len(series)) + 30 * (len(series) > 1),
        margin={"l": 10, "r": 60, "t": 10, "b": 10},
        showlegend=len(series) > 1,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "font": FONT},
        xaxis={"title": {"text": inert(with_unit(title, scale)), "font": FONT}, **ticks(scale), **axis},
        yaxis={**named_axis(rows, down), "range": [len(rows) - 0.5, -0.5]},
    )
