"""How a loaded model is driven: `plain` for any architecture, and a tuned engine for the common ones.

The plain engine is the reference. A tuned one is used only once it has agreed with it on the model's device.
"""

from functools import cache
from typing import Any

import torch

from .agreement import disagreement
from .causal import CausalEngine
from .decoding import Engine
from .plain import PlainEngine
from .t5 import T5Engine

TUNED: dict[str, type[CausalEngine | T5Engine]] = {
    "t5": T5Engine,
    **dict.fromkeys(("llama", "mistral", "qwen2", "qwen3", "gemma3_text", "gpt2"), CausalEngine),
}


def engine_for(model: Any, tuned: bool = True) -> Engine:
    """Gemma 3 goes by its part for text. Other models that see pictures number their places in their own ways."""
    kind = "gemma3_text" if model.config.model_type == "gemma3" else model.config.model_type
    if tuned and kind in TUNED and TUNED[kind].suits(model) and not tuned_fault(kind, model.device, model.dtype):
        return TUNED[kind](model)
    return PlainEngine(model)


@cache
def tuned_fault(kind: str, device: torch.device, dtype: torch.dtype) -> str:
    return disagreement(TUNED[kind], kind, device, dtype)
