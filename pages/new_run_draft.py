"""The drafts of New run, which outlast a move to another page and a reload.

They are held in the dashboard's memory and never on disk, since a key may have been pasted into the wrong field. The
plain form has one, and so has each run or run file that is copied, so that opening one wipes no other.
"""

import secrets
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from core.errors import InputError
from core.pipeline.planning.cloning import Copy, copy_of_file, copy_of_run
from core.readers.run_file import read_spec
from core.store.transfer import find_run
from core.store.workspace import Workspace
from pages.access.visitor import signed_in
from pages.widgets.errors import show_error
from pages.widgets.form import Form


class Origin(NamedTuple):
    """A run that is copied, with any analysis to add and whether it is audited again; or a run file; or neither."""

    run: str = ""
    analysis: str | None = None
    again: bool = False
    file: tuple[str, bytes] | None = None


@dataclass
class Drafts:
    """Each draft is a form's values and its scope."""

    last: Origin = field(default_factory=Origin)
    kept: dict[Origin, tuple[dict[str, Any], str]] = field(default_factory=dict)


@st.cache_resource
def _latest() -> dict[tuple[str, str | None], Drafts]:
    """By workspace and person."""
    return {}


def _drafts(workspace: Workspace) -> Drafts:
    """A tab works on a copy of its own, so that it never launches what was set in another."""
    owner = str(workspace.home), signed_in()
    if "drafts" not in st.session_state:
        st.session_state["drafts"] = deepcopy(_latest().get(owner, Drafts()))
    drafts: Drafts = st.session_state["drafts"]
    _latest()[owner] = drafts
    return drafts


def open_draft(workspace: Workspace) -> tuple[Form, Copy | None]:
    """The one that the address asks for, or else the last one."""
    drafts, address = _drafts(workspace), st.query_params
    origin = Origin() if "preset" in address else drafts.last
    if "clone" in address:
        origin = Origin(address["clone"], address.get("analysis"), "baseline" in address)
    try:
        copy = _copy(workspace, origin)
    except InputError as error:
        show_error(InputError(f"{error} Nothing was copied."))
        origin, copy = Origin(), None
    drafts.last = origin
    form = Form(*drafts.kept.setdefault(origin, ({}, secrets.token_hex(4))))
    for name in ("preset", "questions", "baseline"):
        if name in address:
            form.set(name, address[name])
    return form, copy


def _copy(workspace: Workspace, origin: Origin) -> Copy | None:
    if origin.file:
        return copy_of_file(workspace, origin.file[0], read_spec(*origin.file))
    return copy_of_run(workspace, find_run(workspace, origin.run), origin.analysis) if origin.run else None


def discard(workspace: Workspace) -> None:
    drafts = _drafts(workspace)
    drafts.kept.pop(drafts.last, None)
    drafts.last = Origin()
    st.query_params.clear()


def run_file_field(workspace: Workspace, key: str) -> None:
    def take() -> None:
        if file := st.session_state[key]:
            _drafts(workspace).last = Origin(file=(file.name, file.getvalue()))
            st.query_params.clear()

    st.file_uploader("A run file (TOML), as step 4 downloads it", ["toml"], key=key, on_change=take)
