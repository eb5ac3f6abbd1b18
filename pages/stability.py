"""Stability: which perturbations and templates move the answers?"""

import streamlit as st

from core.analyses.metric import METRICS
from core.analyses.plots import grids
from core.analyses.stability.analysis import Stability
from core.analyses.stability.hypotheses import CLAIMS
from core.analyses.wording import legend
from core.records import as_row
from core.results.results import Results
from core.scoring.scorers import SCORERS
from pages.widgets.address import choice
from pages.widgets.downloads import download_table
from pages.widgets.evidence import selected_evidence, show_cases
from pages.widgets.figures import clickable_chart, figure_table, heatmap_footer
from pages.widgets.findings import chart_by_type, other_figures, pick_measure, show_caveats, show_findings
from pages.widgets.run_picker import results_header
from pages.widgets.text import escaped
from pages.widgets.worst_case import worst_case_sections


def tables(results: Results, scorer: str) -> None:
    design = results.design
    st.header("PDR tables", help="The four tables of “Risk Benchmarking for LLMs”: similarity and PDR, by each scorer.")
    st.caption(f"Click a figure for the replies behind it. {escaped(legend(results))}")

    def side_by_side() -> list[st.delta_generator.DeltaGenerator]:
        return st.columns([5, 4]) if len(design.models) == 1 else [st.container(), st.container()]

    for used in design.scorers:
        left, right = side_by_side()
        with left:
            figure_table(results, f"Similarity by {used}", ["similarity_main", "similarity_variations"], used)
        with right:
            figure_table(results, f"PDR by {used}", ["pdr"], used)
    for used in (name for name in SCORERS if name not in design.scorers):
        st.caption(f"This run did not use the {used} scorer. Clone it and tick “{used}” for its two tables.")
    st.header("Did the answer itself change?", help="PDR is 0 for a model that changes every reply in the same way.")
    left, right = side_by_side()
    with left:
        figure_table(results, "Flip rate and missing answers", ["flip_rate", "no_answer_rate"], None)
    with right:
        figure_table(results, f"Drift by {scorer}", ["drift"], scorer)
    if pooled := [group for group in design.groups if group not in design.types]:
        metrics = [metric.name for metric in Stability.charted]
        figure_table(results, f"Types pooled, by {scorer}", metrics, scorer, pooled)


def breakdown(results: Results, metric: str, scorer: str, field: str) -> None:
    """A heatmap of types against templates or subsets, for each model."""
    models = results.design.models
    charts = grids(results, metric, scorer, field, models)
    if every := [cell for chart in charts for cell in chart.estimates]:
        st.header(f"{METRICS[metric].title} by {field}")
        grid = st.grid(min(len(models), 2), min_column_width=480)
        for position, (model, chart) in enumerate(zip(models, charts, strict=True)):
            with grid.card(escaped(model)):
                clickable_chart(chart.figure, chart.estimates, f"{field}-{position}", chart.title)
        heatmap_footer(results, field, every, lambda cell: f"{getattr(cell, field)} · {cell.type} · {cell.model}")


def hypotheses(results: Results, scorer: str) -> None:
    st.header("The paper's hypotheses", help="Each is tested on one value for each question. repeat takes no part.")
    tests = results.of(Stability).hypotheses
    columns = {key: st.column_config.NumberColumn(format="%.3f") for key in ("effect", "low", "high", "p", "p_holm")}
    for name, claim in CLAIMS.items():
        with st.card(f"{name}. {claim}", height="content"):
            rows = []
            for test in tests:
                if (test.name, test.scorer) == (name, scorer):
                    model = f"{test.model}, " if len(results.design.models) > 1 else ""
                    title = f"{model}{METRICS[test.metric].title} by {scorer}."
                    st.markdown(f"**{escaped(title)}** {escaped(test.sentence)}")
                    rows += [{"model": test.model, "metric": test.metric, **as_row(pair)} for pair in test.pairs]
            if rows:
                with st.expander("Which pairs differ"):
                    st.dataframe(rows, hide_index=True, column_config=columns)
                    about = "The effect is the first less the second. The intervals hold for all the pairs together."
                    st.caption(about)
                    download_table(f"{results.run.id}-{name}-pairs", rows)
    rows = [{key: value for key, value in as_row(test).items() if key != "pairs"} for test in tests]
    download_table(f"{results.run.id}-hypotheses", rows)


def least_stable(results: Results, scorer: str) -> None:
    models = results.design.models
    st.header("The least stable questions")
    model = choice(st.selectbox, "Model", "model", models) if len(models) > 1 else models[0]
    drift = results.find("drift", scorer, model, None if results.design.perturbing else results.design.types[0])
    if drift and drift.questions:
        show_cases(results, drift, "least-stable")
    else:
        st.caption("No replies have been compared.")


if results := results_header("Stability", "stability"):
    show_findings(results, Stability)
    show_caveats(results)
    with st.container(horizontal=True):
        metric = pick_measure(results, Stability)
        about = "\n\n".join(f"**{name}.** {SCORERS[name].about}" for name in SCORERS)
        scorer = choice(st.segmented_control, "Scorer", "scorer", results.design.scorers, required=True, help=about)
    chart_by_type(results, metric, scorer)
    tables(results, scorer)
    other_figures(results, Stability)
    breakdown(results, metric, scorer, "template")
    breakdown(results, metric, scorer, "subset")
    worst_case_sections(results)
    hypotheses(results, scorer)
    least_stable(results, scorer)
    selected_evidence(results)
