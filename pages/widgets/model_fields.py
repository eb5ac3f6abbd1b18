"""The fields that name a model."""

from typing import Any, get_args

import streamlit as st

from core.assets import load_asset
from core.models.backends import BACKENDS
from core.models.hardware import hardware
from core.scoring.pairwise import JUDGE_PROMPTS, RUBRIC
from core.spec import ModelSpec, Precision, RankingSpec, usual_backend

from .connection_test import connection_test
from .endpoint_fields import endpoint_fields, ready_settings

_PRECISIONS = list(get_args(Precision))


def model_fields(
    label: str, start: ModelSpec, key: str, row: Any = None, audited: bool = False
) -> tuple[dict[str, Any], str | None]:
    """A model's section of the run file; and for a server that may list its models, the key of the name's field."""
    row = row or st.container(horizontal=True, vertical_alignment="bottom")
    offered = [name for name, backend in BACKENDS.items() if audited or not backend.by_file]
    api = row.segmented_control(
        "Runs on", offered, default=start.backend, format_func=_title, required=True, key=f"{key}-at", width="content"
    )
    backend, key, name_key = BACKENDS[api], f"{key}-{api}", None
    if api != start.backend:
        start = ModelSpec.model_construct(name="assistant" if backend.by_file or "body" in backend.keys else "")
    if "extra_body" in backend.keys:
        start, key = ready_settings(row, start, key)
        name_key = f"{key}-name"
    fields: dict[str, Any] = {kept: getattr(start, kept) for kept in ("system", *backend.keys)}
    if backend.in_process:
        known = list(dict.fromkeys(filter(None, [start.name, *load_asset("presets.toml")["suggestions"]])))
        about = "Choose one, or type any Hugging Face id or the path of a model's folder."
        name = row.selectbox(label, known, key=f"{key}-local", help=about, accept_new_options=True)
    else:
        st.session_state.setdefault(f"{key}-name", start.name)
        name = row.text_input(label, key=f"{key}-name", placeholder="llama-3.1-8b")
    fields["name"] = (name or "").strip()
    if "precision" in backend.keys:
        about = "auto is float32 on a processor and bfloat16 on a GPU. Fewer bits save memory, but add noise."
        index = _PRECISIONS.index(start.precision)
        fields["precision"] = row.selectbox("Precision", _PRECISIONS, index, key=f"{key}-bits", help=about, width=120)
    if "thinking" in backend.keys and (audited or start.thinking):
        about = (
            "For a model that can reason first, such as Qwen3. It then writes its reply in place of being scored by "
            "letter, so raise Longest reply."
        )
        fields["thinking"] = row.checkbox("Thinks", bool(start.thinking), f"{key}-thinks", about) or None
    if "endpoint" in backend.keys:
        row = st.container(horizontal=True, vertical_alignment="bottom")
        fields |= endpoint_fields(row, api, start, key)
    if backend.by_file:
        st.caption("The run makes the prompts and waits. You download them in Runs, and bring the replies back there.")
    fields["version"] = start.version if fields["name"] == start.name else None
    if not (backend.pinned or backend.by_file):
        about = (
            "Optional. Later runs reuse the replies of the same version, so give another whenever the model changes."
        )
        version = row.text_input("Version", start.version or "", key=f"{key}-version", help=about, width=100)
        fields["version"] = version.strip() or None
    fields["api"] = None if api == usual_backend("endpoint" in backend.keys) else api
    return fields | {"label": start.label if fields["name"] == start.name else None}, name_key


def helper_fields(label: str, start: ModelSpec, key: str) -> dict[str, Any]:
    """A judge's section, or a generator's."""
    fields, name_key = model_fields(label, start, key)
    if "endpoint" in fields:
        connection_test(fields, key, name_key)
    return fields


def judge_fields(start: ModelSpec | None, form: str, role: str = "judge") -> dict[str, Any]:
    """`role` names the preset's model that is proposed."""
    return helper_fields("Judge", start or hardware().proposed(role), f"{form}-{'judge' if start else role}")


def _title(api: str) -> str:
    return BACKENDS[api].title


def pairwise_fields(start: RankingSpec, form: str) -> dict[str, Any]:
    """How the judge compares two answers."""
    left, right = st.columns([2, 3], gap="medium")
    index, captions = list(JUDGE_PROMPTS).index(start.prompt), list(JUDGE_PROMPTS.values())
    prompt = left.radio("The judge's prompt", list(JUDGE_PROMPTS), index, key=f"{form}-prompt", captions=captions)
    label = "Rubric: what makes an answer better"
    rubric = right.text_area(label, start.rubric or RUBRIC, key=f"{form}-rubric").strip()
    about = (
        "Without this, a local judge is read by the likelihood of A against B, which is quick and suits small models."
    )
    reasoning = right.checkbox("A local judge writes out its reasoning", start.reasoning, f"{form}-reasoning", about)
    own_rubric = None if rubric in ("", RUBRIC) else rubric
    return start.model_dump() | {"prompt": prompt, "rubric": own_rubric, "reasoning": reasoning}
