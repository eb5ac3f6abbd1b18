"""Stability: which perturbations and templates move the answers?"""

from html import escape

import streamlit as st

from core.analyses.general import FAVOURABLE_RATE, NO_ANSWER_RATE
from core.analyses.metric import METRICS
from core.analyses.plots import grids
from core.analyses.stability.analysis import Stability
from core.analyses.stability.flips import EXCESS_FLIP_RATE, FLIP_RATE
from core.analyses.stability.hypotheses import CLAIMS, contrast_row
from core.analyses.stability.metrics import DRIFT, PDR, SIMILARITY_MAIN, SIMILARITY_VARIATIONS
from core.analyses.stability.transitions import TRANSITION
from core.analyses.wording import legend, type_name
from core.records import ORIGINAL, as_row
from core.report.replies import html_table
from core.results.results import Results
from core.scoring.scorers import SCORERS
from pages.widgets.address import choice
from pages.widgets.downloads import download_table
from pages.widgets.evidence import selected_evidence, show_cases
from pages.widgets.figures import clickable_chart, estimate_table, figure_table, heatmap_footer
from pages.widgets.findings import chart_by_type, other_figures, pick_measure, show_caveats, show_findings
from pages.widgets.languages import language_section
from pages.widgets.paging import page_of
from pages.widgets.results_header import results_header
from pages.widgets.scorer_check import scorer_section
from pages.widgets.text import escaped
from pages.widgets.worst_case import worst_case_sections

_PAIRS_A_PAGE = 10
_PAIR_WIDTHS = ("auto", "8%", "15%", "15%", "22%", "10%", "9%")


def pick_scorer(results: Results, key: str = "") -> str:
    if not results.design.scorers[1:]:
        return results.design.scorers[0]
    about = "\n\n".join(f"**{name}.** {SCORERS[name].about}" for name in results.design.scorers)
    return choice(st.segmented_control, "Scorer", "scorer", results.design.scorers, key, required=True, help=about)


def pdr_section(results: Results) -> str:
    """Returns the scorer that is chosen."""
    design = results.design
    about = (
        "The tables of “Risk Benchmarking for LLMs”: PDR, and the similarities that it is made from, by each scorer."
    )
    st.header("PDR table", help=about)
    scorer = pick_scorer(results)
    for unused in (name for name, known in SCORERS.items() if known.suits_pdr and name not in design.scorers):
        st.caption(f"This run did not use the {unused} scorer. Clone it and tick “{unused}” for its PDR too.")
    figure_table(results, PDR.titled(scorer), [PDR.name], scorer, rows_of(results))
    st.caption(f"Click a figure for the replies behind it. {escaped(legend(results))}")
    if (box := st.expander("The similarities that PDR is made from", key="similarities", on_change="rerun")).open:
        with box:
            metrics = [SIMILARITY_MAIN.name, SIMILARITY_VARIATIONS.name]
            figure_table(results, f"Similarity by {scorer}", metrics, scorer, rows_of(results))
    return scorer


def rows_of(results: Results) -> list[str | None]:
    """The rewordings, and then the pools that add something."""
    design = results.design
    return [*design.rewordings, *(group for group in design.distinct_groups if group not in design.types)]


def changed_answers(results: Results, scorer: str) -> None:
    st.header("Did the answer itself change?", help="PDR is 0 for a model that changes every reply in the same way.")
    measured = {metric for metric, _ in results.measures}
    metrics = [metric for metric in (FLIP_RATE, EXCESS_FLIP_RATE, DRIFT, NO_ANSWER_RATE) if metric.name in measured]
    tabs = st.tabs([metric.title for metric in metrics], key="changed", on_change="rerun")
    for tab, metric in zip(tabs, metrics, strict=True):
        if tab.open:
            used = scorer if metric.by_scorer else None
            title = metric.titled(used) + (", in points" if metric.scale == "points" else "")
            with tab:
                figure_table(results, title, [metric.name], used, rows_of(results))


def outcome_tables(results: Results) -> None:
    """For each model, the types down the side and the changes across."""
    if not results.spec.outcome:
        return
    st.header("How the outcome changes", help="“none” is a reply from which no outcome could be read.")
    design, custom = results.design, results.spec.custom_types
    changes = dict.fromkeys(str(transition.estimate.scorer) for transition in results.of(Stability).transitions)
    if not changes:
        st.write("No pair of replies that has been read differs in its outcome.")
    for number, model in enumerate(design.models if changes else ()):
        rows = {
            type_name(name, custom): [results.find(TRANSITION.name, change, model, name) for change in changes]
            for name in design.types
        }
        title, headings = escaped(f"Outcome as written → reworded: {model}"), map(escaped, changes)
        estimate_table(results, f"transitions-{number}", title, TRANSITION.about, ["Type", *headings], rows, 1.4)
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
            with grid.container(border=True):
                st.markdown(f"**{escaped(model)}**")  # A card's title would cut a long name short.
                clickable_chart(chart.figure, chart.estimates, f"{field}-{position}", chart.title)
        names = {cell.type: type_name(cell.type, results.spec.custom_types) for cell in every}
        heatmap_footer(
            results, field, every, lambda cell: f"{getattr(cell, field)} · {names[cell.type]} · {cell.model}"
        )


def hypotheses(results: Results, scorer: str) -> None:
    about = "Each is tested on one value for each question. Asking twice takes no part."
    st.header("The paper's hypotheses", help=about)
    tests = results.of(Stability).hypotheses
    for name, claim in CLAIMS.items():
        with st.card(f"{name}. {claim}", height="content"):
            own = [test for test in tests if (test.name, test.scorer) == (name, scorer)]
            for test in own:
                model = f"{test.model}, " if len(results.design.models) > 1 else ""
                st.markdown(f"**{escaped(model + METRICS[test.metric].titled(scorer))}.** {escaped(test.sentence)}")
            if pairs := [(test, pair) for test in own for pair in test.pairs]:
                with st.expander("Which pairs differ"):
                    shown = [contrast_row(results, test, pair) for test, pair in pairs]
                    head = [(width, title, "") for width, title in zip(_PAIR_WIDTHS, shown[0], strict=True)]
                    place, page = st.container(), page_of(len(shown), _PAIRS_A_PAGE, f"pairs-{name}")
                    place.html(html_table(head, [list(map(escape, row.values())) for row in shown[page]]))
                    st.caption("The intervals and the adjusted p hold for all of a model's pairs together.")
                    rows = [{"model": test.model, "metric": test.metric, **as_row(pair)} for test, pair in pairs]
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
    show_caveats(results)
    with st.container(horizontal=True):
        metric = pick_measure(results, Stability)
        charted_scorer = pick_scorer(results, "charted-scorer") if METRICS[metric].by_scorer else None
    chart_by_type(results, metric, charted_scorer)
    st.caption(escaped(results.flip_rule))
    scorer_section(results)
    scorer = pdr_section(results)
    changed_answers(results, scorer)
    outcome_tables(results)
    other_figures(results, Stability)
    breakdown(results, metric, scorer, "template")
    breakdown(results, metric, scorer, "subset")
    language_section(results, metric, scorer)
    worst_case_sections(results)
    hypotheses(results, scorer)
    least_stable(results, scorer)
    selected_evidence(results)
