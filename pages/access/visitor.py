"""Who is at this tab, and what they may do."""

from html import escape
from urllib.parse import quote, unquote

import streamlit as st

from core.policy import policy

from .sign_in import COOKIE, SIGN_OUT, WHO, name_in

_TYPED_NAME = "promptsway-reviewer"
# A tab outlives its sign-in, and Streamlit would then show only a status code. So it asks, and reloads.
_WATCH = """<script>
window.signInWatch ??= setInterval(async () => {{
  const answer = await fetch("?{who}").catch(() => null);
  if (answer?.status === 401 || (answer?.ok && (await answer.text()) !== "{name}")) location.reload();
}}, 3000);
</script>"""


def may_change() -> bool:
    return not policy().read_only


def signed_in() -> str | None:
    """Kept for the tab, so that a cookie that runs out cannot let decisions be made under another name."""
    if "signed-in" not in st.session_state:
        st.session_state["signed-in"] = name_in(st.context.cookies.get(COOKIE)) if policy().shared else None
    return st.session_state["signed-in"]  # type: ignore[no-any-return]


def sign_in_footer() -> None:
    """The script gets the name in hexadecimal, so that no name can be code."""
    if name := signed_in():
        link = f'<small>Signed in as {escape(name)}. <a href="?{SIGN_OUT}" style="color:inherit">Sign out</a></small>'
        st.html(link + _WATCH.format(who=WHO, name=name.encode().hex()), unsafe_allow_javascript=True)


def reviewer() -> str:
    return signed_in() or st.session_state.get("reviewer", "").strip() or remembered_name()


def remembered_name() -> str:
    """The one that was last typed in this browser, so that a reload does not change who decides."""
    from core.review.writing import default_reviewer

    return unquote(st.context.cookies.get(_TYPED_NAME, ""))[:60] or default_reviewer()


def name_cookie() -> str | None:
    """For the page's script to set."""
    typed = st.session_state.get("reviewer", "").strip()
    return f"{_TYPED_NAME}={quote(typed)}; path=/; samesite=lax" if typed else None
