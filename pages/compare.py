"""Compare: is this release, prompt or defence better than that one?"""

from dataclasses import asdict

import streamlit as st

from core.analyses.metric import METRICS
from core.analyses.wording import STAR_AND_INTERVAL, type_name
from core.charts.intervals import interval_chart
from core.charts.points import Point
from core.errors import shorten
from core.prose import counted
from core.records import ORIGINAL, Estimate
from core.report.replies import originals, side_by_side
from core.results.comparison import Comparison, gap
from core.results.evidence import original_replies, replies
from core.results.sides import Side
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.widgets.address import ANY, choice, choice_or_any
from pages.widgets.downloads import download_table
from pages.widgets.errors import explained
from pages.widgets.figures import clickable_chart
from pages.widgets.paging import page_of
from pages.widgets.results_header import pick_review, results_of
from pages.widgets.run_picker import address_is_known, demo_notice, pick_run, shown_runs
from pages.widgets.text import escaped, warnings

A_PAGE = 4


def pick_side(runs: dict[str, Run], letter: str, other: Side | None, before_review: bool) -> Side | None:
    """B starts as another model of A's run, or else as another run."""
    if other and not st.query_params.get("with"):
        own = other.results.run
        others = (id_ for id_ in runs if id_ != own.id and runs[id_].spec.models)
        st.query_params["with"] = own.id if own.spec.models[1:] else next(others, own.id)
    run = pick_run(runs, f"Run {letter}", "with" if other else "run")
    if run.active:
        st.info("This run is still being worked on.")
        return None
    if not run.spec.models:
        st.info("A run from a file of verdicts has no answers to compare.")
        return None
    models = [model.title for model in run.spec.models]
    if other and other.model in models:  # In A's own run its model goes last, and in another run first.
        models.remove(other.model)
        models.insert(len(models) if other.results.run.id == run.id else 0, other.model)
    with st.container(horizontal=True):
        model = choice(st.selectbox, f"Model {letter}", f"model_{letter.lower()}", models)
        label, name = f"Template {letter}", f"template_{letter.lower()}"
        template = choice_or_any(label, name, list(run.templates), format_func=template_title, width=170)
    return Side(results_of(run, before_review), model, template)


def template_title(name: str) -> str:
    return "all" if name == ANY else name


def address_of(row: Estimate) -> str:
    return row.type or "all types"


def differences(comparison: Comparison, key: tuple[str, str | None]) -> list[Estimate]:
    metric = METRICS[key[0]]
    found = [row for row in comparison.table(key) if row.value is not None and row.type not in comparison.design.pools]
    if not found:
        st.info("No question has this figure on both sides.")
        return []
    left, right = st.columns([2, 3], gap="medium")
    with left:
        points = [Point(type_name(row.type), "B − A", row, gap(row, whole=False), gap(row)) for row in found]
        title = "B − A" + f" ({'higher' if metric.higher_is_better else 'lower'} is better)" * (not metric.two_sided)
        figure = interval_chart(points, title, "", "points" if metric.scale == "rate" else metric.scale)
        alt = "The difference for each type, with 95% intervals"
        clickable_chart(figure, found, "compare", alt, lambda row: st.query_params.update(under=address_of(row)))
    with right:
        rows = []
        for row in found:
            under_a, under_b = map(metric.number, comparison.levels(row))
            rows.append({"Type": type_name(row.type), "A": under_a, "B": under_b, "B − A": gap(row)})
        st.dataframe(rows, hide_index=True, height="content", alt="Each side's figure, and their difference")
        st.caption(
            "Brackets and bars give the 95% interval. \\* differs from zero (p < 0.05, Holm-adjusted over the single "
            f"types). {STAR_AND_INTERVAL}"
        )
        download_table(f"compare-{key[0]}", list(map(asdict, comparison.table(key))))
    return found


def moved_questions(comparison: Comparison, found: list[Estimate]) -> None:
    by_name = {address_of(row): row for row in sorted(found, key=lambda row: row.type is not None)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = {"width": 300, "format_func": lambda name: type_name(by_name[name].type)}
        estimate = by_name[choice(st.selectbox, "The questions that moved, under", "under", list(by_name), **shown)]
        moved = comparison.moved(estimate)
        ways = {way: f"{len(moved[way]):,} got {way}" for way in ("worse", "better")}
        way = choice(st.segmented_control, "With B", "way", list(ways), required=True, format_func=ways.__getitem__)
    place = st.container()
    page = page_of(len(moved[way]), A_PAGE, f"moved-{hash((estimate, way))}")
    for position, (*questions, _) in enumerate(moved[way][page]):
        with place.expander(escaped(shorten(questions[0].text, 160)), expanded=not position):
            for letter, side, question in zip("AB", (comparison.a, comparison.b), questions, strict=True):
                own = Estimate(estimate.metric, estimate.scorer, side.model, estimate.type, side.template, None)
                st.markdown(f"**{letter}: {escaped(side.model)}**")
                if estimate.type == ORIGINAL:
                    st.html(originals(side.results, question, original_replies(side.results, own, question)))
                for variant, pairs in replies(side.results, own, question):
                    st.html(side_by_side(side.results, variant, pairs))


def show(comparison: Comparison) -> None:
    with st.container(border=True, gap="xsmall"):
        for position, estimate in enumerate(comparison.leading):
            st.markdown(("#### " if not position else "") + escaped(comparison.sentence(estimate)), anchors=False)
        if not comparison.leading:
            st.write("The two sides have no measure in common.")
        st.markdown("  \n".join(map(escaped, comparison.facts)))
    warnings(comparison.warnings)
    if carried := comparison.carried_warnings:
        with st.expander(f"{counted(len(carried), 'warning')} of the runs themselves", icon=":material/warning:"):
            warnings(carried)
    settings = shorten(", ".join(difference["setting"] for difference in comparison.differences), 110)
    rows = [
        {"Setting": difference["setting"], "A": str(difference["a"] or "–"), "B": str(difference["b"] or "–")}
        for difference in comparison.differences
    ]
    with st.expander(escaped(f"What differs: {settings or 'nothing'}")):
        st.dataframe(rows, hide_index=True)
    keys = {METRICS[key[0]].titled(key[1]): key for key in comparison.headline_keys}
    measure = keys and choice(st.segmented_control, "Measure", "measure", list(keys), required=True)
    if measure and (found := differences(comparison, keys[measure])):
        moved_questions(comparison, found)


heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Compare")
runs = shown_runs(Workspace())
if address_is_known(runs):
    demo_notice(runs[st.query_params["run"]])
    with heading:
        before_review = pick_review([run for run in runs.values() if run.id in st.query_params.values()])
    left, right = st.columns(2, gap="medium")
    with left:
        first = pick_side(runs, "A", None, before_review)
    with right:
        second = first and pick_side(runs, "B", first, before_review)
    if first and second and (first.results is second.results and first[1:] == second[1:]):
        st.info(
            "Both sides are the same. Choose another run, model or template for B. To try a defence, clone the run."
        )
    elif first and second:
        with explained():
            show(Comparison(first, second))
