"""Stability: which perturbations and templates move the answers?"""

import streamlit as st

from core.analyses.general import FAVOURABLE_RATE
from core.analyses.metric import METRICS
from core.analyses.plots import grids
from core.analyses.stability.analysis import Stability
from core.analyses.stability.flips import EXCESS_FLIP_RATE, FLIP_RATE
from core.analyses.stability.hypotheses import CLAIMS
from core.analyses.stability.metrics import DRIFT, PDR
from core.analyses.stability.transitions import TRANSITION
from core.analyses.wording import legend
from core.records import ORIGINAL, as_row
from core.results.results import Results
from core.scoring.scorers import SCORERS
from pages.widgets.address import choice
from pages.widgets.downloads import download_table
from pages.widgets.evidence import selected_evidence, show_cases
from pages.widgets.figures import clickable_chart, estimate_table, figure_table, heatmap_footer
from pages.widgets.findings import chart_by_type, other_figures, pick_measure, show_caveats, show_findings
from pages.widgets.languages import language_section
from pages.widgets.results_header import results_header
from pages.widgets.scorer_check import scorer_section
from pages.widgets.text import escaped
from pages.widgets.worst_case import worst_case_sections

_TYPES_ACROSS = 4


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
    for used in (name for name, known in SCORERS.items() if known.suits_pdr and name not in design.scorers):
        st.caption(f"This run did not use the {used} scorer. Clone it and tick “{used}” for its two tables.")
    st.header("Did the answer itself change?", help="PDR is 0 for a model that changes every reply in the same way.")
    left, right = side_by_side()
    with left:
        figure_table(results, "Flip rate and missing answers", ["flip_rate", "no_answer_rate"], None)
    with right:
        figure_table(results, f"Drift by {scorer}", ["drift"], scorer)
    if (EXCESS_FLIP_RATE.name, None) in results.measures:
        title = "What the wording adds to the noise, in points"
        figure_table(results, title, [EXCESS_FLIP_RATE.name], None, design.perturbing)
    if pooled := [group for group in design.groups if group not in design.types]:
        metrics = [metric.name for metric in (PDR, DRIFT, FLIP_RATE)]
        figure_table(results, f"Types pooled, by {scorer}", metrics, scorer, pooled)


def outcome_tables(results: Results) -> None:
    """For each model, the changes down the side and the types across, a few to a table."""
    if not results.spec.outcome:
        return
    st.header("How the outcome changes", help="“none” is a reply from which no outcome could be read.")
    design = results.design
    changes = dict.fromkeys(str(transition.estimate.scorer) for transition in results.of(Stability).transitions)
    if not changes:
        st.write("No pair of replies that has been read differs in its outcome.")
    for number, model in enumerate(design.models):
        for start in range(0, len(design.types), _TYPES_ACROSS):
            types = design.types[start : start + _TYPES_ACROSS]
            rows = {
                change: [results.find(TRANSITION.name, change, model, name) for name in types] for change in changes
            }
            title, headings = escaped(f"Transitions: {model}"), ["Original → reworded", *map(escaped, types)]
            estimate_table(results, f"transitions-{number}-{start}", title, TRANSITION.about, headings, rows, 2.0)
    if (FAVOURABLE_RATE.name, None) in results.measures:
        title = escaped(f"Replies with the favourable outcome, {results.spec.outcome.favourable}")
        figure_table(results, title, [FAVOURABLE_RATE.name], None, [ORIGINAL, *design.types])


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
        st.fragment(show_cases)(results, drift, "least-stable")
    else:
        st.caption("No replies have been compared.")


if results := results_header("Stability", "stability"):
    show_findings(results, Stability)
    st.caption(escaped(results.flip_rule))
    scorer_section(results)
    show_caveats(results)
    outcome_tables(results)
    with st.container(horizontal=True):
        metric = pick_measure(results, Stability)
        about = "\n\n".join(f"**{name}.** {SCORERS[name].about}" for name in results.design.scorers)
        scorer = choice(st.segmented_control, "Scorer", "scorer", results.design.scorers, required=True, help=about)
    chart_by_type(results, metric, scorer)
    tables(results, scorer)
    other_figures(results, Stability)
    breakdown(results, metric, scorer, "template")
    breakdown(results, metric, scorer, "subset")
    language_section(results, metric, scorer)
    worst_case_sections(results)
    hypotheses(results, scorer)
    least_stable(results, scorer)
    selected_evidence(results)
