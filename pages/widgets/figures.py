"""Tables and charts of estimates, in which every figure opens its replies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from core.analyses.metric import METRICS
from core.analyses.wording import FEWEST_TO_COLOUR, interval, star_legend, starred, type_name
from core.prose import percent
from core.records import Estimate
from core.results.results import Results

from .downloads import download_table
from .evidence import select
from .text import escaped

_MOST_COLUMNS = 4
_CONFIG = {"displayModeBar": False}


def figure_table(
    results: Results,
    title: str,
    metrics: Sequence[str],
    scorer: str | None,
    types: Sequence[str | None] = (),
    model: str | None = None,
) -> None:
    """Types down the side, and the metrics across: those of each model, or of one. Too many are stacked instead."""
    models = [model] if model else results.design.models
    types = types or results.design.rewordings
    across = models if len(models) * len(metrics) <= _MOST_COLUMNS else models[:1]
    stacked = across != models
    prefixes = [f"{escaped(name)}  \n" if len(across) > 1 else "" for name in across]
    headings = [prefix + METRICS[metric].title for prefix in prefixes for metric in metrics]
    rows = {}
    for group in [[name] for name in models] if stacked else [models]:
        for type_ in types:
            label = f"{type_name(type_)} · {group[0]}" if stacked else type_name(type_)
            rows[label] = [results.find(metric, scorer, name, type_) for name in group for metric in metrics]
    name = "-".join([*metrics, scorer or "all", "types" if types == results.design.rewordings else f"from-{types[0]}"])
    about = "\n\n".join(f"**{METRICS[metric].title}.** {METRICS[metric].about}" for metric in metrics)
    estimate_table(results, name, title, about, ["Type", *headings], rows, 2.0 if stacked else 1.0)


def estimate_table(
    results: Results,
    name: str,
    title: str,
    about: str,
    headings: list[str],
    rows: Mapping[str, Sequence[Estimate | None]],
    label_width: float = 1.0,
) -> None:
    """Each figure is a button. The headings are Markdown."""
    if not rows:
        return
    widths = [label_width, *[1.5] * (len(headings) - 1), 1.0]
    with st.card(title, help=about, key=f"table-{name}"):
        table = st.container(gap="xxsmall")
        columns = table.columns(widths, vertical_alignment="center")
        for column, heading in zip(columns, [*headings, "Questions (coverage)"], strict=True):
            column.caption(heading)
        for label, cells in rows.items():
            first, *middle, last = table.columns(widths, vertical_alignment="center")
            first.text(label)
            for column, cell in zip(middle, cells, strict=True):
                with column:
                    figure_button(results, cell, name)
            found = list(filter(None, cells))
            sizes, shares = sorted(cell.questions for cell in found), sorted(cell.coverage for cell in found)
            last.text(f"{_span([*map(str, sizes)])} ({_span([*map(percent, shares)])})")
        shown = [cell for cells in rows.values() for cell in cells if cell]
        for reason in dict.fromkeys(cell.reason for cell in shown if cell.reason):
            st.caption(f"– {escaped(reason)}")
        download_table(f"{results.run.id}-{name}", [asdict(cell) for cell in shown])


def figure_button(results: Results, estimate: Estimate | None, table: str) -> None:
    if estimate is None or estimate.value is None:
        st.text("–" if estimate else "")
        return
    place = [estimate.metric, estimate.scorer, estimate.type, results.design.models.index(estimate.model)]
    st.button(
        f":blue[**{escaped(starred(results, estimate))}**] :small[{escaped(f'({interval(results, estimate)})')}]",
        key=f"figure-{'-'.join(map(str, place))}-{estimate.dataset}-{table}",
        on_click=select,
        args=(estimate,),
        type="tertiary",
        wrap=True,
    )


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
        f"A grey cell has fewer than {FEWEST_TO_COLOUR} questions. {escaped(star_legend(results))}"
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


def _span(ordered: list[str]) -> str:
    return "–".join(dict.fromkeys([ordered[0], ordered[-1]]))
