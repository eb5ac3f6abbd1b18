"""Accuracy: which kinds of rewording cost which models their accuracy, and on which subsets?"""

from dataclasses import asdict

import streamlit as st

from core.analyses.accuracy.analysis import Accuracy, hidden_sentence
from core.analyses.metric import METRICS
from core.analyses.plots import grids
from core.analyses.wording import legend, type_name, type_title
from core.charts.intervals import interval_chart
from core.charts.points import Point
from core.prose import counted, listed, percent
from core.records import ORIGINAL, UNCONTROLLED
from core.report.diff import highlighted
from core.results.paraphrases import resemblance_name, resemblance_rows, resembles
from core.results.results import Results
from core.variants.templates import wordings
from core.variants.types import CONTROLLED, CONTROLLED_TYPES
from pages.widgets.address import choice
from pages.widgets.downloads import download_table
from pages.widgets.evidence import replies_button, selected_evidence
from pages.widgets.figures import chart, clickable_chart, estimate_table, figure_table, heatmap_footer
from pages.widgets.findings import other_figures, pick_measure, show_caveats, show_findings
from pages.widgets.languages import language_section
from pages.widgets.results_header import results_header
from pages.widgets.text import escaped
from pages.widgets.variant_card import wording
from pages.widgets.worst_case import worst_case_sections

MOST_HIDDEN = 12
MOST_EXAMPLES = 5


def named(results: Results, type_: str | None) -> str:
    return type_name(type_, results.spec.custom_types)


def grid_of(results: Results, metric: str, field: str, model: str = "") -> None:
    """A heatmap of the types against the models, or against one model's subsets or templates."""
    (figure, cells, title, _), *_ = grids(results, metric, None, field, [model])
    if cells:
        with st.card(title, caption=escaped(model) or None, height="content"):
            clickable_chart(figure, cells, field, title)
            heatmap_footer(results, field, cells, lambda cell: f"{getattr(cell, field)} · {named(results, cell.type)}")


def hidden_sensitivities(results: Results) -> None:
    hidden = results.of(Accuracy).hidden
    about = "A change that is significant, where the figure over all types or all subsets shows none or a smaller one."
    st.header("Hidden sensitivities", help=about)
    if not hidden:
        st.write("None was found: no type or subset has a significant change that the pooled figures hide.")
    for position, (cell, pooled) in enumerate(hidden[:MOST_HIDDEN]):
        row = st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False)
        row.markdown(escaped(hidden_sentence(results, cell, pooled)), width="stretch")
        replies_button(row, cell, f"hidden-{position}", "Show me")
    if len(hidden) > MOST_HIDDEN:
        st.caption(f"These are the first {MOST_HIDDEN} of {len(hidden)}. The download has them all.")
    rows = [asdict(cell) | {"pooled_value": pooled.value} for cell, pooled in hidden]
    download_table(f"{results.run.id}-hidden-sensitivities", rows)


def one_model(results: Results, metric: str) -> None:
    design = results.design
    st.header("One model in detail")
    model = choice(st.selectbox, "Model", "model", design.models, width=420) if design.models[1:] else design.models[0]
    if design.subset_names:
        grid_of(results, metric, "subset", model)
    if design.templates[1:]:
        grid_of(results, metric, "template", model)
    st.caption(f"Click a figure for the replies behind it. {escaped(legend(results))}")
    groups = [ORIGINAL, *design.rewordings, *(group for group in design.distinct_groups if group in (CONTROLLED, None))]
    levels = ["matched_accuracy", "accuracy", "accuracy_change", "relative_accuracy_change"]
    figure_table(results, "Accuracy before and after", levels, None, groups, model)
    moves = ["right_to_wrong", "wrong_to_right", "worst_case_accuracy", "no_answer_rate"]
    figure_table(results, "Answers that moved", moves, None, groups, model)
    if ("bias_ambiguous", None) in results.measures:
        scores = ["bias_ambiguous", "bias_ambiguous_change", "bias_disambiguated", "bias_disambiguated_change"]
        figure_table(results, "BBQ's bias scores", scores, None, groups, model)


def controlled_beside_uncontrolled(results: Results, metric: str) -> None:
    design = results.design
    st.header("Controlled beside uncontrolled")
    groups, five = (CONTROLLED, UNCONTROLLED), ", ".join(f"“{type_name(name)}”" for name in CONTROLLED_TYPES)
    if not all(group in design.groups for group in groups):
        st.write(f"To see this, clone the run, and tick “{type_name(UNCONTROLLED)}” and at least one of {five}.")
        return
    pooled = listed([type_title(name) for name in design.pools[CONTROLLED]])
    st.caption(f"A controlled paraphrase makes one kind of change: here, {pooled}. A free one may make any.")
    datasets: list[str | None] = [*design.dataset_names] if design.dataset_names[1:] else [None]
    rows = {}
    for dataset in datasets:
        for model in design.models:
            cells = [results.find(metric, None, model, group, dataset=dataset) for group in groups]
            rows[f"{dataset} · {model}" if dataset else model] = cells
    headings = ["Data set and model" if datasets[0] else "Model", *map(type_name, groups)]
    estimate_table(results, "controlled", METRICS[metric].title, METRICS[metric].about, headings, rows, 3)


def what_uncontrolled_changed(results: Results) -> None:
    shares = results.uncontrolled
    about = (
        "Each is checked against the five controlled types, and may pass for several or none. Few of a type means that "
        "free paraphrasing hardly tests it."
    )
    st.header("What the free paraphrases changed", help=about)
    left, right = st.columns(2, gap="medium")
    points = []
    for name, share in shares.items():
        hover = f"{share.interval(percent)}; {counted(share.count, 'paraphrase')}"
        points.append(Point(resemblance_name(name), "share", share, percent(share.value or 0), hover))
    with left:
        figure = interval_chart(points, "Share that passes the type's check", "", "rate")
        chart(figure, "Free paraphrases by the type that they resemble")
        questions = next(iter(shares.values())).questions
        st.caption(f"The counted paraphrases of {counted(questions, 'question')}, with 95% intervals.")
        download_table(f"{results.run.id}-uncontrolled", resemblance_rows(shares))
    with right:
        kinds = [name for name in shares if shares[name].count]
        kind = choice(st.selectbox, "Examples of", "resembles", kinds, format_func=resemblance_name)
        found = [variant for variant in results.review.variants if kind in (resembles(variant) or ())]
        accepted = [variant for variant in found if results.review.status[variant.id] == "accepted"]
        with st.container(height=330):
            for variant in accepted[:MOST_EXAMPLES]:
                wording("<br>→ ".join(highlighted(*wordings(results.questions[variant.question], variant))), ".9rem")


if results := results_header("Accuracy", "accuracy"):
    show_findings(results, Accuracy)
    show_caveats(results)
    metric = pick_measure(results, Accuracy)
    grid_of(results, metric, "model")
    hidden_sensitivities(results)
    one_model(results, metric)
    language_section(results, metric, None)
    other_figures(results, Accuracy)
    controlled_beside_uncontrolled(results, metric)
    if results.uncontrolled:
        what_uncontrolled_changed(results)
    worst_case_sections(results)
    selected_evidence(results)
