"""Finding, checking and downloading a local model's files. Nothing here loads a model."""

import io
import json
import math
import threading
from collections import Counter
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import psutil
from huggingface_hub import HfApi, scan_cache_dir, snapshot_download
from huggingface_hub.errors import CacheNotFound, HFValidationError
from safetensors import SafetensorError, safe_open
from tqdm import tqdm

from ...errors import InputError
from ...hub_errors import MODEL, refusal
from ...policy import policy
from ...records import digest
from ...spec import ModelSpec
from ..backend import Report
from ..hardware import GB, QUANTISED, hardware

_SAFE = ["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja", "*.tiktoken"]
_PICKLES = "pytorch_model*.bin"
_BYTES = {"float32": 4, "bfloat16": 2, "float16": 2, "8bit": 1.15, "4bit": 0.7}  # Embeddings keep 16 bits.
_WORKING_ROOM = 1.15
_NO_WEIGHTS = (
    "has no weights in the safetensors format. Choose a copy that has, or start promptsway with --allow-pickle."
)


def on_disk(name: str, revision: str | None = None) -> Path | None:
    """A model's folder, if it is one or has been wholly downloaded. Uses no network."""
    if Path(name).is_absolute():
        return Path(name) if Path(name).is_dir() else None
    try:
        folder = Path(snapshot_download(name, revision=revision, local_files_only=True, **_files()))
    except (OSError, HFValidationError):
        return None
    return folder if _missing_weights(folder) is None else None


def locate(name: str, revision: str | None, report: Report = lambda done, total: None) -> Path:
    """A model's folder, which is downloaded if need be."""
    return on_disk(name, revision) or download_model(name, revision, report)


def ready_to_load(model: ModelSpec, revision: str | None) -> Path:
    """The system would kill a process that lacks memory without a word, so the lack is caught beforehand."""
    folder = locate(model.name, revision)
    if hardware().device == "cpu":
        check_local(model, psutil.virtual_memory().available)
    return folder


def fit_in_words(model: ModelSpec) -> str:
    """Whether a model will fit. One that will not, or that is unknown, raises `InputError`."""
    policy().check_folder(model.name)
    check_local(model)
    if not (needed := memory_needed(model)):
        return f"The size of {model.name} is not known until it is downloaded."
    return f"{model.name} fits: it needs about {needed / GB:.1f} of {hardware().memory / GB:.0f} GB."


def fingerprint(folder: Path) -> str:
    """Stands in for a revision where a model is a folder, whose files may be replaced by further training."""
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(folder.glob("*.*"))]
    return digest([file for file in files if any(fnmatch(file[0], kind) for kind in (*_SAFE, _PICKLES, "*.py"))])[:16]


def tells_date(folder: Path) -> bool:
    """Whether a model's chat template reads the clock, as Llama 3.2's does."""
    files = [*folder.glob("chat_template.*"), *folder.glob("tokenizer_config.json")]
    return any(b"strftime_now" in path.read_bytes() for path in files)


def memory_needed(model: ModelSpec) -> float:
    """In bytes. Refuses a model that is unknown or gated, and downloads nothing."""
    folder = on_disk(model.name)
    parameters = _count_on_disk(model.name, folder) if folder else _count_on_hub(model.name)
    size = _BYTES[hardware().precision(model.precision)]
    # Whole-number tensors are quantised weights, which stay as they are.
    stored = {kind: int(kind[1:]) / 8 if kind[1:].isdigit() else 1 for kind in parameters}
    return _WORKING_ROOM * sum(count * (size if "F" in kind else stored[kind]) for kind, count in parameters.items())


def check_local(model: ModelSpec, free_memory: int | None = None) -> None:
    """Refuse a model that is unknown, gated or too large, before anything is downloaded."""
    precision, needed = hardware().precision(model.precision), memory_needed(model)
    if precision in QUANTISED and not find_spec("bitsandbytes"):
        raise InputError(
            f'The model "{model.name}" is to be loaded in {precision}, which needs bitsandbytes. '
            "Install it (pip install bitsandbytes), or choose another precision."
        )
    if needed > (memory := free_memory or hardware().memory):
        halve = "set its precision to bfloat16, which halves it, " if precision == "float32" else "load it in 4bit, "
        raise InputError(
            f'The model "{model.name}" needs about {needed / GB:.1f} GB of memory in {precision}, and '
            f"{memory / GB:.1f} GB is {'free' if free_memory else 'all there is'}. "
            f"Choose a smaller model, {halve}or serve it at an endpoint."
        )


