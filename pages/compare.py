"""Compare: is this release, prompt or defence better than that one?"""

from dataclasses import asdict
from html import escape

import streamlit as st

from core.analyses.metric import METRICS
from core.analyses.wording import STAR_AND_INTERVAL, type_name
from core.charts.intervals import interval_chart
from core.charts.points import Point
from core.errors import shorten
from core.prose import capitalised, counted
from core.records import ORIGINAL, REPEAT, Estimate, Question
from core.report.replies import html_table, originals, side_by_side, two_answers
from core.results.comparison import Comparison, gap
from core.results.evidence import original_replies, replies
from core.results.moved_replies import moved_replies, own_figure
from core.results.sides import Side, setting_in_words, setting_title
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


def label_of(comparison: Comparison, row: Estimate) -> str:
    return type_name(row.type, comparison.a.results.spec.custom_types)


def differences(comparison: Comparison, key: tuple[str, str | None]) -> list[Estimate]:
    metric, design = METRICS[key[0]], comparison.design
    left_out = {*design.pools, *design.groups.keys() - design.distinct_groups}
    found = [row for row in comparison.table(key) if row.value is not None and row.type not in left_out]
    if not found:
        st.info("No question has this figure on both sides.")
        return []
    left, right = st.columns([2, 3], gap="medium")
    with left:
        points = [Point(label_of(comparison, row), "B − A", row, gap(row, whole=False), gap(row)) for row in found]
        title = "B − A" + f" ({'higher' if metric.higher_is_better else 'lower'} is better)" * (not metric.two_sided)
        figure = interval_chart(points, title, "", "points" if metric.scale == "rate" else metric.scale)
        alt = "The difference for each type, with 95% intervals"
        clickable_chart(figure, found, "compare", alt, lambda row: st.query_params.update(under=address_of(row)))
    with right:
        cells = [[label_of(comparison, row), *map(metric.number, comparison.levels(row)), gap(row)] for row in found]
        head = [("26%", "Type", ""), ("11%", "A", ""), ("11%", "B", ""), ("auto", "B − A", "")]
        st.html(html_table(head, [list(map(escape, row)) for row in cells]))
        st.caption(
            "Brackets and bars give the 95% interval. \\* differs from zero (p < 0.05, Holm-adjusted over the single "
            f"types). {STAR_AND_INTERVAL}"
        )
        download_table(f"compare-{key[0]}", list(map(asdict, comparison.table(key))))
    return found


def moved_questions(comparison: Comparison, found: list[Estimate]) -> None:
    """It opens on the type that a leading sentence quotes, and on the way that more questions went."""
    quoted = [(row.metric, row.type) for row in comparison.leading]
    found = sorted(
        found, key=lambda row: ((row.metric, row.type) not in quoted, row.type is not None, row.type == REPEAT)
    )
    by_name = {address_of(row): row for row in found}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label, titles = "The questions that moved, under", {address_of(row): label_of(comparison, row) for row in found}
        estimate = by_name[choice(st.selectbox, label, "under", list(by_name), format_func=titles.get, width=300)]
        moved = comparison.moved(estimate)
        ways = {way: f"{len(moved[way]):,} got {way}" for way in ("worse", "better")}
        if not moved.get(st.query_params.get("way", "")):
            st.query_params["way"] = max(ways, key=lambda way: len(moved[way]))
        way = choice(st.segmented_control, "With B", "way", list(ways), required=True, format_func=ways.__getitem__)
    if not moved[way]:
        st.write("No question got better or worse by this measure.")
    place, key = st.container(), f"moved-{hash((estimate, way))}"
    page = page_of(len(moved[way]), A_PAGE, key)
    for position, (ours, theirs, _) in enumerate(moved[way][page]):
        label, own_key = escaped(shorten(ours.text, 160)), f"{key}-{position}-{ours.id}"
        if (box := place.expander(label, expanded=not position, key=own_key, on_change="rerun")).open:
            with box:
                moved_question(comparison, estimate, (ours, theirs), own_key)


def moved_question(comparison: Comparison, estimate: Estimate, questions: tuple[Question, Question], key: str) -> None:
    sides, place = (comparison.a, comparison.b), st.container()
    shown = moved_replies(comparison, estimate, questions)
    if shown and not st.toggle("Show all its replies", key=f"all-{key}"):
        columns = place.columns(2, gap="medium")
        for column, letter, side, question, (variant, row) in zip(columns, "AB", sides, questions, shown, strict=True):
            column.markdown(f"**{letter}: {escaped(side.model)}**")
            column.html(two_answers(side.results, variant, row) if variant else originals(side.results, question, row))
        return
    for letter, side, question in zip("AB", sides, questions, strict=True):
        own = own_figure(side, estimate)
        place.markdown(f"**{letter}: {escaped(side.model)}**")
        if estimate.type == ORIGINAL:
            place.html(originals(side.results, question, original_replies(side.results, own, question)))
        for variant, pairs in replies(side.results, own, question):
            place.html(side_by_side(side.results, variant, pairs))


def what_differs(comparison: Comparison) -> None:
    titles, rows = [], []
    for difference in comparison.differences:
        name, sides = difference["setting"], {"a": comparison.a, "b": comparison.b}
        titles.append(setting_title(name))
        rows.append(
            [
                capitalised(titles[-1]),
                *(setting_in_words(side, name, difference[letter]) for letter, side in sides.items()),
            ]
        )
    if not rows:
        st.caption("The two sides have the same settings.")
        return
    with st.expander(escaped(f"What differs: {shorten(', '.join(titles), 110)}")):
        head = [("24%", "Setting", ""), ("auto", "A", ""), ("auto", "B", "")]
        st.html(html_table(head, [list(map(escape, row)) for row in rows]))


def show(comparison: Comparison) -> None:
    with st.container(border=True, gap="xsmall"):
        for position, estimate in enumerate(comparison.leading):
            st.markdown(("#### " if not position else "") + escaped(comparison.sentence(estimate)), anchors=False)
        if not comparison.leading:
            st.write("The two sides have no measure in common.")
        st.markdown("  \n".join(map(escaped, comparison.facts)))
    warnings(comparison.warnings)
    if carried := comparison.carried_warnings:
        with st.expander(
            f"{counted(len(carried), 'thing')} to know about the runs themselves", icon=":material/warning:"
        ):
            warnings(carried)
    what_differs(comparison)
    quoted = [(row.metric, row.scorer) for row in comparison.leading]
    ordered = dict.fromkeys([*quoted, *comparison.headline_keys])
    keys = {METRICS[key[0]].titled(key[1]): key for key in ordered}
    measure = keys and choice(st.segmented_control, "Measure", "measure", list(keys), required=True)
    if measure and (found := differences(comparison, keys[measure])):
        moved_questions(comparison, found)


heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Compare", anchor=False)
runs = shown_runs(Workspace())
if address_is_known(runs, "compare"):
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
