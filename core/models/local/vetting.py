"""Whether a local model can run here: its kind, the packages that it needs, and its memory. Nothing here loads one."""

from importlib.util import find_spec
from pathlib import Path

import psutil

from ...errors import InputError
from ...policy import policy
from ...spec import ModelSpec
from ..hardware import GB, QUANTISED, hardware
from .hub import ADAPTER_CONFIG, locate
from .outline import Outline, outline_of

_BYTES = {"float32": 4, "bfloat16": 2, "float16": 2, "8bit": 1, "4bit": 0.5625}  # A 32-bit scale to 64 4-bit weights.
_WORKING_ROOM = 1.15
_LARGEST_VOCABULARY = 262_208  # Gemma 3's, whose config.json leaves it out.
_PACKAGES = {
    "awq": ["gptqmodel"],
    "gptq": ["gptqmodel", "optimum"],
    "compressed-tensors": ["compressed-tensors"],
    "bitsandbytes": ["bitsandbytes"],
    "aqlm": ["aqlm"],
    "hqq": ["hqq"],
    "torchao": ["torchao"],
    "auto-round": ["auto-round"],
}
# For these, transformers runs kernels whose code it fetches from the Hub. Each has so many weights to a byte.
_HUB_KERNELS = {"mxfp4": 2, "nvfp4": 2, "metal": 2, "fp8": 1, "mxfp8": 1, "fbgemm_fp8": 1, "eetq": 1}


def fit_in_words(model: ModelSpec) -> str:
    """Whether a model will fit. One that will not, or that is unknown, raises `InputError`."""
    policy().check_folder(model.name)
    if not (needed := check_local(model)):
        return f"The size of {model.name} is not known until it is downloaded."
    return f"{model.name} fits: it needs about {needed / GB:.1f} of {hardware().memory / GB:.0f} GB."


def ready_to_load(model: ModelSpec, revision: str | None) -> Path:
    """The system would kill a process that lacks memory without a word, so the lack is caught beforehand."""
    folder = locate(model.name, revision)
    check_local(model, psutil.virtual_memory().available if hardware().device == "cpu" else None, revision)
    return folder


def check_local(model: ModelSpec, free_memory: int | None = None, revision: str | None = None) -> float:
    """Refuse a model that cannot run here, before its weights are downloaded. Returns the bytes that it needs."""
    outline, precision = check_kind(model, revision), hardware().precision(model.precision)
    method = outline.quantisation or ("bitsandbytes" if precision in QUANTISED else "")
    if lacking := [package for package in _PACKAGES.get(method, ()) if not find_spec(package.replace("-", "_"))]:
        how = f"is stored as {method}" if outline.quantisation else f"is to be loaded in {precision}"
        raise InputError(
            f'The model "{model.name}" {how}, which needs {" and ".join(lacking)}. Run "pip install '
            f'{" ".join(lacking)}", or choose {"an unquantised copy" if outline.quantisation else "another precision"}.'
        )
    if (needed := memory_needed(outline, precision)) > (memory := free_memory or hardware().memory):
        smaller = "set its precision to bfloat16, which halves it, " if precision == "float32" else "load it in 4bit, "
        raise InputError(
            f'The model "{model.name}" needs about {needed / GB:.1f} GB of memory in {precision}, and '
            f"{memory / GB:.1f} GB is {'free' if free_memory else 'all there is'}. Choose a smaller model, "
            f"{'' if outline.quantisation or precision == '4bit' else smaller}or serve it at an endpoint."
        )
    return needed


def check_kind(model: ModelSpec, revision: str | None = None) -> Outline:
    """Refuse what could run on no machine. Returns the model's outline, or for an adapter that of its base."""
    outline = outline_of(model.name, revision)
    if base := base_of(model.name, outline):
        try:
            outline = outline_of(*base)
        except InputError as error:
            raise InputError(
                f'The adapter "{model.name}" needs the base that its {ADAPTER_CONFIG} names. {error}'
            ) from None
        if outline.is_adapter:
            raise InputError(
                f'The base of the adapter "{model.name}" is an adapter too. Merge that one into its own base.'
            )
    if outline.quantisation in _HUB_KERNELS and not policy().remote_code:
        raise InputError(
            f'The model "{model.name}" is stored as {outline.quantisation}, for which transformers fetches code from '
            "Hugging Face and runs it. Start promptsway with --trust-remote-code, choose a bfloat16 copy, or serve it "
            "at an endpoint."
        )
    if outline.quantisation and model.precision in QUANTISED:
        raise InputError(
            f'The model "{model.name}" is already quantised ({outline.quantisation}), and cannot be loaded in '
            f"{model.precision}. Set its precision to auto."
        )
    return outline


def base_of(name: str, outline: Outline) -> tuple[str, str | None] | None:
    """The name of the model that an adapter was tuned from, and its revision if that was recorded."""
    if not outline.is_adapter:
        return None
    config = outline.config
    writes = config.get("task_type") in (None, "CAUSAL_LM", "SEQ_2_SEQ_LM")
    if config.get("peft_type") != "LORA" or config.get("alora_invocation_tokens") or not writes:
        raise InputError(
            f'The adapter "{name}" ({config.get("peft_type")}, for {config.get("task_type")}) is no plain LoRA for '
            "writing text. Merge it into its base with peft, and choose the folder that you save."
        )
    if not isinstance(base := config.get("base_model_name_or_path"), str) or not base:
        raise InputError(f'The adapter "{name}" names no base. Give base_model_name_or_path in its {ADAPTER_CONFIG}.')
    policy().check_folder(base)
    return base, config.get("revision")


def memory_needed(outline: Outline, precision: str) -> float:
    """In bytes."""
    whole = _BYTES[hardware().precision("auto") if precision in QUANTISED else precision]
    kept = min(_embeddings(outline), outline.floats) if precision in QUANTISED else outline.floats
    # Without CUDA there is no kernel for the packed weights, so they are unpacked.
    unpacks = hardware().device != "cuda" and outline.quantisation in _HUB_KERNELS
    packed = outline.packed * (_HUB_KERNELS[str(outline.quantisation)] * whole if unpacks else 1)
    return _WORKING_ROOM * (kept * whole + (outline.floats - kept) * _BYTES[precision] + packed)


def _embeddings(outline: Outline) -> int:
    """The weights of the input and output layers, which quantising leaves as they are."""
    config = outline.text_config
    width = next((config[key] for key in ("hidden_size", "d_model", "n_embd") if key in config), 0)
    copies = 1 if config.get("tie_word_embeddings", True) else 2
    return int(copies * width * config.get("vocab_size", _LARGEST_VOCABULARY))
