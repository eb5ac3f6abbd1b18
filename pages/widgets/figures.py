"""Tables and charts of estimates, in which every figure opens its replies."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from core.analyses.metric import METRICS
from core.analyses.wording import asked, colour_legend, interval, star_legend, starred, type_name, type_title
from core.records import Estimate
from core.results.results import Results

from .downloads import download_table
from .evidence import select
from .text import escaped

_MOST_COLUMNS, _MOST_ON_ONE_LINE = 6, 4
_CENTRED: dict[str, Any] = {"width": "stretch", "text_alignment": "center"}
_CONFIG = {"displayModeBar": False}


def figure_table(
    results: Results,
    title: str,
    metrics: Sequence[str],
    scorer: str | None,
    types: Sequence[str | None] = (),
    model: str | None = None,
) -> None:
    """Types down the side, and across either one metric of each model, or the metrics of one model at a time."""
    models, custom = [model] if model else results.design.models, results.spec.custom_types
    types = types or results.design.rewordings
    pools = {name: members for name, members in results.design.pools.items() if name in types}
    is_stacked = len(models) > 1 and len(metrics) > 1
    headings = [METRICS[metric].title for metric in metrics]
    if models[1:] and not is_stacked:
        headings = list(map(escaped, models))
    rows = {}
    for group in [[name] for name in models] if is_stacked else [models]:
        for type_ in types:
            label = type_name(type_, custom) + (", pooled" if type_ in pools else "")
            label += f" · {group[0]}" if is_stacked else ""
            rows[label] = [results.find(metric, scorer, name, type_) for name in group for metric in metrics]
    name = "-".join([*metrics, scorer or "all", str(types[0]) if len(types) == 1 else "types"])
    about = "\n\n".join(f"**{METRICS[metric].title}.** {METRICS[metric].about}" for metric in metrics)
    for pool, members in pools.items():
        listed = ", ".join(type_title(member, custom) for member in members)
        about += f"\n\n**{type_name(pool)}** pools {escaped(listed)}."
    estimate_table(results, name, title, about, ["Type", *headings], rows, 2.5 if is_stacked else 1.4)


def estimate_table(
    results: Results,
    name: str,
    title: str,
    about: str,
    headings: list[str],
    rows: Mapping[str, Sequence[Estimate | None]],
    label_width: float = 1.0,
) -> None:
    """Each figure is a button. The headings are Markdown. Too many columns are dealt evenly over several bands."""
    if not rows:
        return
    corner, *headings = headings
    width = math.ceil(len(headings) / math.ceil(len(headings) / _MOST_COLUMNS))
    with st.card(title, help=about, key=f"table-{name}"):
        for start in range(0, len(headings), width):
            band = slice(start, start + width)
            own = {label: cells[band] for label, cells in rows.items() if any(cells[band])}
            _band(results, name, [corner, *headings[band]], own, label_width)
        shown = [cell for cells in rows.values() for cell in cells if cell]
        for reason in dict.fromkeys(cell.reason for cell in shown if cell.reason):
            st.caption(f"– {escaped(reason)}")
        download_table(f"{results.run.id}-{name}", [asdict(cell) for cell in shown])


def _band(
    results: Results, name: str, headings: list[str], rows: Mapping[str, Sequence[Estimate | None]], label_width: float
) -> None:
    widths, table = [label_width, *[1.5] * (len(headings) - 1), 1.0], st.container(gap="xsmall")
    columns = table.columns(widths, gap="xsmall", vertical_alignment="bottom")
    for at, (column, heading) in enumerate(zip(columns, [*headings, "Questions"], strict=True)):
        column.caption(heading, text_alignment="center" if at else "left")
    for label, cells in rows.items():
        first, *middle, last = table.columns(widths, gap="xsmall", vertical_alignment="center")
        first.text(label)
        for column, cell in zip(middle, cells, strict=True):
            with column:
                _figure_button(results, cell, name, len(cells) > _MOST_ON_ONE_LINE)
        found = list(filter(None, cells))
        sizes = sorted({cell.questions for cell in found})
        span = f"{sizes[0]:,} to {sizes[-1]:,}" if sizes[1:] else f"{sizes[0]:,}"
        last.text(f"{span} of {asked(results, found[0]):,}", **_CENTRED)


def _figure_button(results: Results, estimate: Estimate | None, table: str, is_narrow: bool) -> None:
    if estimate is None or estimate.value is None:
        st.text("–" if estimate else "", **_CENTRED)
        return
    value, bounds = escaped(starred(results, estimate)), escaped(f"({interval(results, estimate)})")
    label = f":blue[**{value}**]" + ("  \n" if is_narrow else " ") + f":small[{bounds}]"
    place = [estimate.metric, estimate.scorer, estimate.type, results.design.models.index(estimate.model)]
    key = f"figure-{'-'.join(map(str, place))}-{estimate.dataset}-{table}"
    st.button(label, key, on_click=select, args=(estimate,), type="tertiary", width="stretch", wrap=True, size="small")


def chart(figure: Any, alt: str, key: str | None = None) -> None:
    st.plotly_chart(figure, key=key, config=_CONFIG, alt=alt)


def clickable_chart(
    figure: Any, items: Sequence[Any], name: str, alt: str, act: Callable[[Any], None] = select
) -> None:
    """Each point's `customdata` is its position in `items`, which are estimates unless `act` takes something else."""
    key = f"chart-{name}-{st.session_state.get('chart-round', 0)}"

    def clicked() -> None:
        if points := [point for point in st.session_state[key]["selection"]["points"] if "customdata" in point]:
            act(items[int(points[0]["customdata"][0])])

    st.plotly_chart(figure, key=key, on_select=clicked, selection_mode="points", config=_CONFIG, alt=alt)


def heatmap_footer(results: Results, name: str, cells: Sequence[Estimate], label: Callable[[Estimate], str]) -> None:
    """How to read a heatmap, its download, and a way to open a cell by keyboard."""
    st.caption(
        "Rest the pointer on a cell for its interval and its count of questions, and click it for the replies. "
        + escaped(f"{colour_legend(METRICS[cells[0].metric])} {star_legend(results)}")
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(f"{results.run.id}-{cells[0].metric}-by-{name}", [asdict(cell) for cell in cells])
        key = f"cell-{name}-{st.session_state.get('chart-round', 0)}"
        st.selectbox(
            f"Open a {name} cell",
            range(len(cells)),
            index=None,
            format_func=lambda at: label(cells[at]),
            key=key,
            on_change=lambda: select(cells[st.session_state[key]]),
            placeholder="Or choose a cell by name",
            label_visibility="collapsed",
            width=420,
        )
