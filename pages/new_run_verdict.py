"""The section of New run that sets the limits, the baseline and the other conditions for a pass."""

from typing import Any

import streamlit as st

from core.analyses.limits import limits_of, thresholds
from core.analyses.metric import Metric, Threshold
from core.prose import capitalised
from core.spec import ModelSpec, Sampling, Spec, Thresholds
from core.store.runs import list_runs
from pages.new_run_form import Form
from pages.widgets.run_picker import run_title
from pages.widgets.text import escaped


def verdict_section(form: Form, chosen: dict[str, Any], may_propose: bool) -> dict[str, Any]:
    """Limits are proposed only to a form that starts from nobody's earlier choices."""
    baseline = _baseline_field(form)
    draft = form.start.model_copy(
        update={
            "baseline": baseline,
            "perturbations": chosen["perturbations"],
            "sampling": Sampling.model_construct(**chosen["sampling"]),
            "models": [ModelSpec.model_construct(**model) for model in chosen["models"]],
        }
    )
    offered = [pair for pair in thresholds().values() if pair[0].analysis in (None, *chosen["analyses"])]
    proposed = {own.key: most for _, own in offered if not own.lacks(draft) and (most := own.proposed(draft))}
    start = form.start.thresholds.given or (proposed if may_propose else {})
    grid, limits = st.grid(3), {}
    for metric, threshold in offered:
        with grid.container():
            if (most := _limit_field(form, draft, metric, threshold, start.get(threshold.key))) is not None:
                limits[threshold.key] = most
    for limit in limits_of(draft.model_copy(update={"thresholds": Thresholds().model_copy(update=limits)})):
        if limit.threshold.key not in limits:
            st.caption(escaped(f"Unless you set it, these limits imply another: {limit}."))
    if proposed:
        st.caption(
            "A model that is sampled, or at an endpoint, may disagree with itself. So limit the answers changed beyond "
            "noise, and those changed by asking twice, rather than all changed answers."
        )
    with st.expander("What else a pass needs"):
        return {"baseline": baseline, "thresholds": limits | _conditions(form)}


def _baseline_field(form: Form) -> str | None:
    earlier = {run.id: run_title(run) for run in list_runs(form.workspace) if run.status == "done" and run.spec.models}
    if wanted := st.query_params.get("baseline") or form.start.baseline:
        earlier.setdefault(wanted, f"Run {wanted}")
    titles = {"": "None", **earlier}
    about = "An earlier run. This run's answers are set against its, and runs that share a baseline make a trend."
    index = list(titles).index(wanted or "")
    key = f"{form.key}-baseline"
    return st.selectbox("Baseline", list(titles), index, titles.__getitem__, key, about, width=520) or None


def _limit_field(form: Form, draft: Spec, metric: Metric, threshold: Threshold, start: float | None) -> float | None:
    lack = threshold.lacks(draft)
    is_idle = bool(lack) and start is None
    value = st.number_input(
        threshold.label,
        value=start and round(start * metric.points, 8),
        step=metric.points / 100,
        format="%g",
        key=f"{form.key}-{threshold.key}-{start}",
        help=escaped(f"{capitalised(lack)}." if lack else metric.about),
        placeholder="No limit",
        disabled=is_idle,
    )
    return None if value is None or is_idle else round(value / metric.points, 10)


def _conditions(form: Form) -> dict[str, Any]:
    start, row = form.start.thresholds, st.container(horizontal=True, vertical_alignment="bottom")

    def share(name: str, label: str, about: str) -> float:
        given = round(100 * float(getattr(start, name)), 8)
        return round(row.number_input(label, 0.0, 100.0, given, 1.0, "%g", f"{form.key}-{name}", about) / 100, 10)

    unanswered = "Of the replies to the questions as written: empty, refused, unreadable or cut off."
    subsets = "The run fails if one subset is surely beyond a limit, though all the questions together are not."
    return {
        "unanswered": share("unanswered", "Most replies without an answer, in %", unanswered),
        "coverage": share("coverage", "Least coverage of a type, in %", "A figure speaks for its own questions alone."),
        "subsets": row.checkbox("One subset can fail the run", start.subsets, f"{form.key}-subsets", subsets),
    }
