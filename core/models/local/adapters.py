"""A LoRA adapter, put on its base model through peft."""

import warnings
from pathlib import Path
from typing import Any

import peft
import torch
from safetensors import safe_open

from ...errors import InputError, shorten

warnings.filterwarnings("ignore", module="peft")  # It warns of what is refused below, and of what is harmless.

_EMBEDDINGS = ("embed_tokens.weight", "lm_head.weight", "embed_tokens.base_layer.weight", "lm_head.base_layer.weight")


def with_adapter(model: Any, name: str, folder: Path) -> Any:
    """It is merged into float32 weights. In fewer bits merging would round much of it away, so there it stays apart."""
    if (size := _vocabulary_size(folder)) and size != len(model.get_input_embeddings().weight):
        model.resize_token_embeddings(size, mean_resizing=False)
    config = peft.LoraConfig.from_pretrained(str(folder))
    config.inference_mode = True
    try:
        tuned = peft.get_peft_model(model, config)
        report = tuned.load_adapter(str(folder), "default", torch_device="cpu")
    except (ValueError, RuntimeError) as error:
        if isinstance(error, torch.OutOfMemoryError):
            raise
        raise _misfit(name, shorten(error, 200)) from error
    # peft goes on without a weight that is missing or has no place, and the base would be audited under another name.
    if astray := [*report.missing_keys, *report.unexpected_keys]:
        raise _misfit(name, f"{astray[0]} is in only one of them")
    # The input and output layers may share their weights, and merging into one would change the other.
    ends = (model.get_input_embeddings(), model.get_output_embeddings())
    is_plain = all(isinstance(layer, torch.nn.Embedding | torch.nn.Linear) for layer in ends)
    merges = is_plain and model.dtype == torch.float32 and not getattr(model, "is_quantized", False)
    return (tuned.merge_and_unload() if merges else tuned.get_base_model()).eval()


def _vocabulary_size(folder: Path) -> int | None:
    """An adapter that was tuned with added tokens brings its own embeddings."""
    for path in folder.glob("adapter_model.safetensors"):
        with safe_open(path, framework="pt") as weights:
            for key in weights.keys():  # noqa: SIM118
                if key.endswith(_EMBEDDINGS):
                    return int(weights.get_slice(key).get_shape()[0])
    return None


def _misfit(name: str, detail: str) -> InputError:
    return InputError(
        f'The adapter "{name}" does not fit its base model ({detail}). In its adapter_config.json, set '
        "base_model_name_or_path to the model that it was tuned from."
    )
