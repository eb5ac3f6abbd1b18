"""Overview's two parts on other runs: what moved since the baseline, and the trend."""

from dataclasses import replace
from html import escape

import streamlit as st

from core.analyses.baseline import baseline_findings, moved_answers
from core.analyses.limits import Limit
from core.analyses.wording import type_name
from core.charts.labels import short_labels
from core.charts.points import Point
from core.charts.trend import trend_chart
from core.prose import counted
from core.report.replies import html_table
from core.results.results import Results
from core.results.trend import Trend, headline_of, members_of, trend_of
from core.store.baselines import Headline
from core.store.workspace import Workspace
from pages.widgets.downloads import download_table
from pages.widgets.evidence import renew_charts, replies_button
from pages.widgets.figures import clickable_chart
from pages.widgets.paging import page_of
from pages.widgets.text import escaped

_PAGE = 10
_LONGEST_NAME = 20
_MOVED = {"text": "Question", "model": "Model", "before": "The baseline", "now": "This run"}


def since_baseline(results: Results) -> None:
    if not results.spec.baseline:
        return
    st.header("Since the baseline", help=f"The baseline is run {escaped(results.spec.baseline)}.")
    findings = list(baseline_findings(results))
    if not findings:
        st.write("No answer has been compared with one of the baseline's.")
    for number, finding in enumerate(findings):
        row = st.container(horizontal=True, vertical_alignment="center")
        row.markdown(escaped(finding.sentence), width="stretch")
        if finding.estimate:
            replies_button(row, finding.estimate, f"baseline-{number}")
    if moved := moved_answers(results):
        with st.expander(f"The {counted(len({row['question'] for row in moved}), 'question')} whose answers moved"):
            rows = [[escape(str(row[name])) for name in _MOVED] for row in moved]
            place, page = st.container(), page_of(len(rows), _PAGE, "since-baseline")
            head = [("14%" if name == "model" else "auto", title, "") for name, title in _MOVED.items()]
            place.html(html_table(head, rows[page]))
            download_table(f"{results.run.id}-moved", moved)


def show_trend(results: Results) -> None:
    if len(members := members_of(Workspace(), results.run)) < 2:
        return
    if len((trend := trend_of(Workspace(), members)).entries) < 2:
        return
    st.header("The trend", help="The runs that share a baseline, and that baseline.")
    figures = trend.figures()
    charted = [figure for figure in figures if _is_a_series(trend, *figure)]
    grid = st.grid(2 if charted[1:] else 1, min_column_width=420)
    for limit, scorer in charted:
        title = limit.titled(scorer)
        with grid.card(title, help=escaped(limit.metric.about)):
            _chart(trend, limit, scorer, title)
    note = "Each run's figures are kept as they stood when it ended. Click a point to open its run."
    if any(run.id == results.run.id and _differ(kept, headline_of(results)) for run, kept in trend.entries):
        note += " This run's point differs from the figures above, for instance because of review."
        note += " Resume renews it." if results.run.kind == "audit" else ""
    st.caption(note)
    with st.expander(f"The {counted(len(trend.entries), 'run')}, and their verdicts"):
        st.dataframe(trend.run_rows(), hide_index=True, alt="The runs of the trend")
        rows = [
            {"Key": limit.threshold.key, "Scorer": scorer, **row}
            for limit, scorer in figures
            for row in trend.figure_rows(limit, scorer)
        ]
        download_table(f"{results.run.id}-trend", rows)


def _differ(kept: Headline, now: Headline) -> bool:
    """The words in which a missing figure is explained do not count, since a release may change them."""
    figures = [[replace(cell, reason=None) for cell in headline.estimates] for headline in (kept, now)]
    return kept.verdict != now.verdict or figures[0] != figures[1]


def _is_a_series(trend: Trend, limit: Limit, scorer: str | None) -> bool:
    """A figure that only one of many runs has makes no line. Of two runs, the baseline lacks its own flip rate."""
    return len(trend.entries) == 2 or len({place for place, _ in trend.points(limit, scorer)}) > 1


def _places(trend: Trend) -> list[str]:
    """Each run's date, under its name where the names differ."""
    names = short_labels((run.spec.name for run, _ in trend.entries), _LONGEST_NAME)
    return [f"{names[run.spec.name]}, {run.started}" if len(names) > 1 else run.started for run, _ in trend.entries]


def _chart(trend: Trend, limit: Limit, scorer: str | None, title: str) -> None:
    rows, points = trend.figure_rows(limit, scorer), []
    custom = {name: guide for run, _ in trend.entries for name, guide in run.spec.custom_types.items()}
    has_models = len({row["Model"] for row in rows}) > 1
    for (place, cell), row in zip(trend.points(limit, scorer), rows, strict=True):
        hover = f"Run {row['Run']}: {row['Figure']}, on {counted(cell.questions, 'question')}. Limit: {row['Limit']}"
        line = f"{cell.model}, {type_name(cell.type, custom)}" if has_models else type_name(cell.type, custom)
        points.append(Point(str(place), line, cell, row["Figure"], hover))
    own_limits = [trend.limit_of(place, limit) for place in range(len(trend.entries))]
    levels = [own and own.level for own in own_limits]
    label = f"Limit, {limit.written}" if {*levels} <= {None, limit.level} else "Each run's limit"
    figure = trend_chart(points, _places(trend), levels, label, limit.metric.scale, limit.metric.two_sided)
    name, alt = f"trend-{limit.threshold.key}-{scorer}", f"{title} over the runs, with 95% intervals and the limit"
    clickable_chart(figure, rows, name, alt, _open_run)


def _open_run(row: dict[str, str]) -> None:
    st.query_params["run"] = row["Run"]
    renew_charts()
