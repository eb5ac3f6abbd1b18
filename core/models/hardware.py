"""What this machine can run, found without loading torch into the calling process."""

import json
import shutil
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import psutil

from ..assets import load_asset
from ..processes import last_line, run_module
from ..spec import ModelSpec, Spec
from .gpu_fault import gpu_fault

GB = 1e9
QUANTISED = ("8bit", "4bit")
_PRESETS = load_asset("presets.toml")
HELPERS = {role: ModelSpec(name=name) for role, name in _PRESETS["helpers"].items()}
_GPU_DEVICES = (Path("/dev/nvidiactl"), Path("/dev/kfd"), Path("/dev/dxg"))


@dataclass(frozen=True)
class Hardware:
    """`memory` is that of all the GPUs under CUDA, and otherwise the machine's, in bytes.

    `gpu_fault` says why a GPU that is there cannot be used, and `gpu_command` is the one that mends it, if any does.
    """

    device: str
    memory: int
    gpus: list[str] = field(default_factory=list)
    bfloat16: bool = False
    gpu_fault: str = ""
    gpu_command: str = ""

    def precision(self, asked: str) -> str:
        if asked != "auto":
            return asked
        return "bfloat16" if self.device == "cuda" and self.bfloat16 else "float32"

    @property
    def preset(self) -> str:
        fits = self.memory >= _PRESETS["gpu"]["needs_gb"] * GB
        return "gpu" if self.device == "cuda" and self.bfloat16 and fits else "cpu"

    @property
    def generate_by(self) -> str:
        return str(_PRESETS[self.preset]["generate_by"])

    def proposed(self, role: str) -> ModelSpec:
        """The preset's model for a role: target, judge, picker or generator."""
        return ModelSpec(name=_PRESETS[self.preset][role])

    @property
    def name(self) -> str:
        return ", ".join(self.gpus) or {"cpu": "the processor", "mps": "the Apple GPU"}[self.device]

    def describe(self) -> str:
        why = " (the GPU cannot be used)" if self.gpu_fault else " (no GPU found)" if self.device == "cpu" else ""
        return f"{self.name}{why}, with {self.memory / GB:.0f} GB of memory"


@cache
def hardware() -> Hardware:
    """CUDA if there is any, then Apple's MPS, then the CPU."""
    if sys.platform == "darwin" or shutil.which("nvidia-smi") or any(map(Path.exists, _GPU_DEVICES)):
        probe = run_module("core.models.local.device")
        if probe.returncode == 0:
            return Hardware(**json.loads(last_line(probe.stdout)))
        return Hardware("cpu", machine_memory(), [], False, *gpu_fault(None, last_line(probe.stderr) or "it crashes"))
    return Hardware("cpu", machine_memory())


def machine_memory() -> int:
    """The machine's memory, or its container's limit if that is lower."""
    limits = [int(psutil.virtual_memory().total)]
    for path in (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")):
        if path.exists() and (limit := path.read_text().strip()).isdigit():
            limits.append(int(limit))
    return min(limits)


def model_for(role: str, spec: Spec) -> ModelSpec:
    """The run's judge or embedder, with its default, or one of the fixed helpers."""
    if role == "judge":
        return spec.judge or hardware().proposed("picker" if spec.judge_picks else role)
    return spec.embedder if role == "embedder" and spec.embedder else HELPERS[role]
