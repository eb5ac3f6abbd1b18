"""The settings of New run that give a verdict: the limits, the baseline and the other conditions for a pass."""

from typing import Any

import streamlit as st

from core.analyses.analysis import ANALYSES
from core.analyses.limits import limits_of, thresholds
from core.analyses.metric import Metric, Threshold
from core.pipeline.planning.purposes import ProposedRun, proposed_limits
from core.prose import capitalised
from core.records import Question
from core.spec import ModelSpec, OutcomeSpec, Sampling, Spec, Thresholds
from core.store.runs import list_runs
from core.store.workspace import Workspace
from pages.widgets.form import Form
from pages.widgets.run_picker import run_title
from pages.widgets.text import escaped

_ENDS = (0.0001, 0.9999)


def limits_section(
    form: Form, workspace: Workspace, proposal: ProposedRun, chosen: dict[str, Any], questions: list[Question]
) -> dict[str, Any]:
    if not any(ANALYSES[name].by_type for name in chosen["analyses"]):
        st.caption("A ranking has no limits, and so no verdict.")
        return {"thresholds": {}, "baseline": None}
    start, place = proposal.spec, st.container()
    baseline = _baseline_field(form, workspace, start)
    draft = start.model_copy(
        update={
            "baseline": baseline,
            "analyses": chosen["analyses"],
            "perturbations": chosen["perturbations"],
            "outcome": chosen["outcome"] and OutcomeSpec.model_construct(**chosen["outcome"]),
            "sampling": Sampling.model_construct(**chosen["sampling"]),
            "models": [ModelSpec.model_construct(**model) for model in chosen["models"]],
        }
    )
    given = proposed_limits(draft, questions, proposal.most) if proposal.most else start.thresholds.given
    form, limits = form.section("thresholds"), {}
    with place:
        st.caption(
            "Each limit holds for every type of rewording. A model that is sampled, or at an endpoint, may disagree "
            "with itself, so limit its changes beyond noise, and the noise, rather than all its changes."
        )
        with st.grid(3):
            for metric, threshold in thresholds().values():
                if metric.analysis in (None, *draft.analyses):
                    limits[threshold.key] = _limit_field(form, draft, metric, threshold, given.get(threshold.key))
        limits = {key: most for key, most in limits.items() if most is not None}
        for limit in limits_of(draft.model_copy(update={"thresholds": Thresholds().model_copy(update=limits)})):
            if limit.threshold.key not in limits:
                st.caption(escaped(f"Unless you set it, these limits imply another: {limit}."))
    return {"baseline": baseline, "thresholds": limits | _conditions(form, start.thresholds)}


def _baseline_field(form: Form, workspace: Workspace, start: Spec) -> str | None:
    earlier = {run.id: run_title(run) for run in list_runs(workspace) if run.status == "done" and run.spec.models}
    for wanted in filter(None, (form.get("baseline"), start.baseline)):
        earlier.setdefault(wanted, f"Run {wanted}")
    about = "An earlier run. This run's answers are set against its, and runs that share a baseline make a trend."
    titles = {"": "None", **earlier}
    return (
        form.choice(st.selectbox, "Baseline", "baseline", titles, start.baseline or "", help=about, width=520) or None
    )


def _limit_field(form: Form, draft: Spec, metric: Metric, threshold: Threshold, start: float | None) -> float | None:
    lack = threshold.lacks(draft)
    is_idle = bool(lack) and form.get(threshold.key, start) is None
    value = form.number(
        threshold.label,
        threshold.key,
        start and round(start * metric.points, 8),
        [round(end * metric.points, 8) for end in _ENDS],
        metric.points / 100,
        help=escaped(f"{capitalised(lack)}." if lack else metric.about),
        placeholder="No limit",
        disabled=is_idle,
    )
    return None if value is None else round(value / metric.points, 10)


def _conditions(form: Form, start: Thresholds) -> dict[str, Any]:
    def share(name: str, label: str, about: str) -> float:
        given = round(100 * float(getattr(start, name)), 8)
        return round(float(form.number(label, name, given, (0, 100), 1.0, help=about)) / 100, 10)

    unanswered = "Of the replies to the questions as written: empty, refused, unreadable or cut off."
    coverage = "The share of the questions that a type must reword, since its figures speak for those alone."
    subsets = "The run fails if one subset is surely beyond a limit, though all the questions together are not."
    st.markdown("**What else a pass needs**")
    with form.row():
        return {
            "unanswered": share("unanswered", "Most replies without an answer, in %", unanswered),
            "coverage": share("coverage", "Least coverage of a type, in %", coverage),
            "subsets": form.tick("One subset can fail the run", "subsets", start.subsets, help=subsets),
        }
