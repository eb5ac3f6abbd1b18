"""Whether a tuned engine gives what the plain one gives, on this device and in this precision."""

from collections.abc import Callable
from random import Random
from typing import Any

import torch

from ....errors import shorten
from ..kernels import keep_logits_exact
from ..random_models import random_model
from .decoding import BatchLimits, Decoding, Engine, Tokens
from .plain import PlainEngine

# The mean error that rounding may cause, as a share of the logits' spread.
_ROUNDING = {torch.float32: 0.001, torch.float16: 0.01, torch.bfloat16: 0.05}


@torch.inference_mode()
def disagreement(tuned: Callable[[Any], Engine], kind: str, device: torch.device, dtype: torch.dtype) -> str:
    """How the two differ on a small random model of this kind, or nothing if they agree."""

    def small() -> Any:
        model = random_model(kind, dtype=dtype).to(device)
        keep_logits_exact(model)
        return model

    random, plain = Random(0), PlainEngine(small())
    start = random.choices(range(3, 100), k=70)
    endings = [random.choices(range(3, 6), k=size) for size in (1, 2, 5, 9, 14)]
    try:
        engine = tuned(small())
        error = max(_error(engine, plain, [own + ending for ending in endings]) for own in ([], start))
    except Exception as fault:  # Whatever goes wrong in a tuned engine, the plain one may still work.
        return f"it fails with {type(fault).__name__}: {shorten(fault, 160)}"
    return "" if error <= _ROUNDING[dtype] else f"its logits are off by {error:.1%} of their spread"


def _error(tuned: Engine, plain: Engine, prompts: list[Tokens]) -> float:
    """Replies part for good at a near tie, so the plain engine scores what the tuned one wrote."""
    decoding = Decoding(5, 0.0, [0] * len(prompts), frozenset())
    batches = tuned.generate(dict(enumerate(prompts)), decoding, BatchLimits(3, 256, 4096))
    written = [(prompts[at], tokens) for batch in batches for at, tokens in batch.items()]
    lines = [(prompt, tokens[:-1]) for prompt, tokens in written]
    expected = plain.logits(lines)
    chosen = expected[range(len(expected)), [token for _, tokens in written for token in tokens]]
    errors = torch.stack([(tuned.logits(lines) - expected).abs().mean(), (expected.amax(-1) - chosen).mean()])
    return float((errors.max() / expected.std()).nan_to_num(torch.inf))
