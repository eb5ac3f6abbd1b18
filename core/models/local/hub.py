"""Finding and downloading a local model's files. Nothing here loads a model."""

import io
import json
import threading
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from huggingface_hub import scan_cache_dir, snapshot_download
from huggingface_hub.errors import CacheNotFound, HFValidationError
from tqdm import tqdm

from ...hub_errors import MODEL, refusal
from ...policy import policy
from ...records import digest
from ..backend import Facts, Report

ADAPTER_CONFIG = "adapter_config.json"
_SAFE = ["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja", "*.tiktoken"]
_PICKLES = ["pytorch_model*.bin", "adapter_model.bin"]
_NO_WEIGHTS = (
    "has no weights in the safetensors format. Choose a copy that has, or start promptsway with --allow-pickle."
)
_GGUF = (
    "is in the GGUF format, which is for llama.cpp and Ollama. Serve it with one of them and give its address as the "
    "endpoint, or choose the safetensors copy that it was made from."
)


def on_disk(name: str, revision: str | None = None) -> Path | None:
    """A model's folder, if it is one or has been wholly downloaded. Uses no network."""
    if Path(name).is_absolute():
        return Path(name) if Path(name).is_dir() else None
    try:
        folder = Path(snapshot_download(name, revision=revision, local_files_only=True, **_files()))
    except (OSError, HFValidationError):
        return None
    return folder if missing_weights(folder) is None else None


def locate(name: str, revision: str | None, report: Report = lambda done, total: None) -> Path:
    """A model's folder, which is downloaded if need be."""
    return on_disk(name, revision) or download_model(name, revision, report)


def base_folder(facts: Facts) -> Path | None:
    """Where the base is, if these are an adapter's facts."""
    return locate(facts["base"], facts["base_revision"]) if "base" in facts else None


def fingerprint(folder: Path) -> str:
    """Stands in for a revision where a model is a folder, whose files may be replaced by further training."""
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(folder.glob("*.*"))]
    return digest([file for file in files if any(fnmatch(file[0], kind) for kind in (*_SAFE, *_PICKLES, "*.py"))])[:16]


def chat_template_in(folder: Path, words: bytes) -> bool:
    """Whether the files that may hold a chat template have these words."""
    files = [*folder.glob("chat_template.*"), *folder.glob("tokenizer_config.json")]
    return any(words in path.read_bytes() for path in files)


def settings_file(files: Collection[str]) -> str:
    """Where an adapter lies beside a whole model, transformers loads the two as one."""
    has_weights = any(fnmatch(file, kind) for file in files for kind in ("model*.safetensors", _PICKLES[0]))
    return ADAPTER_CONFIG if ADAPTER_CONFIG in files and not has_weights else "config.json"


def fault_in_files(files: Collection[str]) -> str | None:
    """Why files of these names are no model that can be loaded."""
    kinds = ["*.safetensors", *(_PICKLES if policy().pickles else ())]
    has_weights = any(fnmatch(file, kind) for file in files for kind in kinds)
    if not has_weights and any(file.endswith(".gguf") for file in files):
        return _GGUF
    if settings_file(files) not in files:
        return "has no config.json. Choose the folder that save_pretrained wrote, for a model or a LoRA adapter."
    return None if has_weights else _NO_WEIGHTS


def missing_weights(folder: Path) -> str | None:
    files = {path.name for path in folder.iterdir() if path.is_file()}
    if fault := fault_in_files(files):
        return fault
    if policy().pickles and any(fnmatch(file, kind) for file in files for kind in _PICKLES):
        return None
    shards = {"adapter_model.safetensors" if settings_file(files) == ADAPTER_CONFIG else "model.safetensors"}
    if (index := folder / "model.safetensors.index.json").exists():
        try:
            shards = set(json.loads(index.read_bytes())["weight_map"].values())
        except (ValueError, KeyError):
            return f"has a damaged {index.name}. Copy or download the model again."
    return None if all((folder / shard).is_file() for shard in shards) else _NO_WEIGHTS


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
        allowed += _PICKLES
    if policy().remote_code:
        allowed.append("*.py")
    ignored = ["onnx/*", "openvino/*", "coreml/*", "original/*", "consolidated*", "checkpoint-*"]
    return {"allow_patterns": allowed, "ignore_patterns": ignored}
