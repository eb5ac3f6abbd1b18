"""The button that downloads the report."""

from core.report.document import report_html
from core.results.results import Results

from .downloads import download


def report_button(results: Results, prominent: bool = False) -> None:
    download("The report", f"{results.run.id}-report.html", lambda: report_html(results), prominent=prominent)
