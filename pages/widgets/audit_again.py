"""Repeating an audit, against its baseline."""

import streamlit as st

from core.analyses.baseline import BASELINE_LIMIT, proposed_limit
from core.pipeline.planning.baseline import repeated
from core.pipeline.planning.plan import plan_run
from core.prose import counted, exact
from core.store.runs import Run
from core.store.workspace import Workspace
from pages.access.visitor import may_change

from .errors import explained
from .key_fields import with_keys
from .launch import launch
from .results_header import results_of
from .text import escaped


def audit_again_button(run: Run) -> None:
    can_repeat = may_change() and run.kind == "audit" and run.spec.asks_models and run.status == "done"
    if can_repeat and st.button("Audit again", f"again-{run.id}", icon=":material/replay:"):
        _dialog(run)


@st.dialog("Audit again")
def _dialog(run: Run) -> None:
    workspace, place = Workspace(), st.container()
    usual = round(100 * proposed_limit(results_of(run)), 8)
    about = "Allow for noise: a model that disagrees with itself differs from its baseline just as often."
    most = st.number_input(BASELINE_LIMIT.label, value=usual, step=1.0, format="%g", placeholder="No limit", help=about)
    if most is not None and not 0 < most < 100:
        st.error(f"{exact(most)} is not allowed. Give a number above 0 and below 100, or leave it empty for no limit.")
        return
    with explained():
        spec = repeated(workspace, run, None if most is None else round(most / 100, 10))
        plan = plan_run(workspace, with_keys(spec, f"again-{run.id}"))
        questions, calls = counted(len(plan.questions), "question"), plan.cost
        place.write(
            f"The same {questions} and settings, in up to {calls}. "
            f"A model at an endpoint is asked everything anew. The baseline is run {escaped(plan.spec.baseline)}."
        )
        row = st.container(horizontal=True)
        if row.button("Run", type="primary", icon=":material/play_arrow:"):
            launch(workspace, plan)
        if row.button("Change other settings", type="tertiary"):
            st.switch_page("pages/new_run.py", query_params={"clone": run.id, "baseline": str(plan.spec.baseline)})
