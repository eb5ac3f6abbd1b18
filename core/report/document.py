"""The report: one HTML file that needs no network."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from .. import __version__
from ..analyses.baseline import baseline_blocks
from ..analyses.metric import METRICS
from ..analyses.scorer_check import CHECKED_FLIP_RATE, scorer_blocks
from ..analyses.wording import legend
from ..records import digest
from ..results.findings import without_findings, worst_findings
from ..results.results import Results
from ..results.type_tables import plain_table, table_plans
from ..results.verdict import gate_rows, verdict_in_words, verdict_reasons
from ..review.record import act_lines, log_rows
from ..variants.types import describe
from .replies import finding_example
from .review_log import log_html

_WIDTH = 700
_MOST_LOGGED = 200
_MOST_REASONS = 6


def report_html(results: Results) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["chart"] = _chart
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    terms = {METRICS[name].title: METRICS[name].about for _, metrics, _ in table_plans(results) for name in metrics}
    if results.scorer_checks:
        terms[CHECKED_FLIP_RATE.title] = CHECKED_FLIP_RATE.about
    for analysis in results.analyses:
        terms |= analysis.terms()
    review = results.review_record
    return template.render(
        results=results,
        before_review=results.under(before_review=True) if results.review.decided else None,
        created=datetime.fromtimestamp(results.run.created, UTC).strftime("%d %B %Y"),
        version=__version__,
        questions_hash=digest([question.to_json() for question in results.questions.values()]),
        types={name: describe(name, results.spec.custom_types).about for name in results.design.types},
        terms=terms,
        verdict_in_words=verdict_in_words(results),
        verdict_reasons=verdict_reasons(results),
        without_findings=without_findings(results),
        scorer_blocks=scorer_blocks(results),
        review_log=Markup(log_html(log_rows(review, act_lines(review.log)[-_MOST_LOGGED:]))),
        baseline_blocks=baseline_blocks(results),
        findings=[(finding, Markup(finding_example(results, finding))) for finding in worst_findings(results)],
        gate_rows=gate_rows(results),
        legend=legend(results),
        table_plans=table_plans,
        plain_table=plain_table,
        plotly=Markup(get_plotlyjs()),
        most_logged=_MOST_LOGGED,
        most_reasons=_MOST_REASONS,
    )


def _chart(figure: Any) -> Markup:
    """Plotly's JSON has no angle brackets, so no label can end the script that holds it."""
    figure.update_layout(template="plotly_white", width=_WIDTH, font_family="system-ui, sans-serif")
    figure.update_xaxes(automargin=True)
    return Markup(f'<div class="chart"><script type="application/json">{figure.to_json()}</script></div>')
