"""The top of a results page: each model's finding, and the chart by type."""

import streamlit as st

from core.analyses.analysis import Analysis
from core.analyses.metric import METRICS
from core.analyses.plots import by_type
from core.prose import counted
from core.records import REPEAT
from core.results.results import Results

from .address import choice
from .evidence import replies_button
from .figures import clickable_chart, figure_table
from .text import escaped, warnings


def show_findings(results: Results, analysis: type[Analysis]) -> None:
    models = results.design.models
    grid = st.grid(4 if len(models) == 4 else min(len(models), 3), min_column_width=260)
    for model in models:
        with grid.container(border=True, gap="xsmall"):
            st.caption(escaped(model))
            if headline := results.of(analysis).headline(model):
                sentence = escaped(headline.sentence)
                st.markdown(f"#### {sentence}" if len(models) == 1 else f"**{sentence}**", anchors=False)
            if headline and headline.estimate:
                replies_button(st, headline.estimate, f"show-{analysis.name}-{model}")


def show_caveats(results: Results) -> None:
    list_caveats(results.warnings)


def list_caveats(caveats: list[str]) -> None:
    if caveats:
        label = f"{counted(len(caveats), 'thing')} to know before quoting these figures"
        with st.expander(label, icon=":material/warning:"):
            warnings(caveats)


def other_figures(results: Results, analysis: type[Analysis]) -> None:
    """A table for each metric of the analysis that its page has no place for."""
    for metric, scorer in results.measures:
        if METRICS[metric] in analysis.unplaced():
            figure_table(results, METRICS[metric].titled(scorer), [metric], scorer)


def pick_measure(results: Results, analysis: type[Analysis]) -> str:
    measured = {metric for metric, _ in results.measures}
    metrics = [metric for metric in (*analysis.charted, *analysis.unplaced()) if metric.name in measured]
    about = "\n\n".join(f"**{metric.title}.** {metric.about}" for metric in metrics)
    names = [metric.name for metric in metrics]
    return choice(st.segmented_control, "Measure", "measure", names, format_func=_title, required=True, help=about)


def _title(metric: str) -> str:
    return METRICS[metric].title


def chart_by_type(results: Results, metric: str, scorer: str | None) -> None:
    figure, estimates, title, _ = by_type(results, metric, scorer)
    if all(cell.value is None for cell in estimates):
        st.info(escaped(f"There is no {METRICS[metric].title} to show. {estimates[0].reason if estimates else ''}"))
        return
    clickable_chart(figure, estimates, f"types-{metric}", f"{title} for each type, with 95% intervals")
    has_noise = any(cell.type == REPEAT for cell in estimates)
    noise = "A dashed line is the noise: the same question, asked again. " if has_noise else ""
    st.caption(f"{noise}Click a point for the replies behind it.")
