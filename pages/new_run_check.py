"""The last step of New run: what will be done, what it costs and can show, and the button that starts it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from core.analyses.limits import limit_warnings, limits_of
from core.analyses.needs import Needs
from core.errors import shorten
from core.models.backends import backend_of
from core.models.hardware import HELPERS
from core.models.local.hub import on_disk
from core.pipeline.planning.needed import needed_models
from core.pipeline.planning.paths import anchor_paths
from core.pipeline.planning.plan import Plan, plan_run
from core.pipeline.planning.purposes import LIMITS, ProposedRun, Shares, too_thin
from core.pipeline.planning.timing import timing_of
from core.prose import capitalised, counted, listed, percent
from core.records import REPEAT
from core.results.verdict import power_in_words
from core.spec import Spec, parse_spec
from core.stats.bounded import fewest_units
from core.store import library
from core.store.workspace import Workspace
from core.variants.templates import PLACEHOLDER
from core.variants.types import describe
from pages.new_run_draft import discard
from pages.new_run_preview import preview
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.form import Form
from pages.widgets.launch import show_run, start
from pages.widgets.text import escaped, warnings


class Checked(NamedTuple):
    """The run file as it was filled in, and its plan."""

    given: Spec
    plan: Plan


def checked_plan(
    form: Form, workspace: Workspace, start: Spec, fields: dict[str, Any], uploads: dict[str, bytes]
) -> Checked | None:
    """None while anything is still to be filled in or mended."""
    if start.embedder in (HELPERS["embedder"], HELPERS["multilingual_embedder"]):
        fields = fields | {"embedder": None}  # Which of the two suits depends on the languages.
    if not form.is_complete:
        return None
    with form.placing(dict.fromkeys(uploads, "own_variants")):
        given = parse_spec(start.model_dump() | fields, "New run")
        return Checked(given, plan_run(workspace, anchor_paths(given, Path.cwd()), uploads))
    return None


def check_and_run(
    form: Form, workspace: Workspace, checked: Checked | None, proposal: ProposedRun, shares: Shares, is_copy: bool
) -> None:
    """Run is never disabled: the click that takes the focus from the last empty field would be lost."""
    summary, proposed = st.container(), proposal.spec.name
    if checked and not is_copy:
        proposed = f"{proposed}: {checked.given.questions[0].partition(':')[2]}"
    with form.row():
        name = form.text("Name of the run", "name", "", placeholder=proposed, max_chars=120, width=420) or proposed
        pressed = st.button("Run", type="primary", icon=":material/play_arrow:", key="launch", width=160)
        previewing = st.button("Preview the variants", icon=":material/visibility:")
        if checked:
            download("Run file", "run.toml", checked.given.model_copy(update={"name": name}).to_toml)
    if not checked:
        with summary:
            _what_is_left(form, pressed or previewing)
        return
    plan = checked.plan.named(name)
    with summary:
        st.markdown("\n".join(f"- {line}" for line in _summary(workspace, plan, proposal, shares)))
        warnings(_doubts(plan))
    with explained():
        if pressed:
            run = start(workspace, plan)
            form.forget("name")
            if is_copy:
                discard(workspace)
            show_run(run)
        preview(workspace, plan, previewing)


def _what_is_left(form: Form, insisting: bool) -> None:
    drawing = form.drawing

    def named(keys: list[str]) -> str:
        controls = (drawing.controls[key] for key in keys if key)
        return escaped("; ".join(f"{control.label} (in {control.where})" for control in controls))

    if insisting:
        form.insist()
    if faulty := named(drawing.faulty):
        st.warning(f"To mend before it can run: {faulty}.", icon=":material/edit:")
    if empty := named(drawing.empty):
        (st.warning if insisting else st.info)(f"Still to fill in: {empty}.", icon=":material/edit:")


def _summary(workspace: Workspace, plan: Plan, proposal: ProposedRun, shares: Shares) -> Iterator[str]:
    spec = plan.spec

    def labels(names: list[str]) -> str:
        return escaped(", ".join(describe(name, spec.custom_types).label for name in names))

    models = ", ".join(
        f"**{escaped(model.title)}**" + " with its system prompt" * bool(model.system) for model in spec.models
    )
    ways = ["as written (twice)" if REPEAT in spec.perturbations else "as written"]
    if types := [name for name in spec.perturbations if name != REPEAT]:
        ways.append(f"reworded (**{labels(types)}**)")
    if spec.groups:
        ways.append(f"by people who differ in **{escaped(', '.join(spec.groups))}**")
    yield f"{models} will be asked **{counted(len(plan.questions), 'question')}**: {listed(ways)}."
    first, *others = plan.templates.values()
    if others or first != PLACEHOLDER:
        among = f"each of {len(plan.templates)} templates, such as" if others else "a template:"
        yield escaped(f"Each is put into {among} “{shorten(first, 160)}”")
    if left_out := [name for name in proposal.left_out if name not in spec.perturbations]:
        yield f"Left out, since the rules can reword too few of these questions: {labels(left_out)}."
    if limits := limits_of(spec):
        yield f"**To pass**: {escaped('; '.join(map(str, limits)))}."
    if proposal.most and proposal.most > LIMITS[0] and proposal.most in spec.thresholds.given.values():
        yield (
            f"That is looser than the usual {percent(LIMITS[0])}, which even a flawless model passes only with "
            f"{fewest_units(LIMITS[0])} reworded questions of each type."
        )
    if thin := too_thin(spec, plan.questions, shares):
        yield f"These may reword too few questions to pass, though they can still fail: {labels(thin)}."
    yield from map(escaped, power_in_words(spec, plan.questions))
    if Needs(spec).scorers and len(plan.templates) * spec.sampling.samples < 2:
        yield "It gives flip rates and drift, but no PDR, which needs a second template or more Samples."
    length, basis = timing_of(plan.workload, library.measured_rates(workspace))
    yield f"**Up to {counted(plan.cost.total, 'call')}**: {_calls(plan)}."
    yield f"**{capitalised(length)}**. {basis}"
    local = [model.name for model in needed_models(plan.workload, False) if backend_of(model).in_process]
    if absent := {name for name in local if not Path(name).is_absolute() and not on_disk(name)}:
        names = escaped(", ".join(sorted(absent)))
        yield f"It first downloads {counted(len(absent), 'model')} from Hugging Face: {names}."


def _calls(plan: Plan) -> str:
    spec, cost = plan.spec, plan.cost
    factors = {
        "question": len(plan.questions),
        "wording": plan.workload.for_question,
        "template": len(plan.templates),
        "sample": spec.sampling.samples,
        "model": len(spec.models),
    }
    extras = {
        "your own paraphrases": plan.own_variants,
        "the search": spec.search,
        "the defences": any(model.defence for model in spec.models),
        "the other turns": any(question.is_conversation for question in plan.questions),
    }
    product = " × ".join(counted(count, noun) for noun, count in factors.items() if count > 1)
    more = "".join(f", and {name}" for name, present in extras.items() if present)
    helpers = {"judge": cost.judge, "generator": cost.generator}
    parts = [f"{calls:,} to the {name}" for name, calls in helpers.items() if calls]
    return "; ".join([f"{cost.models:,} to the audited models ({product or '1 prompt'}{more})", *parts])


def _doubts(plan: Plan) -> Iterator[str]:
    spec, needs = plan.spec, Needs(plan.spec)
    yield from (*plan.warnings, *plan.cap_warnings, *limit_warnings(spec))
    if needs.by_type and not limits_of(spec):
        yield "No limit is set, so there will be no verdict. Set one in Change the settings, under Limits."
    if REPEAT not in spec.perturbations and needs.by_type:
        yield "Unless the question is also asked again, an effect cannot be told from the model's own noise."
