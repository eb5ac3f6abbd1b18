"""Why torch cannot use a GPU that NVIDIA's driver sees, and what mends that."""

import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from typing import NamedTuple

from ..errors import shorten

_BUILDS_AT = "https://download.pytorch.org/whl"


class _Build(NamedTuple):
    """One of torch's: the oldest driver that runs it, and the compute capabilities that it has kernels for."""

    cuda: str
    driver: int
    oldest: float
    newest: float


_BUILDS = (_Build("13.0", 580, 7.5, 99.0), _Build("12.6", 525, 5.0, 9.0))


def gpu_fault(built_for: str | None, error: str) -> tuple[str, str]:
    """The reason with its remedy, and any command for that. Both are empty on a machine without such a GPU.

    `built_for` is the installed torch's version of CUDA, and `error` what torch said.
    """
    works, said = _ask_driver("name,driver_version")
    if not said or "No devices" in said:
        return "", ""
    if not works:
        reason = f"NVIDIA's driver does not answer ({shorten(said, 160)})."
        return f"{reason} Restart the machine, or reinstall the driver. Start a container with --gpus all.", ""
    name = said.splitlines()[0].split(",")[0]
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return f"CUDA_VISIBLE_DEVICES hides the {name}. Start promptsway without that variable.", ""
    driver, capability = _number(r"\b(\d{3,4})\.\d", said), _number(r"\b(\d\d?\.\d)\b", _ask_driver("compute_cap")[1])
    for_card = [build for build in _BUILDS if not capability or build.oldest <= capability <= build.newest]
    if not for_card:
        return f"The {name} is older than any card that torch supports. Use the processor, or an endpoint.", ""
    build = next((build for build in for_card if not driver or driver >= build.driver), None)
    if not build:
        least = for_card[-1].driver
        return f"The {name} has driver {driver:.0f}, and torch needs {least} or later for it. Update the driver.", ""
    if built_for == build.cuda:
        return f"torch cannot use the {name} ({shorten(error, 200)}). Restart the machine, and check the driver.", ""
    reason = "is built for the processor alone"
    if built_for or error:
        reason = f"cannot use it ({shorten(error, 160) if error else f'it is built for CUDA {built_for}'})"
    release, tag = version("torch").partition("+")[0], "cu" + build.cuda.replace(".", "")
    return (
        f"This machine has the GPU {name}, but the installed torch {reason}. Install the build for CUDA {build.cuda} "
        "with this command, and start promptsway again:",
        f'{subprocess.list2cmdline([sys.executable])} -m pip install "torch=={release}+{tag}" '
        f"--index-url {_BUILDS_AT}/{tag}",
    )


def _ask_driver(fields: str) -> tuple[bool, str]:
    if not (program := shutil.which("nvidia-smi")):
        return False, ""
    command = [program, f"--query-gpu={fields}", "--format=csv,noheader"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, str(error)
    return done.returncode == 0, (done.stdout or done.stderr).strip()


def _number(pattern: str, text: str) -> float | None:
    return float(found[1]) if (found := re.search(pattern, text)) else None
