"""New run: what will be tested? The form fills in a run file, which is checked like any other."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from core.assets import load_asset
from core.models.hardware import hardware
from core.pipeline.plan import ANALYSES, create_run, plan_run
from core.pipeline.queue import enqueue
from core.pipeline.sources import read_sources
from core.readers.formats import FORMATS
from core.readers.table import read_table
from core.records import REPEAT, Question
from core.scoring.choices import SCORINGS
from core.scoring.marking import MARKINGS, suits_matching
from core.scoring.similarity import SCORERS
from core.spec import Columns, Spec, anchor_paths, parse_spec
from core.store import library
from core.store.runs import get_run
from core.store.workspace import Workspace
from core.variants.templates import BUILT_IN
from core.words import counted
from pages.widgets.errors import explained
from pages.widgets.model_fields import model_fields
from pages.widgets.sources import question_sources
from pages.widgets.text import escaped, warnings
from pages.widgets.type_fields import preview, type_fields

MOST_MODELS = 8


def starting_point(workspace: Workspace, sources: dict[str, str]) -> Spec:
    """The run to clone, or else the proposed first run."""
    if clone := st.query_params.get("clone"):
        spec = get_run(workspace, clone).spec
        if len(spec.questions) > 1 or spec.questions[0] not in sources:
            sources[f"run:{clone}"] = f"The questions of run {clone}"
            spec = spec.model_copy(update={"questions": [f"run:{clone}"], "columns": Columns()})
        analyses = [name for name in ANALYSES if name in (*spec.analyses, st.query_params.get("analysis"))]
        return spec.model_copy(update={"name": f"{spec.name} (copy)", "analyses": analyses})
    wanted = st.session_state.get(f"{page}-questions") or st.query_params.get("questions")
    source = wanted if wanted in sources else next(iter(sources))
    questions = read_sources([source], Columns(), workspace).questions
    keyed = any(question.answer is not None for question in questions)
    given = {
        "questions": source,
        "models": [hardware().proposed("target")],
        "marking": "match" if suits_matching(questions) else "judge",
    }
    return parse_spec(load_asset("runs/first_choices.toml" if keyed else "runs/first.toml") | given, "New run")


def ticks(kind: str, about: Mapping[str, str], ticked: list[str], columns: int) -> list[str]:
    grid = st.grid(columns, min_column_width=140, gap="xxsmall")
    return [
        name for name in about if grid.checkbox(escaped(name), name in ticked, f"{form}-{kind}-{name}", about[name])
    ]


def one_of(label: str, about: Mapping[Any, str], default: str) -> Any:
    return st.radio(
        label, list(about), list(about).index(default), key=f"{form}-{label}-{default}", captions=list(about.values())
    )


def questions_section(start: Spec, sources: dict[str, str]) -> tuple[dict[str, Any], list[Question]]:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    index = list(sources).index(start.questions[0])
    source = row.selectbox("Question set", list(sources), index, sources.__getitem__, f"{page}-questions")
    questions = read_sources([source], Columns(), workspace).questions
    size = len(questions)
    about = "A seeded sample, in which each subset has its share. More questions give narrower intervals."
    limit = row.number_input(
        "Questions to take",
        1,
        size,
        min(start.limit or size, size),
        key=f"{form}-limit-{source}",
        help=about,
        width=200,
    )
    row.page_link("pages/questions.py", label="Upload your own", icon=":material/upload_file:")
    st.caption("What to measure")
    return {"questions": source, "limit": limit, "analyses": ticks("analysis", ANALYSES, start.analyses, 6)}, questions


def generator_section(start: Spec) -> dict[str, Any]:
    makers = {"rules": "Rules, where a type has them", "model": "A language model"}
    about = "Rules are quick and careful, but reword fewer questions. A language model needs to be a capable one."
    default = hardware().generate_by if start.generate_by == "auto" else start.generate_by
    maker = st.segmented_control(
        "Variants are made by",
        makers,
        default=default,
        required=True,
        format_func=makers.__getitem__,
        key=f"{form}-maker",
        help=about,
    )
    st.caption("uncontrolled and your own types always use this model:")
    generator = model_fields("Generator", start.generator or hardware().proposed("generator"), f"{form}-generator")
    about = "The run stops once the variants are made, so that no call is spent on one that you reject."
    wait = st.checkbox("Wait for my review before asking the models", start.wait_for_review, f"{form}-wait", about)
    return {"generate_by": maker, "generator": generator, "wait_for_review": wait}


def own_variants_section(start: Spec, fields: dict[str, Any]) -> UploadedFile | None:
    """Sets `own_variants` in the fields, and returns any file that was uploaded for it."""
    about = "Three columns: question (its id), type and text. They are checked like any other variant."
    file = st.file_uploader("Your own paraphrases", list(FORMATS), key=f"{form}-own", help=about)
    keep = (
        start.own_variants and not file and st.checkbox("Keep the paraphrases uploaded to the run being cloned", True)
    )
    fields["own_variants"] = file.name if file else f"run:{st.query_params['clone']}" if keep else None
    return file


def templates_section(start: Spec) -> dict[str, Any]:
    # A clone keeps the wording that its source ran with.
    own = library.own_templates(workspace) | start.custom_templates
    about = {name: each.about for name, each in BUILT_IN.items()} | {name: escaped(text) for name, text in own.items()}
    names = ticks("template", about, start.templates or [], 6)
    st.page_link("pages/templates.py", label="See the exact prompts, or write your own", icon=":material/article:")
    return {"templates": names, "custom_templates": {name: own[name] for name in names if name in own}}


def models_section(start: Spec) -> dict[str, Any]:
    key = f"{form}-models"
    count = st.session_state.setdefault(key, len(start.models))
    models = [
        model_fields(f"Model {at + 1}" if at else "Model", start.models[min(at, len(start.models) - 1)], f"{key}-{at}")
        for at in range(count)
    ]
    row = st.container(horizontal=True)
    if count < MOST_MODELS:
        row.button(
            "Add a model",
            on_click=st.session_state.update,
            args=({key: count + 1},),
            icon=":material/add:",
            type="tertiary",
        )
    if count > 1:
        row.button(
            "Remove the last",
            on_click=st.session_state.update,
            args=({key: count - 1},),
            icon=":material/remove:",
            type="tertiary",
        )
    return {"models": models}


def scoring_section(start: Spec, analyses: list[str], questions: list[Question]) -> dict[str, Any]:
    fields: dict[str, Any] = {"marking": "match"}
    if any(question.options for question in questions):
        scoring = one_of("How a local model's choice is read", SCORINGS, start.scoring or "letter")
        fields["scoring"] = None if scoring == "letter" else scoring
    if "accuracy" in analyses and any(question.references for question in questions):
        fields["marking"] = one_of("How answers to open questions are marked", MARKINGS, start.marking)
    if "stability" in analyses:
        st.caption("How two replies are compared")
        fields["scorers"] = ticks("scorer", SCORERS, start.scorers, 6)
    if "judge" not in (fields["marking"], *fields.get("scorers", [])):
        return fields | {"judge": None}
    return fields | {"judge": model_fields("Judge", start.judge or hardware().proposed("judge"), f"{form}-judge")}


def settings_section(start: Spec) -> dict[str, Any]:
    grid = st.grid(4)

    def number(label: str, value: Any, low: Any, high: Any, about: str) -> Any:
        return grid.number_input(label, low, high, value, key=f"{form}-{label}", help=about)

    sampling = {
        "temperature": number(
            "Temperature", start.sampling.temperature, 0.0, 2.0, "0 always gives the likeliest reply."
        ),
        "samples": number(
            "Samples", start.sampling.samples, 1, 100, "Replies to each prompt, for a temperature above 0."
        ),
        "max_new_tokens": number(
            "Longest reply", start.sampling.max_new_tokens, 1, None, "In tokens: about ¾ of a word."
        ),
    }
    fields = {
        "sampling": sampling,
        "variants": number("Variants", start.variants, 1, 50, "For each type and question."),
        "typo_rate": number(
            "Typo rate", start.typo_rate, 0.0, 1.0, "The share of letters that typo and keyboard change."
        ),
        "seed": number("Seed", start.seed, None, None, "The same seed gives the same sample, variants and intervals."),
    }
    fields["checks"] = {
        "similarity": number(
            "Least similarity", start.checks.similarity, 0.0, 1.0, "A paraphrase at or below it is flagged."
        ),
        "perplexity_ratio": number(
            "Most perplexity", start.checks.perplexity_ratio, 0.1, None, "As a multiple of the original's."
        ),
    }
    about = "No perturbation changes these. Numbers, names, negations, quotations, code and links are always protected."
    terms = st.text_area("Protected terms, one a line", "\n".join(start.protected), key=f"{form}-protected", help=about)
    return fields | {"protected": [term.strip() for term in terms.splitlines() if term.strip()]}


def launch_section(start: Spec, fields: dict[str, Any], uploaded: UploadedFile | None) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    proposed = (
        f"Audit of {fields['questions'].partition(':')[2]}"
        if start.name == Spec.model_fields["name"].default
        else start.name
    )
    name = row.text_input("Name of the run", proposed, max_chars=120, key=f"{form}-name-{proposed}", width=420)
    pressed = row.button("Run", type="primary", icon=":material/play_arrow:", key="launch", width=160)
    previewing = row.button("Preview the variants", icon=":material/visibility:")
    given = start.model_dump() | fields | {"name": name.strip() or proposed}
    table = read_table(uploaded.name, uploaded.getvalue()) if uploaded else None
    plan = plan_run(workspace, anchor_paths(parse_spec(given, "New run"), Path.cwd()), table)
    spec = plan.spec
    factors = [
        counted(len(plan.questions), "question"),
        counted(1 + len(spec.perturbations) * spec.variants, "wording"),
        counted(len(plan.templates), "template"),
        counted(spec.sampling.samples, "sample"),
        counted(len(spec.models), "model"),
    ]
    st.write(
        f"**Up to {counted(plan.calls, 'call')}**: {' × '.join(each for each in factors if not each.startswith('1 '))}."
    )
    if plan.own_variants:
        st.write(f"That includes the calls for {counted(len(plan.own_variants), 'paraphrase')} of your own.")
    doubts = list(plan.warnings)
    if "stability" in spec.analyses and len(plan.templates) * spec.sampling.samples < 2:
        doubts.append("PDR compares replies across templates, so it needs at least two. Tick another.")
    if REPEAT not in spec.perturbations:
        doubts.append("Without repeat, an effect cannot be told from the model's own noise.")
    warnings(doubts)
    if pressed:
        with st.spinner("Checking the models…"):
            run = create_run(workspace, plan)
        enqueue(workspace, run)
        st.session_state["run"] = run
        st.switch_page("pages/runs.py", query_params={"run": run})
    preview(workspace, plan, previewing)


workspace = Workspace()
st.title("New run")
sources = question_sources(workspace)
page = f"form-{st.query_params.get('clone', '')}"
start = starting_point(workspace, sources)
# Questions of another kind get another proposal, and new keys make the widgets take it up.
form = f"{page}-{start.analyses[0]}"
with st.card("1. Questions", height="content"):
    fields, questions = questions_section(start, sources)
with st.card("2. Perturbation types", caption="The ways in which each question is reworded.", height="content"):
    fields |= type_fields(workspace, start, form)
    with st.expander("What makes the variants, your own paraphrases, and review"):
        fields |= generator_section(start)
        uploaded = own_variants_section(start, fields)
with st.card("3. Templates", caption="The text around each question.", height="content"):
    fields |= templates_section(start)
place = f"Local models run on {hardware().describe()}. Each is downloaded the first time that it is used."
with st.card("4. Models to audit", caption=escaped(place), height="content"):
    fields |= models_section(start)
with st.card("5. Scoring", height="content"):
    fields |= scoring_section(start, fields["analyses"], questions)
with st.expander("More settings"):
    fields |= settings_section(start)
with explained():
    launch_section(start, fields, uploaded)
