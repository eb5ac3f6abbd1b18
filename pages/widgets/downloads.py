"""Download buttons."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from core.report.spreadsheet import for_excel, to_csv

from .address import is_before_review


def download(
    label: str,
    name: str,
    make: Callable[[], str | bytes],
    key: str | None = None,
    prominent: bool = False,
    before_review: bool = False,
    on_press: Callable[[], None] | None = None,
) -> None:
    """The file is made when the button is pressed."""

    def data() -> bytes:
        made = for_excel(name, make())
        return made.encode() if isinstance(made, str) else made

    stem, _, ending = name.rpartition(".")
    st.download_button(
        label,
        data,
        re.sub(r"[^\w.-]+", "-", f"{stem}-before-review.{ending}" if before_review else name),
        "text/csv" if name.endswith(".csv") else "application/octet-stream",
        key=f"download-{key or name}",
        on_click=on_press or "ignore",
        type="secondary" if prominent else "tertiary",
        icon=":material/download:",
    )


def download_table(name: str, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        download("Download CSV", f"{name}.csv", lambda: to_csv(rows, list(rows[0])), before_review=is_before_review())
