"""The dashboard's router."""

import sys
from pathlib import Path

import streamlit as st

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))  # In an installed copy, `core` and `pages` are inside the package.

from pages.widgets.errors import show_error  # noqa: E402


def main() -> None:
    st.set_page_config(page_icon=ROOT / "assets/icon.svg", layout="wide")
    st.logo(ROOT / "assets/logo.svg", size="large")
    pages = [
        st.Page("pages/overview.py", title="Overview", icon=":material/home:", default=True),
        st.Page("pages/questions.py", title="Questions", icon=":material/upload_file:"),
        st.Page("pages/templates.py", title="Templates", icon=":material/article:"),
        st.Page("pages/new_run.py", title="New run", icon=":material/play_circle:", url_path="new"),
        st.Page("pages/runs.py", title="Runs", icon=":material/list_alt:"),
        st.Page("pages/review.py", title="Review", icon=":material/rate_review:"),
        st.Page("pages/stability.py", title="Stability", icon=":material/balance:"),
        st.Page("pages/accuracy.py", title="Accuracy", icon=":material/target:"),
    ]
    st.navigation(pages, position="top").run()


# With a plain script, a deep link to a freshly started server would skip the router.
app = st.App(main, on_script_error=show_error)
