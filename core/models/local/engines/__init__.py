"""How a loaded model is driven: `plain` for any architecture, and a tuned engine for the common ones.

The plain engine is the reference that the tuned ones are tested against.
"""

from typing import Any

from .causal import CausalEngine
from .decoding import Engine
from .plain import PlainEngine
from .t5 import T5Engine

_TUNED: dict[str, type[CausalEngine | T5Engine]] = {
    "t5": T5Engine,
    **dict.fromkeys(("llama", "mistral", "qwen2", "qwen3", "gpt2"), CausalEngine),
}


def engine_for(model: Any, tuned: bool = True) -> Engine:
    kind = _TUNED.get(model.config.model_type) if tuned else None
    return kind(model) if kind and kind.suits(model) else PlainEngine(model)
