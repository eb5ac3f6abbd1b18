"""Loading weights with transformers: the device, the precision, and errors in plain words."""

import gc
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
import torch
import transformers

from ...errors import InputError, shorten
from ...policy import policy
from ..hardware import QUANTISED, hardware
from .engines.decoding import BatchLimits
from .outline import outline_in
from .placement import check_placed, free_on_cards, placement
from .vetting import memory_needed

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
logging.getLogger("bitsandbytes").setLevel(logging.ERROR)  # It warns of a cast at every layer of every pass.
# On Hopper and later cards, torch prefers cuDNN's attention, which builds a plan for each new shape. Every step of
# decoding has a new one.
torch.backends.cuda.enable_cudnn_sdp(False)


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn a failure to load into a message. transformers raises many unrelated types for a bad model."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise out_of_memory(name) from error
        if "trust_remote_code" in str(error):
            raise InputError(
                f'The model "{name}" runs code of its own. If you trust its makers, start promptsway with '
                "--trust-remote-code. Otherwise choose another model."
            ) from error
        remedy = "Install that package" if isinstance(error, ImportError) else "Choose another copy or model"
        raise InputError(
            f'The model "{name}" cannot be loaded: {shorten(error, 200)} {remedy}, or serve it at an endpoint.'
        ) from error


def is_out_of_memory(error: Exception) -> bool:
    text = str(error).lower()
    return isinstance(error, MemoryError) or "out of memory" in text or "allocate memory" in text


def out_of_memory(name: str) -> InputError:
    return InputError(
        f'The model "{name}" ran out of memory. Close other programs and resume the run, or choose a smaller model.'
    )


def load_tokenizer(folder: Path) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=policy().remote_code)
    # With its files missing, transformers builds a tokenizer that knows only the special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise ValueError("its tokenizer's files are missing.")
    # A model that also sees pictures may keep its template where only its processor looks.
    if not tokenizer.chat_template and (path := folder / "chat_template.json").exists():
        tokenizer.chat_template = json.loads(path.read_bytes())["chat_template"]
    return tokenizer


def place_for(name: str, folder: Path, precision: str) -> dict[str, Any]:
    return placement(name, memory_needed(outline_in(name, folder), precision))


def load_weights(auto_class: Any, name: str, folder: Path, precision: str) -> Any:
    dtype = getattr(torch, hardware().precision("auto") if precision in QUANTISED else precision)
    options = place_for(name, folder, precision)
    if precision in QUANTISED:
        options["quantization_config"] = transformers.BitsAndBytesConfig(
            **{f"load_in_{precision}": True}, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype
        )
    model, report = auto_class.from_pretrained(
        folder,
        dtype=dtype,
        use_safetensors=None if policy().pickles else True,
        trust_remote_code=policy().remote_code,
        output_loading_info=True,
        **options,
    )
    check_placed(name, getattr(model, "hf_device_map", {}))
    # transformers fills missing weights with random numbers, and the model then answers with nonsense.
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"its files lack some weights, such as {missing[0]}.")
    return model.eval()


def batch_limits(model: Any) -> BatchLimits:
    """As large as free memory allows. On a CPU, more than these would gain little and make Stop slow to act."""
    config = model.config.get_text_config()
    heads, width = getattr(config, "num_attention_heads", 1), getattr(config, "hidden_size", 4096)
    shared = (getattr(config, "num_key_value_heads", None) or heads) / heads
    features = heads * (getattr(config, "head_dim", None) or width / heads)
    to_hold = 2 * getattr(config, "num_hidden_layers", 32) * features * shared * model.dtype.itemsize
    to_pass = 32 * width * model.dtype.itemsize
    if cards := {parameter.device for parameter in model.parameters() if parameter.is_cuda}:
        on_cards = free_on_cards()
        free, rows, at_once = 0.6 * min(on_cards[card.index] for card in cards), 512, 16384
    else:
        free, rows, at_once = min(psutil.virtual_memory().available / 4, max(5e8, 3000 * to_hold)), 128, 2048
    return BatchLimits(rows, int(min(at_once, free / to_pass)) or 1, int(free / to_hold) or 1)


def release_memory() -> None:
    gc.collect()
    if hardware().device == "cuda":
        torch.cuda.empty_cache()
    elif hardware().device == "mps":
        torch.mps.empty_cache()
