"""The report: one HTML file that needs no network."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from .. import __version__
from ..analyses import plots as figures
from ..analyses import wording as findings
from ..analyses.ranking import sentences
from ..analyses.stability.hypotheses import CLAIMS
from ..charts.graph import graph_chart
from ..charts.heatmap import heatmap
from ..records import digest
from ..results import verdict as decision
from ..results.results import Results
from ..review.state import Review
from ..stats.cycles import bad_cycles
from ..variants.types import describe
from . import replies

_WIDTH = 700
_MOST_LOGGED = 200


def report_html(results: Results) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["chart"] = _chart
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    spec, scored = results.run.spec, results.review.scored
    return template.render(
        results=results,
        before_review=Results(Review(scored, [])) if results.review.decided else None,
        spec=spec,
        created=datetime.fromtimestamp(results.run.created, UTC).strftime("%d %B %Y"),
        version=__version__,
        questions_hash=digest([each.to_json() for each in results.questions.values()]),
        types={name: describe(name, spec.custom_types).about for name in results.design.types},
        graph=_worst_graph(results),
        win_rates=results.ranking
        and results.ranking.methods
        and heatmap(sentences.win_rate_points(results.ranking), "Win rate", "odds", 1),
        example=lambda found: Markup(replies.side_by_side(scored, *found)),
        plotly=Markup(get_plotlyjs()),
        most_logged=_MOST_LOGGED,
        claims=CLAIMS,
        decision=decision,
        figures=figures,
        findings=findings,
        standings=sentences,
    )


def _chart(figure: Any) -> Markup:
    """Plotly's JSON has no angle brackets, so no label can end the script that holds it."""
    figure.update_layout(template="plotly_white", width=_WIDTH, font_family="system-ui, sans-serif")
    figure.update_xaxes(automargin=True)
    return Markup(f'<div class="chart"><script type="application/json">{figure.to_json()}</script></div>')


def _worst_graph(results: Results) -> dict[str, Any] | None:
    if not (ranking := results.ranking) or not ranking.has_graphs:
        return None
    row = next(ranking.worst_first.itertuples())
    picture = sentences.picture_of(ranking, row.Index)
    if not (cycles := bad_cycles(picture.wins, picture.ties)):
        return None
    return {
        "row": row,
        "told": sentences.cycle_in_words(picture, cycles[0]),
        "figure": graph_chart(picture, cycles, cycles[0]),
    }