def download_model(name: str, revision: str | None, report: Report) -> Path:
    """Fetch a model, calling `report` with the bytes done and in all. An exception from `report` abandons it."""
    bars: list[Any] = []
    outcome: list[str | Exception] = []
    abandoned = threading.Event()

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "file": io.StringIO(), "disable": False})
            if options.get("unit") == "B":
                bars.append(self)

        def update(self, n: float | None = 1) -> None:
            if abandoned.is_set():
                raise InterruptedError
            super().update(n)

    def fetch() -> None:
        try:
            outcome.append(snapshot_download(name, revision=revision, tqdm_class=Bar, **_files()))
        except Exception as error:
            outcome.append(error)

    thread = threading.Thread(target=fetch, daemon=True)
    thread.start()
    try:
        while thread.is_alive():
            thread.join(0.3)
            # The Hub keeps two bars, bytes received and bytes written. The smaller total is the files' true size.
            total = int(min((bar.total or 0 for bar in bars), default=0))
            report(min(int(max((bar.n for bar in bars), default=0)), total), total)
    finally:
        abandoned.set()
    if isinstance(outcome[0], Exception):
        raise refusal(MODEL, name, outcome[0])
    return Path(outcome[0])


def cached_models() -> dict[str, int]:
    """The bytes that each downloaded model takes."""
    try:
        repos = scan_cache_dir().repos
    except CacheNotFound:
        return {}
    return dict(sorted((repo.repo_id, repo.size_on_disk) for repo in repos if repo.repo_type == "model"))


def _files() -> dict[str, Any]:
    """Pickles can run code, so they and a model's own code are fetched only if the operator allows it."""
    allowed = list(_SAFE)
    if policy().pickles:
        allowed.append(_PICKLES)
    if policy().remote_code:
        allowed.append("*.py")
    ignored = ["onnx/*", "openvino/*", "coreml/*", "original/*", "consolidated*"]
    return {"allow_patterns": allowed, "ignore_patterns": ignored}


def _missing_weights(folder: Path) -> str | None:
    if not (folder / "config.json").is_file():
        return "has no config.json. Choose the folder that transformers' save_pretrained wrote."
    if policy().pickles and any(folder.glob(_PICKLES)):
        return None
    index = folder / "model.safetensors.index.json"
    try:
        shards = set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else {"model.safetensors"}
    except (ValueError, KeyError):
        return f"has a damaged {index.name}. Copy or download the model again."
    return None if all((folder / shard).is_file() for shard in shards) else _NO_WEIGHTS


def _count_on_disk(name: str, folder: Path) -> dict[str, int]:
    if fault := _missing_weights(folder):
        raise InputError(f'The model "{name}" {fault}')
    counts: Counter[str] = Counter()
    for path in folder.glob("model*.safetensors"):
        try:
            with safe_open(path, framework="numpy") as weights:
                for tensor in map(weights.get_slice, weights.keys()):
                    counts[tensor.get_dtype()] += math.prod(tensor.get_shape())
        except (SafetensorError, OSError) as error:
            raise InputError(f"{path}: the weights are damaged ({error}). Copy or download the model again.") from None
    return counts


def _count_on_hub(name: str) -> dict[str, int]:
    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise InputError(f'There is no model folder "{name}". Check the path, or give a Hugging Face id.')
    try:
        info = HfApi().model_info(name, timeout=15)
        if info.gated:
            HfApi().auth_check(name)
    except Exception as error:  # The client raises its transport's own errors too.
        raise refusal(MODEL, name, error) from None
    if not policy().pickles and not any(file.rfilename.endswith(".safetensors") for file in info.siblings or []):
        raise InputError(f'The model "{name}" {_NO_WEIGHTS}')
    return info.safetensors.parameters if info.safetensors else {}
