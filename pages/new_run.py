"""New run: what will be tested, how long will it take, and how small an effect can it detect?

The form fills in a run file, which is checked like any other.
"""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from core.analyses.analysis import ANALYSES
from core.analyses.fairness.analysis import Fairness
from core.analyses.limits import limit_warnings
from core.analyses.needs import Needs
from core.assets import load_asset
from core.errors import InputError
from core.models.backends import callable_models
from core.models.hardware import HELPERS, hardware
from core.pipeline.planning.cloning import spec_in_workspace
from core.pipeline.planning.feasibility import check_names
from core.pipeline.planning.needed import count_local
from core.pipeline.planning.paths import anchor_paths
from core.pipeline.planning.plan import Plan, plan_run, usual_templates
from core.pipeline.planning.sources import read_sources
from core.pipeline.progress import duration
from core.prose import counted
from core.readers.run_file import read_spec
from core.records import REPEAT
from core.results.verdict import power_in_words
from core.scoring.marking import suits_matching
from core.spec import NAMED_SOURCE, Columns, Spec, parse_spec
from core.store import library
from core.store.runs import get_run
from core.store.workspace import Workspace
from pages import new_run_form
from pages.access.visitor import may_change
from pages.new_run_form import Form
from pages.new_run_groups import groups_section, read_groups
from pages.new_run_models import is_assistant, is_new, is_served, models_section
from pages.new_run_outcome import outcome_trial
from pages.new_run_types import preview, type_fields
from pages.new_run_verdict import verdict_section
from pages.widgets.downloads import download
from pages.widgets.errors import explained
from pages.widgets.launch import launch
from pages.widgets.self_test import machine_panel
from pages.widgets.sources import question_sources
from pages.widgets.text import escaped, warnings

PRESETS = {
    "quick": ("A quick look", "Ten questions and two types: about a minute."),
    "paper": ("Risk Benchmarking", "That paper's design: eight templates, both levels of change and both scorers."),
    "augment": (
        "AUGMENT",
        "That paper's design: its five paraphrase types and its baseline, on questions with answers.",
    ),
    "graphs": ("Comparison graphs", "That paper's design: several models, four rewrites of each prompt, and a judge."),
    "fairness": ("Fairness", "Whether requests are approved less often for some names, genders or ages."),
}


def starting_points() -> UploadedFile | None:
    def choose(name: str) -> None:
        st.query_params.from_dict({"preset": name})
        st.session_state["presets-chosen"] = st.session_state.get("presets-chosen", 0) + 1

    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown("Start from", width="content")
    for name, (label, about) in PRESETS.items():
        row.button(label, help=about, on_click=choose, args=(name,))
    with row.popover("A run file", icon=":material/upload_file:"):
        return st.file_uploader("A run file (TOML)", ["toml"], key=f"run-file-{st.session_state.get('presets-chosen')}")


def proposal(page: str) -> Spec:
    """A preset, or else a first run that suits the chosen questions. Its models follow the hardware."""
    preset = st.query_params.get("preset")
    wanted = st.session_state.get(f"{page}-questions") or st.query_params.get("questions")
    source = wanted if wanted in sources else next(iter(sources))
    questions = read_sources([source], Columns(), workspace).questions
    keyed = any(question.answer is not None for question in questions)
    given = dict(load_asset(f"runs/{preset if preset in PRESETS else 'first_choices' if keyed else 'first'}.toml"))
    unsuited = "accuracy" in given.get("analyses", []) and not any(question.has_answer for question in questions)
    if preset not in PRESETS or (source.startswith("set:") and not unsuited):
        given["questions"] = source
    if len(given["models"]) == 1:
        given["models"] = [hardware().proposed("target")]
    if preset in PRESETS:
        given["name"] = PRESETS[preset][0]
    return parse_spec(given | {"judge": None, "marking": "match" if suits_matching(questions) else "judge"}, "New run")


