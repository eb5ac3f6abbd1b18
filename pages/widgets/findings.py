"""The top of a results page: each model's finding, and the chart by type."""

import streamlit as st

from core.charts.intervals import interval_chart
from core.records import REPEAT
from core.report.findings import METRICS, chart_mark, headline, worst_flip_rate
from core.report.results import Results

from .evidence import select
from .figures import clickable_chart
from .text import escaped


def show_findings(results: Results) -> None:
    for model in results.design.models:
        with st.container(border=True, gap="xsmall"):
            st.caption(escaped(model))
            st.subheader(escaped(headline(results, model)), anchor=False)
            if worst := worst_flip_rate(results, model):
                settings = {"on_click": select, "args": (worst,), "icon": ":material/visibility:"}
                st.button("Show me the replies", key=f"show-{model}", **settings)  # type: ignore[arg-type]


def chart_by_type(results: Results, metric: str, scorer: str | None) -> None:
    design, title = results.design, METRICS[metric].title
    types = sorted(design.types, key=lambda name: name != REPEAT)
    estimates = [
        each for name in types for model in design.models if (each := results.find(metric, scorer, model, name))
    ]
    if all(each.value is None for each in estimates):
        st.info(escaped(f"There is no {title} to show. {estimates[0].reason}"))
        return
    marks = [chart_mark(results, each, str(each.type), each.model) for each in estimates]
    axis = f"{title} by {estimates[0].scorer}" if estimates[0].scorer else title
    chart = interval_chart(marks, axis, REPEAT, METRICS[metric].is_rate)
    clickable_chart(chart, estimates, "types", f"{axis} for each perturbation type, with 95% intervals")
    baseline = "The dashed line is the noise: the same question, asked again. " if REPEAT in types else ""
    st.caption(f"{baseline}Click a point for the replies behind it.")
