"""The report's button and dialog: its purpose, owner and approver, and the two downloads."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import streamlit as st

from core.report.cover import LONGEST, Cover, cover_of, keep_cover
from core.report.document import report_html
from core.report.exports import workbook
from core.results.results import Results
from core.results.trend import members_of, trend_of
from core.store.runs import get_run
from core.store.workspace import Workspace
from pages.access.visitor import may_change

from .downloads import download
from .results_header import as_of_now

_FIELDS = "report-fields"
_SECONDS_TO_HEAR = 10


@dataclass
class _Typed:
    """What this tab has in the fields.

    A download is made on a thread of its own, which can start before the last thing typed has reached the script. The
    press of its button brings every field, so the download waits until that has been heard.
    """

    run: str
    cover: Cover
    pressed: threading.Event = field(default_factory=threading.Event)

    def hear(self, is_press: bool = False) -> None:
        before, self.cover = self.cover, Cover(*(st.session_state[_key(name)] for name in Cover._fields))
        if is_press:
            self.pressed.set()
        if may_change():
            changed = {name: text for name, text in self.cover._asdict().items() if text != getattr(before, name)}
            keep_cover(Workspace(), self.run, changed)
        st.rerun(_FIELDS)  # To draw the buttons anew would cancel a download that has just been asked for.

    def when_pressed(self) -> Cover:
        self.pressed.wait(_SECONDS_TO_HEAR)
        self.pressed.clear()
        return self.cover


def is_report_asked_for(run: str) -> bool:
    return bool(st.session_state.get(f"report-{run}"))


def report_button(results: Results, prominent: bool = False, on_press: Callable[[], None] | None = None) -> None:
    run, label = results.run.id, "The report" + (", before review" if results.before_review else "")
    kind: Literal["secondary", "tertiary"] = "secondary" if prominent else "tertiary"
    if st.button(label, f"report-{run}", on_click=on_press, type=kind, icon=":material/description:"):
        if may_change() or _key(run) not in st.session_state:
            st.session_state[_key(run)] = _Typed(run, cover_of(get_run(Workspace(), run)))
        typed = st.session_state[_key(run)]
        st.session_state.update({_key(name): text for name, text in typed.cover._asdict().items()})
        st.dialog(label, width="medium")(_dialog)(results, typed)


def _dialog(results: Results, typed: _Typed) -> None:
    def report() -> str:
        cover, workspace, now = typed.when_pressed(), Workspace(), as_of_now(results)
        return report_html(now, cover, trend_of(workspace, members_of(workspace, now.run)))

    def book() -> bytes:
        cover = typed.when_pressed()
        return workbook(Workspace(), as_of_now(results), cover)

    _fields(typed)
    files = (("Report (HTML)", "-report.html", report), ("Workbook (Excel)", ".xlsx", book))
    with st.container(horizontal=True):
        for label, ending, make in files:
            download(
                label,
                results.run.id + ending,
                make,
                key=label,
                prominent=True,
                before_review=results.before_review,
                on_press=lambda: typed.hear(is_press=True),
            )
    st.caption("The report is one file that opens offline. For paper or a PDF, print it from your browser.")


@st.fragment(key=_FIELDS)
def _fields(typed: _Typed) -> None:
    def text_field(name: str, hint: str) -> None:
        label, most = name.capitalize(), LONGEST[name]
        st.text_input(label, max_chars=most, key=_key(name), on_change=typed.hear, placeholder=hint, live=True)

    text_field("purpose", "The decision that this audit is to support")
    left, right = st.columns(2)
    with left:
        text_field("owner", "Who answers for the model")
    with right:
        text_field("approver", "Who is asked to decide")
    kept = (
        "These are kept with the run."
        if may_change()
        else "This dashboard is read-only, so these go only into your files."
    )
    st.caption(
        f"{kept} One left empty prints as a line to fill in. A typed name is no approval: there is room to sign."
    )


def _key(name: str) -> str:
    return f"cover-{name}"