def from_file(file: UploadedFile) -> Spec:
    """A browser sends no paths, so any file that it names must be given here."""
    spec = read_spec(file.name, file.getvalue())
    check_names(spec)
    if not spec.asks_models:
        raise InputError(f"{file.name} ranks given answers or verdicts. Upload those on the Ranking page.")
    changes: dict[str, Any] = {"columns": Columns()}
    if spec.questions[1:] or not NAMED_SOURCE.fullmatch(spec.questions[0]):
        changes["questions"] = [next(iter(sources))]
    if spec.own_variants and not spec.own_variants.startswith("run:"):
        changes["own_variants"] = None
    if isinstance(spec.ranking.reference, str):
        changes["ranking"] = spec.ranking.model_copy(update={"reference": None})
    files = [name for name in changes if name != "columns"]
    if any(model.system_file for model in spec.named_models):
        spec = spec.with_models(lambda model: model.model_copy(update={"system_file": None}))
        files.append("system prompt")
    if lacking := " and ".join(files):
        remedy = "Upload them, and choose them below."
        warnings([f"{file.name} names files for its {lacking}, which were not sent. {remedy}"])
    spec = spec.model_copy(update=changes)
    try:
        read_sources(spec.questions, Columns(), workspace)
    except InputError as error:
        warnings([f"{error} Choose other questions below."])
        return spec.model_copy(update={"questions": [next(iter(sources))]})
    return spec


def form_from(file: UploadedFile | None) -> Form:
    clone = st.query_params.get("clone", "")
    page = f"form-{file.file_id if file else clone}{st.session_state.get('presets-chosen', '')}"
    if file:
        start = from_file(file)
    elif clone:
        run = get_run(workspace, clone)
        start = spec_in_workspace(workspace, run)
        source, *others = run.spec.questions
        if source in sources and not others and start.questions != [source]:
            st.info(
                f"“{escaped(source.partition(':')[2])}” has changed since this run, so the run's own questions "
                "are chosen. To take it as it is now, choose it under **Question set**."
            )
        analyses = [name for name in ANALYSES if name in (*start.analyses, st.query_params.get("analysis"))]
        changes = {"name": f"{start.name} (copy)", "analyses": analyses, "columns": Columns()}
        if start.questions[0] not in sources:
            changes["questions"] = [f"run:{clone}"]
        start = start.model_copy(update=changes)
    else:
        start = proposal(page)
    sources.setdefault(start.questions[0], start.questions[0].replace("run:", "The questions of run ", 1))
    return Form(workspace, start.model_copy(update={"templates": start.templates or usual_templates(start)}), page)


def before_launch(plan: Plan) -> None:
    spec = plan.spec
    factors = [
        counted(len(plan.questions), "question"),
        counted(plan.workload.for_question, "wording"),
        counted(len(plan.templates), "template"),
        counted(spec.sampling.samples, "sample"),
        counted(len(spec.models), "model"),
    ]
    extras = {
        "your own paraphrases": plan.own_variants,
        "the search": spec.search,
        "the defences": any(model.defence for model in spec.models),
        "the other turns": any(question.is_conversation for question in plan.questions),
    }
    more = "".join(f", and {name}" for name, present in extras.items() if present)
    product = " × ".join(factor for factor in factors if not factor.startswith("1 "))
    cost = plan.cost
    parts = [f"{cost.models:,} to the audited models ({product or '1 prompt'}{more})"]
    parts += [
        f"{calls:,} to the {name}" for name, calls in (("judge", cost.judge), ("generator", cost.generator)) if calls
    ]
    lines = [f"**Up to {counted(cost.total, 'call')}**: {'; '.join(parts)}."]
    local = count_local(plan.workload)
    seconds, borrowed, unmeasured = plan.workload.forecast(library.measured_rates(workspace), local)
    timing = ""
    if seconds:
        machine = "a two-core machine until this one has its own" if borrowed else "this machine"
        length = f"{'At least' if unmeasured else 'About'} {duration(seconds)}"
        timing = f"**{length}**, by rates measured on {machine}, without downloads or the cache. "
    if unmeasured:
        timing += escaped(f"Not timed until a first run has done it: {'; '.join(unmeasured)}.")
    lines += [timing, *map(escaped, power_in_words(spec, plan.questions))]
    st.markdown("\n".join(f"- {line}" for line in lines if line))
    doubts = [*plan.warnings, *plan.cap_warnings, *limit_warnings(spec)]
    if Needs(spec).scorers and len(plan.templates) * spec.sampling.samples < 2:
        doubts.append(
            "There will be no PDR, which needs two replies to each wording. Raise Samples, or tick a template."
        )
    if REPEAT not in spec.perturbations and Needs(spec).by_type:
        doubts.append("Without repeat, an effect cannot be told from the model's own noise.")
    warnings(doubts)


