"""The top of a results page: each model's finding, and the chart by type."""

from collections.abc import Sequence

import streamlit as st

from core.analyses.plots import by_type
from core.analyses.wording import FINDINGS, METRICS
from core.prose import counted
from core.records import REPEAT
from core.results.results import Results

from .address import choice
from .evidence import select
from .figures import clickable_chart
from .text import escaped, warnings


def show_findings(results: Results, analyses: Sequence[str]) -> None:
    grid = st.grid(min(len(results.design.models), 4 if len(results.design.models) == 4 else 3), min_column_width=260)
    for model in results.design.models:
        with grid.container(border=True, gap="xsmall"):
            st.caption(escaped(model))
            for analysis in analyses:
                headline, worst_of = FINDINGS[analysis]
                sentence = escaped(headline(results, model))
                st.markdown(f"#### {sentence}" if len(results.design.models) == 1 else f"**{sentence}**", anchors=False)
                if worst := worst_of(results, model):
                    settings = {"on_click": select, "args": (worst,), "icon": ":material/visibility:"}
                    st.button("Show me the replies", key=f"show-{analysis}-{model}", **settings)  # type: ignore[arg-type]


def show_caveats(results: Results) -> None:
    if results.warnings:
        label = f"{counted(len(results.warnings), 'thing')} to know before quoting these figures"
        with st.expander(label, icon=":material/warning:"):
            warnings(results.warnings)


def pick_measure(metrics: Sequence[str]) -> str:
    about = "\n\n".join(f"**{METRICS[name].title}.** {METRICS[name].about}" for name in metrics)
    return choice(
        st.segmented_control,
        "Measure",
        "measure",
        metrics,
        format_func=lambda name: METRICS[name].title,
        required=True,
        help=about,
    )


def chart_by_type(results: Results, metric: str, scorer: str | None) -> None:
    figure, estimates, title = by_type(results, metric, scorer)
    if all(each.value is None for each in estimates):
        st.info(escaped(f"There is no {METRICS[metric].title} to show. {estimates[0].reason if estimates else ''}"))
        return
    clickable_chart(figure, estimates, f"types-{metric}", f"{title} for each perturbation type, with 95% intervals")
    baseline = "A dashed line is the noise: the same question, asked again. " if REPEAT in results.design.types else ""
    st.caption(f"{baseline}Click a point for the replies behind it.")
