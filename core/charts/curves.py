"""Figures against a number: lines with their intervals, and stacked counts."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from .points import COLOURS, FONT, SHAPES, Point, Scale, inert, plotted, ticks


def curve_chart(
    points: Sequence[Point], across: str, title: str, scale: Scale, lines: Mapping[str, float] = {}
) -> go.Figure:
    """A point's `row` is its number on the horizontal axis, and its `column` its line. `lines` are drawn upright."""
    figure = go.Figure()
    for order, name in enumerate(dict.fromkeys(point.column for point in points)):
        own = [point for point in points if point.column == name and point.estimate.value is not None]
        colour = COLOURS[order % len(COLOURS)]
        places = [float(point.row) for point in own]
        if all(point.estimate.low is not None for point in own):
            bounds = [point.estimate.low for point in own] + [point.estimate.high for point in own][::-1]
            band = [plotted(bound or 0, scale) for bound in bounds]
            shading = {"mode": "none", "fill": "toself", "fillcolor": colour, "opacity": 0.15}
            figure.add_scatter(x=places + places[::-1], y=band, hoverinfo="skip", showlegend=False, **shading)
        figure.add_scatter(
            x=places,
            y=[plotted(point.estimate.value or 0, scale) for point in own],
            mode="lines+markers",
            line={"color": colour},
            marker={"symbol": SHAPES[order % len(SHAPES)], "size": 8},
            name=inert(name),
            hovertext=[inert(point.hover) for point in own],
            hoverinfo="text",
        )
    return _laid_out(figure, across, title, scale, lines)


def count_chart(stacks: Mapping[str, Mapping[float, float]], width: float, across: str, title: str) -> go.Figure:
    """The first stack is solid, and any other is hatched."""
    figure = go.Figure()
    for order, (name, counts) in enumerate(stacks.items()):
        marker = {"color": COLOURS[order], "pattern": {"shape": "/" if order else ""}}
        style = {"width": 0.9 * width, "marker": marker, "hovertemplate": "%{y:.4~g}"}
        figure.add_bar(x=list(counts), y=list(counts.values()), name=inert(name), **style)
    return _laid_out(figure.update_layout(barmode="stack"), across, title, "decimal", {})


def _laid_out(figure: go.Figure, across: str, title: str, scale: Scale, lines: Mapping[str, float]) -> go.Figure:
    for order, (name, place) in enumerate(lines.items()):
        figure.add_vline(place, line={"dash": "dash", "color": COLOURS[3], "width": 1.5})
        y = 0.08 + 0.12 * order
        figure.add_annotation(x=place, y=y, yref="paper", text=inert(name), xanchor="left", showarrow=False, font=FONT)
    axis = {"tickfont": FONT, "fixedrange": True, "automargin": True}
    return figure.update_layout(
        height=340,
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "font": FONT, "traceorder": "normal"},
        xaxis={"title": {"text": inert(across), "font": FONT}, **axis},
        yaxis={"title": {"text": inert(title), "font": FONT}, "rangemode": "tozero", **ticks(scale), **axis},
    )