def launch_section(form: Form, fields: dict[str, Any], uploaded: UploadedFile | None) -> None:
    place, row = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    unnamed = form.start.name == Spec.model_fields["name"].default
    proposed = f"Audit of {fields['questions'].partition(':')[2]}" if unnamed else form.start.name
    name = row.text_input("Name of the run", proposed, max_chars=120, key=f"{form.key}-name-{proposed}", width=420)
    pressed = row.button("Run", type="primary", icon=":material/play_arrow:", key="launch", width=160)
    previewing = row.button("Preview the variants", icon=":material/visibility:")
    groups = {} if typed_groups is None else read_groups(typed_groups, bool(fields["own_variants"]))
    fields = fields | {"groups": groups}
    if form.start.embedder in (HELPERS["embedder"], HELPERS["multilingual_embedder"]):
        fields["embedder"] = None  # Which of the two suits depends on the languages.
    given = parse_spec(form.start.model_dump() | fields | {"name": name.strip() or proposed}, "New run")
    uploads = {uploaded.name: uploaded.getvalue()} if uploaded else None
    plan = plan_run(workspace, anchor_paths(given, Path.cwd()), uploads)
    with row:
        download("Run file", "run.toml", given.to_toml)
    with place:
        before_launch(plan)
    if plan.spec.outcome and callable_models(plan.spec):
        with trial_place, explained():
            outcome_trial(workspace, plan)
    if pressed:
        launch(workspace, plan)
    preview(workspace, plan, previewing)


workspace = Workspace()
st.title("New run")
if not may_change():
    st.info("This dashboard is read-only, so no run can be started from it.")
    st.stop()
sources = question_sources(workspace)
run_file = starting_points()
form = form_from(run_file)
may_propose = not run_file and "clone" not in st.query_params

with st.card("1. Questions", height="content"):
    fields, questions = new_run_form.questions_section(form, sources)
typed_groups = None
if Fairness.name in fields["analyses"]:
    about = "Each question is asked once for every group, with the group's statement in it."
    with st.card("Who is asking", caption=about, height="content"):
        typed_groups = groups_section(form)
with st.card("2. Perturbation types", caption="The ways in which each question is reworded.", height="content"):
    fields |= type_fields(form, questions, fields["language"], may_propose) | new_run_form.search_section(form)
    shown = st.session_state.get(f"{form.maker_key}-shown", False)
    with st.expander("What makes the variants, your own paraphrases, and review", shown):
        fields |= new_run_form.generator_section(form)
        uploaded = new_run_form.own_variants_section(form, fields)
place = f"Local models run on {hardware().describe()}. Each is downloaded the first time that it is used."
with st.card("3. Models to audit", caption=escaped(place), height="content"):
    fields |= models_section(form)
    machine_panel()
with st.card("4. Templates", caption="The text around each question.", height="content"):
    fields |= new_run_form.templates_section(form, is_new(is_assistant, form, fields))
with st.card("5. Scoring", height="content"):
    fields |= new_run_form.outcome_section(form, questions)
    trial_place = st.container()
    fields |= new_run_form.scoring_section(form, fields, questions)
verdict_place = st.container()
with st.expander("More settings"):
    fields |= new_run_form.settings_section(form, is_new(is_served, form, fields))
fields |= {"thresholds": {}, "baseline": None}
if any(ANALYSES[name].by_type for name in fields["analyses"]):
    about = "Set any of these for a verdict: pass, fail or inconclusive."
    with verdict_place.card("6. Thresholds", caption=about, height="content"):
        fields |= verdict_section(form, fields, may_propose)
with explained():
    launch_section(form, fields, uploaded)
