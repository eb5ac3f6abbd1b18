"""Mending how a run reaches its models, before it is resumed."""

from typing import Any

import streamlit as st

from core.errors import InputError
from core.models.http import keys
from core.pipeline.planning.mending import endpoints_of, mend
from core.pipeline.workers.queue import enqueue
from core.prose import counted
from core.spec import ModelSpec, parse_model
from core.store import usage
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.widgets.endpoint_fields import address_fields, pace_fields, variable_field
from pages.widgets.errors import explained
from pages.widgets.form import Form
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
        form, models = Form.in_tab(f"mend-{run.id}"), enumerate(endpoints_of(run).items())
        changes = {title: _fields(form.section(f"models[{at}]"), model) for at, (title, model) in models}
        most = form.number("Most calls", "max_calls", run.spec.max_calls, (1, None), 1, placeholder="No cap", width=200)
        st.caption(
            f"The run has made {counted(usage.calls_made(workspace, run.id), 'call')}. It goes on only below its cap."
        )
        if st.button("Resume the run", type="primary", icon=":material/resume:") and form.insist():
            for title, model in endpoints_of(run).items():
                if keys.is_typed(model) and not changes[title]["api_key_env"]:
                    raise InputError(f"{title}: a typed key is sent to its own address alone. Type it for the new one.")
            with st.spinner("Trying the connection…"):
                mend(workspace, run, changes, most)
            enqueue(workspace, run.id)
            st.rerun()


def _fields(form: Form, model: ModelSpec) -> dict[str, Any]:
    st.markdown(f"**{escaped(model.title)}**")
    with form.row():
        fields = address_fields(form, model, bool(model.body)) | pace_fields(form, model)
    variable = variable_field(form, model) if model.api_key_env and not keys.is_typed(model) else None
    fields["api_key_env"] = fields["api_key_env"] or variable
    with form.placing():
        parse_model(model.model_dump() | fields, model.title)
    return fields
