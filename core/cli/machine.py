"""The commands about this machine: opening the dashboard, and the health check."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__
from ..assets import ROOT
from ..errors import InputError
from ..policy import PASSWORD_VARIABLE, Policy, is_loopback
from .options import Json, Pickles, RemoteCode
from .output import NOT_PASSED, print_json, say

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")]
Host = Annotated[str, typer.Option(help=f"Any but a loopback address needs {PASSWORD_VARIABLE} to be set.")]
Endpoints = Annotated[list[str] | None, typer.Option(metavar="URL", help="When shared. May be repeated.")]
Folders = Annotated[list[Path] | None, typer.Option(metavar="DIR", help="A folder of models, when shared.")]
Test = Annotated[bool, typer.Option("--test", help="Also take a small random model through a run, with no download.")]


def open_dashboard(
    port: Port = None,
    host: Host = "127.0.0.1",
    read_only: Annotated[bool, typer.Option("--read-only", help="Show every result, and allow no change.")] = False,
    allow_endpoint: Endpoints = None,
    allow_folder: Folders = None,
    remote_code: RemoteCode = False,
    pickles: Pickles = False,
) -> None:
    """Open the dashboard."""
    from ..http_settings import base_address, whole_address
    from ..store.workspace import Workspace

    shared = bool(os.environ.get(PASSWORD_VARIABLE, "").strip())
    if not shared and not is_loopback(host):
        raise InputError(
            f"--host {host}: other machines could open the dashboard, so it needs a password. Set {PASSWORD_VARIABLE}."
        )
    workspace = Workspace()  # A workspace that cannot be opened is better reported here than on a page.
    if read_only:  # Nothing can be stored later.
        from ..results.trend import members_of, trend_of
        from ..store.demos import DEMOS, demo_run

        for demo in DEMOS:
            demo_run(workspace, demo)
        trend_of(workspace, members_of(workspace, demo_run(workspace)))
    try:
        endpoints = [base_address(whole_address(url)) for url in allow_endpoint or []]
    except ValueError as error:
        raise InputError(f"--allow-endpoint: {error}") from None
    folders = [str(folder.resolve()) for folder in allow_folder or []]
    Policy(remote_code, pickles, read_only, shared or bool(endpoints or folders), endpoints, folders).adopt()
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.address", host]
    if shared:  # Behind a proxy the dashboard goes by another name, and the password guards it under any.
        command += ["--server.allowedHosts", "*", "--server.headless", "true"]
    if port is not None:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            raise InputError(f"--host {host} --port {port}: {error.strerror}. Choose another port.") from None
        command += ["--server.port", str(port)]
    if os.name == "posix":
        os.execv(sys.executable, command)
    sys.exit(subprocess.call(command))


def doctor(as_json: Json = False, test: Test = False) -> None:
    """Report devices, memory, cached models and the workspace's health."""
    import psutil

    from ..models.hardware import GB, hardware
    from ..models.local.hub import cached_models
    from ..pipeline.self_test import self_test
    from ..store.workspace import Workspace

    machine, workspace, models = hardware(), Workspace(), cached_models()
    health, free_disk = workspace.health(), shutil.disk_usage(workspace.home).free
    free_memory = psutil.virtual_memory().available
    tested = self_test() if test else None
    if as_json:
        facts = {"version": __version__, **asdict(machine), "preset": machine.preset, "free_memory": free_memory}
        facts |= {"test": {"passed": tested.passed, **asdict(tested)}} if tested else {}
        downloaded = [{"name": name, "bytes": size} for name, size in models.items()]
        print_json({**facts, "models": downloaded, "workspace": {**health, "free_bytes": free_disk}})
    else:
        lines = [
            f"promptsway {__version__}, Python {sys.version.split()[0]}",
            f"Models run on {machine.describe()}, in {machine.precision('auto')}. "
            f"Free memory: {free_memory / GB:.1f} GB.",
            machine.gpu_fault,
            machine.gpu_command,
            f"Preset: {machine.preset}, which proposes {machine.proposed('target').name}.",
            f"Workspace: {health['path']} (format {health['format']}, {health['bytes'] / 1e6:.1f} MB)",
            health["remedy"] or f"Runs: {health['runs']}. Integrity: ok.",
            f"Free disk: {free_disk / GB:.0f} GB.",
            "Downloaded models:" if models else "No model has been downloaded yet.",
            *(f"  {name} ({size / GB:.2f} GB)" for name, size in models.items()),
        ]
        if tested:
            lines += [f"The test {'passed' if tested.passed else 'found a fault'}.", *tested.findings]
        say("\n".join(filter(None, lines)))
    if health["remedy"] or (tested and not tested.passed):
        sys.exit(NOT_PASSED)
