"""Download buttons."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from core.report.spreadsheet import to_csv


def download(label: str, name: str, text: Callable[[], str], key: str | None = None) -> None:
    """The file is made when the button is pressed. A CSV gets the byte-order mark that Excel needs to read UTF-8."""
    is_csv = name.endswith(".csv")
    st.download_button(
        label,
        lambda: text().encode("utf-8-sig" if is_csv else "utf-8"),
        re.sub(r"[^\w.-]+", "-", name),
        "text/csv" if is_csv else "text/plain",
        key=f"download-{key or name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def download_table(name: str, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        download("Download CSV", f"{name}.csv", lambda: to_csv(rows, list(rows[0])))
