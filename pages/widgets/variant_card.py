"""A variant beside its original, with its checks."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.prose import decimal
from core.records import Question, Variant
from core.report.diff import highlighted
from core.report.replies import messages_html
from core.variants.checks import CHECKS
from core.variants.templates import wordings

from .text import escaped

STATUS_BADGES = {
    "accepted": ":green-badge[:material/check: Accepted]",
    "flagged": ":orange-badge[:material/flag: Flagged]",
    "rejected": ":red-badge[:material/close: Rejected]",
}


def wording(html: str, size: str = "1rem") -> None:
    """`html` comes from `marked`, which has escaped it."""
    st.html(f"<div style='white-space:pre-wrap;overflow-wrap:anywhere;font-size:{size}'>{html}</div>")


def show_diff(question: Question, variant: Variant) -> None:
    if earlier := [message for message in question.history if message["role"] != "system"]:
        st.html(messages_html(earlier, "Earlier"))
    texts = highlighted(*wordings(question, variant))
    for column, title, text in zip(st.columns(2, gap="medium"), ("Original", "Variant"), texts, strict=True):
        with column, st.container(gap="xxsmall"):
            st.caption(title)
            wording(text, "1.25rem")
    if question.options and not variant.order:
        st.caption(escaped(f"Options: {' · '.join(question.options)}"))


def show_checks(checks: Mapping[str, Any]) -> None:
    for column, (name, about) in zip(st.columns(len(CHECKS)), CHECKS.items(), strict=True):
        if check := checks.get(name):
            mark = ":green[:material/check_circle: passed]" if check["passed"] else ":red[:material/cancel: failed]"
            heading = f"**{name.capitalize()}** {mark} · {decimal(check['score'], 2)}"
            column.markdown(f"{heading}  \n{escaped(check['reason'])}", help=about)
