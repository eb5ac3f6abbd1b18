"""Mending how a run reaches its models, before it is resumed."""

from typing import Any

import streamlit as st

from core.errors import InputError
from core.http_settings import base_address
from core.models.http import keys
from core.pipeline.planning.mending import endpoints_of, mend
from core.pipeline.workers.queue import enqueue
from core.prose import counted
from core.spec import ModelSpec
from core.store import usage
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.widgets.endpoint_fields import pace_fields, variable_field
from pages.widgets.errors import explained
from pages.widgets.key_fields import key_field
from pages.widgets.text import escaped


def can_mend(run: Run) -> bool:
    return bool(endpoints_of(run) or run.spec.max_calls)


def needs_mending(workspace: Workspace, run: Run) -> bool:
    """Whether resuming it as it is would get nowhere."""
    is_capped = run.spec.max_calls and usage.calls_made(workspace, run.id) >= run.spec.max_calls
    return bool(is_capped) or any(map(keys.lacks_key, run.spec.named_models))


@st.dialog("Mend, and resume", width="large")
def mend_dialog(run: Run) -> None:
    workspace = Workspace()
    if any(map(keys.lacks_key, run.spec.named_models)):
        st.info("Keys are never stored, and this dashboard does not have this run's. Type it to go on.")
    with explained():
        models = enumerate(endpoints_of(run).items())
        changes = {title: _fields(model, f"mend-{run.id}-{at}") for at, (title, model) in models}
        most = st.number_input("Most calls", 1, None, run.spec.max_calls, placeholder="No cap", width=200)
        st.caption(
            f"The run has made {counted(usage.calls_made(workspace, run.id), 'call')}. It goes on only below its cap."
        )
        if st.button("Resume the run", type="primary", icon=":material/resume:"):
            for title, model in endpoints_of(run).items():
                if keys.is_typed(model) and not changes[title]["api_key_env"]:
                    raise InputError(f"{title}: a typed key is sent to its own address alone. Type it for the new one.")
            with st.spinner("Trying the connection…"):
                mend(workspace, run, changes, most)
            enqueue(workspace, run.id)
            st.rerun()


def _fields(model: ModelSpec, key: str) -> dict[str, Any]:
    st.markdown(f"**{escaped(model.title)}**")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    address = row.text_input("Address", str(model.endpoint), key=f"{key}-url").strip()
    address = address if model.body else base_address(address)
    typed = key_field(row, "Key", model, address, f"{key}-key")
    fields = pace_fields(row, model, key)
    variable = variable_field(st, model, key) if model.api_key_env and not keys.is_typed(model) else None
    return fields | {"endpoint": address, "api_key_env": typed or variable}
