"""The fields that name a model."""

from typing import Any, get_args

import streamlit as st

from core.assets import load_asset
from core.models.backends import BACKENDS
from core.models.hardware import hardware
from core.scoring.pairwise import JUDGE_PROMPTS, RUBRIC
from core.spec import KEY_PREFIX, ModelSpec, Precision, RankingSpec, usual_backend

_PRECISIONS = list(get_args(Precision))


def model_fields(label: str, start: ModelSpec, key: str, row: Any = None) -> dict[str, Any]:
    """A model's section of the run file."""
    row = row or st.container(horizontal=True, vertical_alignment="bottom")
    name = row.segmented_control(
        "Runs on",
        list(BACKENDS),
        default=start.backend,
        format_func=lambda name: BACKENDS[name].title,
        required=True,
        key=f"{key}-at",
    )
    keys, start_name = BACKENDS[name].keys, start.name if start.backend == name else ""
    fields: dict[str, Any] = {kept: getattr(start, kept) for kept in keys}
    if BACKENDS[name].in_process:
        known = list(dict.fromkeys(filter(None, [start_name, *load_asset("presets.toml")["suggestions"]])))
        about = "Choose one, or type any Hugging Face id or the path of a model's folder."
        fields["name"] = row.selectbox(label, known, key=f"{key}-local", help=about, accept_new_options=True)
    else:
        fields["name"] = row.text_input(label, start_name, key=f"{key}-name", placeholder="llama-3.1-8b")
    if "precision" in keys:
        about = "auto is float32 on a processor and bfloat16 on a GPU. Fewer bits save memory, but add noise."
        index = _PRECISIONS.index(start.precision)
        fields["precision"] = row.selectbox("Precision", _PRECISIONS, index, key=f"{key}-bits", help=about, width=140)
    if "endpoint" in keys:
        about = "Any OpenAI-compatible server, such as vLLM, Ollama or llama.cpp. Your questions are sent to it."
        address = start.endpoint or "http://127.0.0.1:8000/v1"
        fields["endpoint"] = row.text_input("Address", address, key=f"{key}-url", help=about).strip()
    if "api_key_env" in keys:
        about = f"If the server wants a key: the environment variable that holds it. Its name starts with {KEY_PREFIX}."
        variable = row.text_input("Key's variable", start.api_key_env or "", key=f"{key}-variable", help=about)
        fields["api_key_env"] = variable.strip() or None
    if "in_flight" in keys:
        about = "Calls that are sent at once. Lower it for a server that answers one at a time."
        fields["in_flight"] = row.number_input(
            "In flight", 1, 512, start.in_flight, key=f"{key}-flight", help=about, placeholder="16", width=120
        )
    fields["version"] = start.version if fields["name"] == start.name else None
    if not BACKENDS[name].pinned:
        about = (
            "Optional. Later runs reuse the replies of the same version, so give another whenever the model changes."
        )
        version = row.text_input("Version", start.version or "", key=f"{key}-version", help=about, width=120)
        fields["version"] = version.strip() or None
    fields["api"] = None if name == usual_backend("endpoint" in keys) else name
    fields["name"] = (fields["name"] or "").strip()
    return fields | {"label": start.label if fields["name"] == start.name else None}


def judge_fields(start: ModelSpec | None, form: str, role: str = "judge") -> dict[str, Any]:
    """`role` names the preset's model that is proposed."""
    return model_fields("Judge", start or hardware().proposed(role), f"{form}-{'judge' if start else role}")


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
