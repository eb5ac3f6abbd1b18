"""Drawing pages without a browser."""

import shutil

import pytest
from streamlit.testing.v1 import AppTest

from core.analyses.analysis import ANALYSES
from core.assets import ROOT
from core.pipeline.workers import queue

PAGES = ["overview", "questions", "templates", "new_run", "runs", "review", *ANALYSES, "compare"]
ROUTER = f"""
import streamlit as st
st.navigation([st.Page(f"pages/{{name}}.py", default=name == st.session_state["page"]) for name in {PAGES}]).run()
"""


@pytest.fixture
def router(tmp_path):
    """A plain script beside a copy of the pages, since AppTest cannot start an `st.App`."""
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    (tmp_path / "router.py").write_text(ROUTER)
    return tmp_path / "router.py"


@pytest.fixture
def open_page(router, monkeypatch):
    # Each AppTest would search all the installed packages for components, of which the pages use none.
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
    monkeypatch.setattr(queue, "_start_worker", lambda workspace, run: None)

    def start(name, **address):
        page = AppTest.from_file(router, default_timeout=120)
        page.session_state["page"] = name
        page.query_params.update(address)
        assert not page.run().exception
        return page

    return start


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "").startswith(label))
