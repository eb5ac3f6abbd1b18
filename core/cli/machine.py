"""The commands about this machine: opening the dashboard, and the health check."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from .. import __version__
from ..assets import ROOT
from ..errors import InputError
from .output import Json, print_json, say


def open_dashboard(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
) -> None:
    """Open the dashboard."""
    from ..store.workspace import Workspace

    Workspace()  # A workspace that cannot be opened is better reported here than on a page.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(ROOT / "app.py")]
    if port is not None:
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError as error:
            raise InputError(f"--port {port}: {os.strerror(error.errno or 0)}. Choose another port.") from None
        command += ["--server.port", str(port)]
    if os.name == "posix":
        os.execv(sys.executable, command)
    sys.exit(subprocess.call(command))


def doctor(as_json: Json = False) -> None:
    """Report devices, memory, cached models and the workspace's health."""
    import psutil

    from ..models.hardware import GB, hardware
    from ..models.hub import cached_models
    from ..store.workspace import Workspace

    machine, workspace, models = hardware(), Workspace(), cached_models()
    health, free_disk = workspace.health(), shutil.disk_usage(workspace.home).free
    free_memory = psutil.virtual_memory().available
    if as_json:
        print_json(
            {
                "version": __version__,
                **asdict(machine),
                "preset": machine.preset,
                "free_memory": free_memory,
                "models": [{"name": name, "bytes": size} for name, size in models.items()],
                "workspace": {**health, "free_bytes": free_disk},
            }
        )
        return
    say(f"promptsway {__version__}, Python {sys.version.split()[0]}")
    say(f"Models run on {machine.describe()}, in {machine.precision('auto')}. Free memory: {free_memory / GB:.1f} GB.")
    say(f"Preset: {machine.preset}, which proposes {machine.proposed('target').name}.")
    say(f"Workspace: {health['path']} (format {health['format']}, {health['bytes'] / 1e6:.1f} MB)")
    say(f"Runs: {health['runs']}. Integrity: {health['integrity']}. Free disk: {free_disk / GB:.0f} GB.")
    say("Downloaded models:" if models else "No model has been downloaded yet.")
    for name, size in models.items():
        say(f"  {name} ({size / GB:.2f} GB)")
