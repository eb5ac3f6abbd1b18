"""Who is at this tab, and what they may do."""

import streamlit as st

from core.policy import policy

from .sign_in import COOKIE, name_in


def may_change() -> bool:
    return not policy().read_only


def signed_in() -> str | None:
    """Kept for the tab, so that a cookie that runs out cannot let decisions be made under another name."""
    if "signed-in" not in st.session_state:
        st.session_state["signed-in"] = name_in(st.context.cookies.get(COOKIE)) if policy().shared else None
    return st.session_state["signed-in"]  # type: ignore[no-any-return]


def reviewer() -> str:
    from core.review.actions import default_reviewer

    return signed_in() or st.session_state.get("reviewer", "").strip() or default_reviewer()
