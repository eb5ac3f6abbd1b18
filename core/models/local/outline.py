"""What a model is and how large, read from its folder or from the Hub without its weights."""

import json
import math
import re
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, hf_hub_download
from safetensors import SafetensorError, safe_open

from ...errors import InputError
from ...hub_errors import MODEL, refusal
from .hub import ADAPTER_CONFIG, fault_in_files, missing_weights, on_disk, settings_file

_WEIGHTS = re.compile(r"(adapter_)?model[^/]*\.safetensors")
_FLOAT_BYTES = {"F64": 8, "F32": 4, "F16": 2, "BF16": 2}


@dataclass(frozen=True)
class Outline:
    """`floats` counts the weights that take the precision asked for. The rest are `packed` into so many bytes."""

    config: dict[str, Any]
    is_adapter: bool
    floats: int
    packed: int

    @property
    def quantisation(self) -> str | None:
        """The method by which its weights were packed when it was saved."""
        settings = self.config.get("quantization_config") or self.text_config.get("quantization_config")
        return str(settings.get("quant_method") or "bitsandbytes").lower() if isinstance(settings, dict) else None

    @property
    def text_config(self) -> dict[str, Any]:
        own = self.config.get("text_config")
        return self.config | own if isinstance(own, dict) else self.config


def outline_of(name: str, revision: str | None = None) -> Outline:
    """Refuses a model that is unknown, gated or incomplete."""
    folder = on_disk(name, revision)
    return outline_in(name, folder) if folder else _on_hub(name, revision)


def outline_in(name: str, folder: Path) -> Outline:
    if fault := missing_weights(folder):
        raise InputError(f'The model "{name}" {fault}')
    counts: Counter[str] = Counter()
    paths = [path for path in folder.iterdir() if _WEIGHTS.fullmatch(path.name)]
    for path in paths:
        try:
            with safe_open(path, framework="numpy") as weights:
                for tensor in map(weights.get_slice, weights.keys()):
                    counts[tensor.get_dtype()] += math.prod(tensor.get_shape())
        except (SafetensorError, OSError) as error:
            raise InputError(f"{path}: the weights are damaged ({error}). Copy or download the model again.") from None
    settings = folder / settings_file([path.name for path in folder.iterdir()])
    return _outline(name, settings, counts, sum(path.stat().st_size for path in paths))


def _on_hub(name: str, revision: str | None) -> Outline:
    if name.endswith(".gguf"):
        raise InputError(f'The model "{name}" {fault_in_files([name])}')
    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise InputError(f'There is no model folder "{name}". Check the path, or give a Hugging Face id.')
    with tempfile.TemporaryDirectory() as scratch:
        try:
            info = HfApi().model_info(name, revision=revision, timeout=15, files_metadata=True)
            if info.gated:
                HfApi().auth_check(name)
            sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
            if not (fault := fault_in_files(sizes)):
                settings = hf_hub_download(name, settings_file(sizes), revision=revision, cache_dir=scratch)
        except Exception as error:  # The client raises its transport's own errors too.
            raise refusal(MODEL, name, error) from None
        if fault:
            raise InputError(f'The model "{name}" {fault}')
        stored = sum(size for file, size in sizes.items() if _WEIGHTS.fullmatch(file))
        return _outline(name, Path(settings), info.safetensors.parameters if info.safetensors else {}, stored)


def _outline(name: str, settings: Path, counts: Mapping[str, int], stored: int) -> Outline:
    """A count of packed weights does not tell their size, so that is what the files hold besides the floats."""
    try:
        config = dict(json.loads(settings.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(
            f'The model "{name}" has a damaged {settings.name} ({error}). Mend it, or copy the model again.'
        ) from None
    floats = {kind: count for kind, count in counts.items() if kind in _FLOAT_BYTES}
    rest = stored - sum(count * _FLOAT_BYTES[kind] for kind, count in floats.items())
    packed = max(rest, 0) if len(floats) < len(counts) else 0
    return Outline(config, settings.name == ADAPTER_CONFIG, sum(floats.values()), packed)
