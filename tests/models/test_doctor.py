"""The self-test, and why a GPU cannot be used."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import warnings
from dataclasses import asdict

import pytest
import torch

from core.errors import InputError
from core.models import hardware
from core.models.gpu_fault import gpu_fault
from core.models.local.device import detect
from core.pipeline.self_test import SelfTest
from core.processes import module_process
from core.store import runs
from core.store.workspace import Workspace
from tests.apptest import labelled

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nvidia-smi is played by a shell script.")


@pytest.fixture
def driver(tmp_path, monkeypatch):
    def install(card="NVIDIA L4, 580.65.06", capability="8.9", status=0):
        script = f'#!/bin/sh\ncase "$1" in *compute_cap) echo "{capability}";; *) echo "{card}";; esac\nexit {status}\n'
        (tmp_path / "nvidia-smi").write_text(script)
        (tmp_path / "nvidia-smi").chmod(0o700)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return install


@pytest.mark.parametrize(
    ("card", "built_for", "error", "reason", "build"),
    [
        (("NVIDIA L4, 580.65.06", "8.9"), None, "", "NVIDIA L4, but .* built for the processor alone", "cu130"),
        (("NVIDIA A100, 535.104.05", "8.0"), None, "", "built for the processor alone", "cu126"),
        (("NVIDIA A100, 550.54.15", "8.0"), "13.0", "The driver is too old", "driver is too old", "cu126"),
        (("Tesla V100, 580.65.06", "7.0"), "13.0", "no kernel image", "no kernel image", "cu126"),
        (("RTX 5090, 580.65.06", "12.0"), "12.6", "no kernel image", "no kernel image", "cu130"),
        (("RTX 5090, 570.86.10", "12.0"), "13.0", "too old", "needs 580 or later", None),
        (("Tesla T4, 470.82.01", "Not a valid field"), "13.0", "too old", "driver 470, .* 525 or later", None),
        (("Tesla K80, 470.82.01", "3.7"), "12.6", "too old", "older than any card", None),
        (("NVIDIA L4, 580.65.06", "8.9"), "13.0", "unknown error", "unknown error.* Restart", None),
        (("NVIDIA-SMI has failed", "", 9), "13.0", "", "driver does not answer", None),
    ],
)
def test_an_unusable_gpu_gets_its_reason_and_the_build_that_suits_it(driver, card, built_for, error, reason, build):
    driver(*card)
    said, command = gpu_fault(built_for, error)
    assert re.search(reason, said)
    assert (
        (f'-m pip install "torch=={torch.__version__.partition("+")[0]}+{build}"' in command) if build else not command
    )


def test_no_card_is_no_fault_and_a_hidden_one_is_named(driver, monkeypatch):
    driver("No devices were found", "", 6)
    assert gpu_fault(None, "") == ("", "")
    driver()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert gpu_fault("13.0", "")[0].startswith("CUDA_VISIBLE_DEVICES hides the NVIDIA L4")


def test_torchs_warning_or_its_crash_becomes_the_reason(driver, monkeypatch):
    driver("NVIDIA A100, 550.54.15", "8.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: warnings.warn("The driver is too old", stacklevel=1))
    assert "The driver is too old" in detect().gpu_fault
    crash = subprocess.CompletedProcess([], 1, "", "Traceback\nImportError: libcudnn.so.9\n")
    monkeypatch.setattr(hardware, "run_module", lambda module: crash)
    machine = hardware.hardware.__wrapped__()
    assert "libcudnn" in machine.gpu_fault and "no GPU found" not in machine.describe()


def test_the_self_test_goes_through_the_worker_with_no_download_and_leaves_no_run(
    cli, workspace, monkeypatch, tmp_path
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no models"))
    done = cli("doctor", "--test", "--json")
    test = done.json["test"]
    assert (done.code, test["passed"], test["calls"], set(test["engines"].values())) == (0, True, 120, {""})
    assert test["tokens_per_second"] > 0 and test["memory"] > 10**6 and test["device"]
    assert not runs.list_runs(workspace)


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ({"engines": {"llama": "its logits are off"}}, "For llama models, runs here use the plain engine"),
        ({"error": "It ran out of memory."}, "failed. It ran out of memory."),
        ({"gpu_fault": "The driver is old."}, "The GPU cannot be used"),
    ],
)
def test_a_self_test_that_finds_a_fault_does_not_pass(cli, monkeypatch, faults, expected):
    found = SelfTest(**{"device": "L4", "precision": "bfloat16", "gpu_fault": "", "gpu_command": ""} | faults)
    monkeypatch.setattr("core.pipeline.self_test.self_test", lambda: found)
    done = cli("doctor", "--test")
    assert done.code == 1 and expected in done.out


def test_an_old_sqlite_is_named_and_the_workspace_is_not_blamed(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(InputError, match=r"needs 3\.35 or later\. The workspace is unharmed"):
        Workspace()


def test_on_windows_a_worker_opens_no_console(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
    assert module_process("core")["creationflags"] == 0x08000000


def test_new_run_shows_why_the_gpu_is_unusable_and_what_the_test_found(open_page, monkeypatch):
    machine = hardware.Hardware("cpu", 10**10, [], False, "The driver is *old*.", "pip install torch")
    found = SelfTest("the processor", "float32", machine.gpu_fault, "", {"t5": "it fails"}, "", 120, 7000, 10**9)
    answer = subprocess.CompletedProcess([], 1, json.dumps({"test": {"passed": False, **asdict(found)}}), "")
    monkeypatch.setattr("pages.widgets.self_test.hardware", lambda: machine)
    monkeypatch.setattr("pages.widgets.self_test.run_module", lambda *command: answer)
    page = labelled(open_page("new_run").button, "Test this machine").click().run()
    said = " ".join(warning.value for warning in page.warning).replace("\\", "")
    assert all(part in said for part in ("is *old*", "found a fault", "For t5 models", "7,000 tokens a second"))
    assert "pip install torch" in [block.value for block in page.code]
