"""The button that downloads the report."""

from core.report.document import report_html
from core.results.results import Results

from .downloads import download
from .results_header import as_of_now


def report_button(results: Results, prominent: bool = False) -> None:
    label, name = "The report" + (", before review" if results.before_review else ""), f"{results.run.id}-report.html"
    download(
        label, name, lambda: report_html(as_of_now(results)), prominent=prominent, before_review=results.before_review
    )
