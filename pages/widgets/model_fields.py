"""The fields that name a model."""

from collections.abc import Callable
from typing import Any, get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.assets import load_asset
from core.models.backends import BACKENDS
from core.models.hardware import hardware
from core.scoring.pairwise import JUDGE_PROMPTS, RUBRIC
from core.spec import ModelSpec, Precision, RankingSpec, parse_model, usual_backend

from .connection_test import connection_test
from .endpoint_fields import address_fields, body_fields, ready_settings, sending_fields
from .form import Form

_PRECISIONS = {name: "Automatic" if name == "auto" else name for name in get_args(Precision)}


def model_fields(
    form: Form, label: str, start: ModelSpec, audited: Callable[[], dict[str, Any]] | None = None
) -> tuple[dict[str, Any], DeltaGenerator]:
    """A model's section of the run file, and the fold that holds its lesser settings. `audited` draws those that only
    an audited model has."""
    main = st.container()
    fold = "System prompt, and more about this model" if audited else f"More about the {label.lower()}"
    more = st.expander(fold, key=form.key("more"), type="compact")
    with more:
        own = audited() if audited else {}
    with main, form.row():
        offered = {name: backend.title for name, backend in BACKENDS.items() if audited or not backend.by_file}
        api = form.choice(st.segmented_control, "Runs on", "api", offered, start.backend, required=True, size="medium")
        backend, form = BACKENDS[api], form.within(api)
        if api != start.backend:
            start = ModelSpec.model_construct(name="assistant" if backend.by_file or "body" in backend.keys else "")
        advice = None
        if "extra_body" in backend.keys:
            form, start, advice = ready_settings(form, start)
        fields: dict[str, Any] = {kept: getattr(start, kept) for kept in ("system", *backend.keys)}
        if "endpoint" not in backend.keys:
            fields["name"] = _name(form, label, start, backend.in_process)
    if "endpoint" in backend.keys:
        with main:
            if advice:
                st.caption(advice)
            with form.row():
                fields |= address_fields(form, start, "body" in backend.keys)
                fields["name"] = _name(form, label, start, in_process=False)
            if "body" in backend.keys:
                fields |= body_fields(form, start)
        with more:
            fields |= sending_fields(form, start, fields, "extra_body" in backend.keys)
    if backend.by_file:
        main.caption("The run makes the prompts and waits. You download them in Runs, and bring the replies back.")
    with more:
        fields |= _lesser_fields(form, api, start, fields["name"], bool(audited)) | own
    fields["api"] = None if api == usual_backend(bool(fields.get("endpoint"))) else api
    with main:
        with form.placing():
            parse_model(fields, label)
        if "endpoint" in fields:
            connection_test(form, fields, "extra_body" in backend.keys)
    return fields, more


def _name(form: Form, label: str, start: ModelSpec, in_process: bool) -> str:
    if not in_process:
        about = "The name that its server knows it by, if it has one."
        return form.text(label, "name", start.name, needed=True, help=about, placeholder="llama-3.1-8b")
    name = form.get("name") or start.name or hardware().proposed("target").name
    known = list(dict.fromkeys([name, *load_asset("presets.toml")["suggestions"]]))
    about = "Choose one, or type any Hugging Face id or the path of a model's folder."
    return str(
        form.field(st.selectbox, label, "name", name, options=known, help=about, accept_new_options=True)
    ).strip()


def _lesser_fields(form: Form, api: str, start: ModelSpec, name: str, audited: bool) -> dict[str, Any]:
    backend, kept = BACKENDS[api], ("version", "label")
    fields = {key: getattr(start, key) if name == start.name else None for key in kept}
    with form.row():
        if "precision" in backend.keys:
            about = "Automatic is float32 on a processor and bfloat16 on a GPU. Fewer bits save memory, but add noise."
            fields["precision"] = form.choice(
                st.selectbox, "Precision", "precision", _PRECISIONS, start.precision, help=about, width=160
            )
        if "thinking" in backend.keys and (audited or start.thinking):
            about = (
                "For a model that can reason first, such as Qwen3. It then writes its reply in place of being scored "
                "by letter, so raise Longest reply."
            )
            fields["thinking"] = form.tick("Thinks before it answers", "thinking", start.thinking, help=about) or None
        if not (backend.pinned or backend.by_file):
            about = "Later runs reuse the replies of the same version, so give another whenever the model changes."
            version = form.text("Version", "version", start.version, help=about, placeholder="Optional", width=160)
            fields["version"] = version or None
    return fields


def helper_fields(form: Form, role: str, start: ModelSpec) -> dict[str, Any]:
    """The section of the judge, or of the generator."""
    return model_fields(form.section(role), role.capitalize(), start)[0]


def pairwise_fields(form: Form, start: RankingSpec) -> dict[str, Any]:
    """How the judge compares two answers."""
    form, (left, right) = form.section("ranking"), st.columns([2, 3], gap="medium")
    with left:
        titles, captions = {name: name.capitalize() for name in JUDGE_PROMPTS}, list(JUDGE_PROMPTS.values())
        prompt = form.choice(st.radio, "The judge's prompt", "prompt", titles, start.prompt, captions=captions)
    with right:
        rubric = form.text("Rubric: what makes an answer better", "rubric", start.rubric or RUBRIC, tall=True)
        about = "Without this, a local judge is read by the likelihood of A against B, which suits small models."
        reasoning = form.tick("A local judge writes out its reasoning", "reasoning", start.reasoning, help=about)
    own_rubric = None if rubric in ("", RUBRIC) else rubric
    return start.model_dump() | {"prompt": prompt, "rubric": own_rubric, "reasoning": reasoning}
