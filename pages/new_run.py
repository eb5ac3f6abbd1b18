"""New run: what is audited, on which questions, and to find out what?

The form fills in a run file, which is checked like any other. A purpose proposes every setting, and the analyst's own
changes stand in their place.
"""

from typing import Any

import streamlit as st

from core.pipeline.planning.purposes import ProposedRun, adapted
from core.spec import ModelSpec
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.new_run_check import check_and_run, checked_plan
from pages.new_run_draft import discard, open_draft, run_file_field
from pages.new_run_models import models_section
from pages.new_run_outcome import outcome_section, outcome_trial
from pages.new_run_purpose import Aim, purpose_field, size_field
from pages.new_run_questions import questions_section
from pages.new_run_settings import settings_section
from pages.new_run_types import coverage
from pages.widgets.errors import explained
from pages.widgets.text import escaped, warnings

workspace = Workspace()
top = st.container(horizontal=True, vertical_alignment="center")
top.title("New run")
if not may_change():
    st.info("This dashboard is read-only, so no run can be started from it.")
    st.stop()
form, copy = open_draft(workspace)
with top.popover("Open a run file", icon=":material/upload_file:", type="tertiary"):
    run_file_field(workspace, form.key("run-file"))
about = "Forgets this draft. Until then it is kept, also across a reload, for as long as the dashboard runs."
top.button("Start afresh", help=about, on_click=discard, args=(workspace,), icon=":material/refresh:", type="tertiary")
if copy:
    aim, start = None, copy.spec
else:
    aim = Aim.of(form)
    start = aim.design
warnings(copy.notes if copy else [])

with st.card("1. What is being audited?", height="content"):
    fields: dict[str, Any] = {"models": models_section(form.under("step 1"), workspace, start.models)}
with st.card("2. Which questions?", height="content"):
    fields["questions"], questions = questions_section(form.under("step 2"), workspace, start, bool(copy))
models = [ModelSpec.model_construct(**model) for model in fields["models"]]
shares = coverage(questions, start, form.get("language", start.language))
proposal = aim.proposal(questions, models, shares.overall) if aim else ProposedRun(adapted(start, models))

with st.card("3. What do you want to find out?", height="content"):
    with form.under("step 3").control("What to find out", "analyses"):
        if copy:
            st.markdown(escaped(f"The same as in {copy.title}, whose settings are copied. Change any of them below."))
        else:
            purpose_field(form)
    size_place = st.container()
    with st.container():  # If what stands above the fold moved it, it would close.
        fields["outcome"] = outcome_section(form.under("step 3"), proposal.spec.outcome, questions)
    trial_place = st.container()
    with st.expander("Change the settings", key="settings", icon=":material/tune:"):
        fields, uploads = settings_section(form, aim, workspace, proposal, fields, questions, shares)

with st.card("4. Check and run", height="content"):
    checked = checked_plan(form.under("step 4"), workspace, proposal.spec, fields, uploads)
    if aim:
        with size_place:
            size_field(aim, workspace, checked and checked.plan, questions, shares.overall)
    if checked:
        with trial_place, explained():
            outcome_trial(workspace, checked.plan)
    check_and_run(form.under("step 4"), workspace, checked, proposal, shares.overall, is_copy=bool(copy))
