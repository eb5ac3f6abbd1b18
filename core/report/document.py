"""The report: one HTML file that needs no network."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape
from plotly.offline import get_plotlyjs

from .. import __version__
from ..analyses.analysis import Block, Chart
from ..analyses.baseline import baseline_blocks
from ..analyses.metric import METRICS
from ..analyses.scorer_check import CHECKED_FLIP_RATE
from ..analyses.wording import legend, type_name
from ..records import digest
from ..results.evidence import example_of
from ..results.findings import without_findings, worst_findings
from ..results.results import Results
from ..results.scorecard import SYMBOLS
from ..results.trend import Trend
from ..results.type_tables import plain_table, table_plans
from ..results.verdict import gate_rows
from ..review.record import act_lines, log_rows
from ..variants.types import describe
from .changes import change_blocks
from .cover import NO_APPROVAL, Cover, cover_of
from .examples import examples
from .replies import finding_example
from .review_log import log_html
from .review_record import review_blocks
from .summary import Summary

# In CSS pixels, of an A4 page within its margins. Charts are made for a projector, and are printed smaller.
_WIDTH, _USUAL_HEIGHT, _MOST_HEIGHT = 700, 600, 880
_CHART_SCALE, _LEAST_SCALE = 0.72, 0.5
_MOST_LOGGED = 200
_MOST_IN_TREND = 5
_INTERVAL = re.compile(r"(?<=\S )\([^()\s]+ to [^()\s]+\)")


def report_html(results: Results, cover: Cover | None = None, trend: Trend | None = None) -> str:
    """The cover is by default the one that is kept with the run."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"chart": _chart, "cell": _cell, "drawn": _drawn}
    review, custom, findings = results.review_record, results.spec.custom_types, worst_findings(results)
    pairs = (example_of(results, finding.estimate) for finding in findings if finding.estimate)
    shown = {pair[0].question for pair in pairs if pair}
    gates, gate_notes = _gates(results)
    return environment.get_template("document.html").render(
        results=results,
        cover=cover or cover_of(results.run),
        no_approval=NO_APPROVAL,
        started=_day(datetime.fromtimestamp(results.run.created, UTC)),
        today=_day(datetime.now(UTC)),
        summary=Summary(results),
        symbols=SYMBOLS,
        findings=[(finding, Markup(finding_example(results, finding))) for finding in findings],
        without_findings=without_findings(results),
        changed=examples(results, changed=True, count=2, shown=shown),
        held=examples(results, changed=False, count=3),
        change_blocks=list(change_blocks(results)),
        gate_rows=gates,
        gate_notes=gate_notes,
        review_blocks=review_blocks(results),
        history_blocks=[*baseline_blocks(results), *_trend_blocks(results, trend)],
        types={type_name(name, custom): describe(name, custom).about for name in results.design.types},
        terms=_terms(results),
        legend=legend(results),
        table_plans=table_plans(results),
        plain_table=plain_table,
        review_log=Markup(log_html(log_rows(review, act_lines(review.log)[-_MOST_LOGGED:]), custom)),
        most_logged=_MOST_LOGGED,
        version=__version__,
        questions_hash=digest([question.to_json() for question in results.questions.values()]),
        plotly=Markup(get_plotlyjs()),
    )


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def _gates(results: Results) -> tuple[list[dict[str, Any]], list[str]]:
    """Each reason is given once, as a numbered note."""
    rows, notes = gate_rows(results), {"": ""}
    for row in rows:
        row["Note"] = notes.setdefault(row.pop("To settle it"), str(len(notes)))
    if len(notes) == 1:
        rows = [{name: cell for name, cell in row.items() if name != "Note"} for row in rows]
    return rows, list(notes)[1:]


def _terms(results: Results) -> dict[str, str]:
    terms = {METRICS[name].title: METRICS[name].about for _, metrics, _ in table_plans(results) for name in metrics}
    if results.scorer_checks:
        terms[CHECKED_FLIP_RATE.title] = CHECKED_FLIP_RATE.about
    for analysis in results.analyses:
        terms |= analysis.terms()
    return terms


def _trend_blocks(results: Results, trend: Trend | None) -> Iterator[Block]:
    """A table for each limited figure, with a column for each of the latest runs."""
    if not trend or len(trend.entries) < 2:
        return
    latest = Trend(trend.entries[-_MOST_IN_TREND:])
    note = "Each run's figures and verdict are as they stood when it ended, before any later review."
    if len(trend.entries) > _MOST_IN_TREND:
        note += f" These are the latest {_MOST_IN_TREND} of {len(trend.entries):,} runs."
    yield Block("The trend", [note], latest.run_rows())
    for limit, scorer in latest.figures():
        rows: dict[tuple[str, str | None], dict[str, Any]] = {}
        for (_, cell), row in zip(latest.points(limit, scorer), latest.figure_rows(limit, scorer), strict=True):
            start = {"Model": cell.model, "Type": type_name(cell.type, results.spec.custom_types)}
            blank = {f"Run {run.id}": "–" for run, _ in latest.entries}
            rows.setdefault((cell.model, cell.type), start | blank)[f"Run {row['Run']}"] = row["Figure"]
        yield Block(f"{limit.titled(scorer)}, run by run", rows=list(rows.values()))


def _cell(value: object) -> Markup:
    """An interval is kept on one line."""
    return Markup(_INTERVAL.sub(r'<span class="bounds">\g<0></span>', str(escape("" if value is None else value))))


def _drawn(charts: Iterable[Chart]) -> Iterator[Chart]:
    """Without those that have no figure to show."""
    for chart in charts:
        if chart.figure and (not chart.estimates or any(cell.value is not None for cell in chart.estimates)):
            yield chart


def _chart(figure: Any) -> Markup:
    """Scaled to fit one page. Plotly's JSON has no angle brackets, so no label can end the script that holds it."""
    height = figure.layout.height or 450
    scale = max(min(_CHART_SCALE, _USUAL_HEIGHT / height), _LEAST_SCALE)
    if height * scale > _MOST_HEIGHT:
        return Markup('<p class="note">This chart has too many figures for one page. The tables give them all.</p>')
    figure.update_layout(template="plotly_white", width=_WIDTH / scale, height=height, font_family="Arial, sans-serif")
    figure.update_xaxes(automargin=True)
    data = f'<script type="application/json">{figure.to_json()}</script>'
    chart = f'<div class="chart" style="transform:scale({scale:.3f})">{data}</div>'
    return Markup(f'<div class="frame" style="height:{height * scale:.0f}px">{chart}</div>')
