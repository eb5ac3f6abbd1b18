"""Tables and charts of estimates, in which every figure opens its replies."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from core.records import Estimate
from core.report.findings import METRICS, interval, starred, type_name
from core.report.results import Results
from core.words import percent

from .downloads import download_table
from .evidence import select
from .text import escaped


def figure_table(
    results: Results, title: str, metrics: Sequence[str], scorer: str | None, types: Sequence[str | None] = ()
) -> None:
    """Types down the side, and each model's metrics across. Each figure is a button."""
    models = results.design.models
    columns = [(model, metric) for model in models for metric in metrics]
    widths = [1.0, *[1.5] * len(columns), 1.0]
    name = "-".join([results.run.id, *metrics, scorer or "all", "pooled" if types else "types"])
    shown: list[Estimate] = []
    with st.card(title, help=" ".join(METRICS[metric].about for metric in metrics), key=f"table-{name[9:]}"):
        table = st.container(gap="xxsmall")
        headings = [
            (f"{escaped(model)}  \n" if len(models) > 1 else "") + METRICS[metric].title for model, metric in columns
        ]
        for column, heading in zip(_row(table, widths), ["Type", *headings, "Questions (coverage)"], strict=True):
            column.caption(heading)
        for type_ in types or results.design.types:
            cells = [each for model, metric in columns if (each := results.find(metric, scorer, model, type_))]
            first, *middle, last = _row(table, widths)
            first.text(type_name(type_))
            for column, cell in zip(middle, cells, strict=True):
                with column:
                    figure_button(results, cell)
            sizes = sorted({cell.questions for cell in cells})
            last.text(f"{'–'.join(map(str, dict.fromkeys([sizes[0], sizes[-1]])))} ({percent(cells[0].coverage)})")
            shown += cells
        for reason in dict.fromkeys(each.reason for each in shown if each.reason):
            st.caption(f"– {escaped(reason)}")
        download_table(name, [asdict(each) for each in shown])


def figure_button(results: Results, estimate: Estimate) -> None:
    if estimate.value is None:
        st.text("–")
        return
    st.button(
        f":blue[**{escaped(starred(results, estimate))}**] :small[{escaped(f'({interval(estimate)})')}]",
        key=f"figure-{estimate.metric}-{estimate.scorer}-{estimate.type}-{results.design.models.index(estimate.model)}",
        on_click=select,
        args=(estimate,),
        type="tertiary",
        wrap=True,
    )


def clickable_chart(figure: Any, estimates: Sequence[Estimate], name: str, alt: str) -> None:
    """Each point's `customdata` is its position in `estimates`."""
    key = f"chart-{name}-{st.session_state.get('chart-round', 0)}"

    def clicked() -> None:
        if points := st.session_state[key]["selection"]["points"]:
            select(estimates[int(points[0]["customdata"][0])])

    config = {"displayModeBar": False}
    st.plotly_chart(figure, key=key, on_select=clicked, selection_mode="points", config=config, alt=alt)


def _row(table: Any, widths: list[float]) -> Any:
    return table.columns(widths, vertical_alignment="center")
