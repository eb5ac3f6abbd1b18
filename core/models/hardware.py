"""What this machine can run, found without loading torch into the calling process."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import psutil

from ..assets import ROOT, load_asset
from ..spec import ModelSpec, Spec

GB = 1e9
QUANTISED = ("8bit", "4bit")
_PRESETS = load_asset("presets.toml")
HELPERS = {role: ModelSpec(name=name) for role, name in _PRESETS["helpers"].items()}
_GPU_DEVICES = (Path("/dev/nvidiactl"), Path("/dev/kfd"), Path("/dev/dxg"))


@dataclass(frozen=True)
class Hardware:
    """`memory` is that of all the GPUs under CUDA, and otherwise the machine's, in bytes."""

    device: str
    memory: int
    gpus: list[str] = field(default_factory=list)
    bfloat16: bool = False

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

    def describe(self) -> str:
        name = ", ".join(self.gpus) or {"cpu": "the processor (no GPU found)", "mps": "the Apple GPU"}[self.device]
        return f"{name}, with {self.memory / GB:.0f} GB of memory"


@cache
def hardware() -> Hardware:
    """CUDA if there is any, then Apple's MPS, then the CPU."""
    if sys.platform == "darwin" or shutil.which("nvidia-smi") or any(map(Path.exists, _GPU_DEVICES)):
        command = [sys.executable, "-m", "core.models.local.device"]
        probe = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        if probe.returncode == 0:
            return Hardware(**json.loads(probe.stdout.splitlines()[-1]))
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
