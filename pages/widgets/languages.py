"""A run's figures and coverage, split by the language of its questions."""

from collections import Counter
from functools import partial

import streamlit as st

from core.analyses.design import Part
from core.analyses.metric import METRICS
from core.analyses.plots import grids
from core.analyses.wording import part_name, type_name
from core.language import language_named
from core.prose import percent
from core.results.results import Results

from .downloads import download_table
from .figures import clickable_chart, heatmap_footer
from .text import escaped


def language_section(results: Results, metric: str, scorer: str | None) -> None:
    design = results.design
    if not design.language_names:
        return
    named = partial(type_name, custom=results.spec.custom_types)
    st.header(f"{METRICS[metric].title} by language", help="The language in which each question was written.")
    charts = grids(results, metric, scorer, "language", design.models)
    for position, (model, chart) in enumerate(zip(design.models, charts, strict=True)):
        if chart.figure:
            with st.card(escaped(model), height="content"):
                clickable_chart(chart.figure, chart.estimates, f"language-{position}", chart.title)
    if cells := [cell for chart in charts for cell in chart.estimates]:
        heatmap_footer(
            results, "language", cells, lambda cell: f"{part_name(cell)} · {named(cell.type)} · {cell.model}"
        )
    sizes = Counter(question.language for question in design.questions.values())
    titles = {code: f"{language_named(code).title} ({sizes[code]:,})" for code in design.language_names}
    rows = [
        {"Type": name}
        | {title: percent(design.coverage(name, design.chosen(Part(language=code)))) for code, title in titles.items()}
        for name in (*design.types, *design.group_types)
    ]
    with st.expander("Coverage by language"):
        shown = [row | {"Type": named(row["Type"])} for row in rows]
        st.caption("The share of each language's questions that have a counted variant. Brackets give their number.")
        st.dataframe(shown, hide_index=True, height="content", alt="Coverage by type and language")
        download_table(f"{results.run.id}-coverage-by-language", rows)
