"""The dashboard's router."""

import sys
import threading
from pathlib import Path

import streamlit as st

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))  # In an installed copy, `core` and `pages` are inside the package.

from pages.access.sign_in import guards  # noqa: E402
from pages.access.visitor import sign_in_footer  # noqa: E402
from pages.warm_up import get_ready  # noqa: E402
from pages.widgets.errors import show_error  # noqa: E402

READY = threading.Thread(target=get_ready, daemon=True)


def main() -> None:
    st.set_page_config(page_icon=ROOT / "assets/icon.svg", layout="wide")
    st.logo(ROOT / "assets/logo.svg", size="large")
    READY.join()
    from core.analyses.analysis import ANALYSES

    def named(*names: str) -> list[st.Page]:
        return [st.Page(f"pages/{name}.py", title=name.capitalize()) for name in names]

    pages = {
        "Prepare": named("questions", "templates"),
        "Run": [st.Page("pages/new_run.py", title="New run", url_path="new"), *named("runs", "review")],
        "Results": [st.Page("pages/overview.py", title="Overview", default=True), *named(*ANALYSES, "compare")],
    }
    page = st.navigation(pages, position="top")
    page.run()
    sign_in_footer()


# With a plain script, a deep link to a freshly started server would skip the router.
app = st.App(main, on_script_error=show_error, middleware=guards(st.get_option("server.address")))
READY.start()
