"""The work of the first page, done as the server starts. It fills the caches that the page itself would, so the
figures are this code's, under the review log as it stands."""

import importlib
import webbrowser
from contextlib import suppress
from threading import Thread

import streamlit as st

from core.errors import InputError

# What Overview draws with. Between them they bring in pandas, SciPy and Plotly.
_MODULES = ("pages.overview_history", "pages.overview_trial", "pages.widgets.findings", "pages.widgets.report")


def get_ready() -> None:
    """Streamlit opens no browser for an `st.App`. A browser may not return until it is closed, so it has a thread."""
    warm_up()
    if not st.get_option("server.headless"):
        host = st.get_option("server.address")
        address = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def warm_up() -> None:
    for name in _MODULES:
        importlib.import_module(name)
    with suppress(InputError):  # The page meets the same fault, and shows it.
        _estimate_demo()


def _estimate_demo() -> None:
    from core.results.findings import worst_findings
    from core.results.verdict import verdict_reasons
    from core.store.demos import demo_run
    from core.store.runs import list_runs
    from core.store.workspace import Workspace
    from pages.widgets.results_header import results_of

    workspace = Workspace()
    if not list_runs(workspace):
        results = results_of(demo_run(workspace))
        verdict_reasons(results)
        worst_findings(results)
