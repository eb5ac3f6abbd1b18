"""A real Ollama and a real llama.cpp on loopback, both serving SmolLM2-135M-Instruct."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import urllib3

from core.assets import ROOT
from core.models.local.hub import locate
from tests.models.test_endpoint import free_port

WINDOW = 512
MODELFILE = f'''FROM ./model
TEMPLATE """{{{{- range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop "<|im_end|>"
PARAMETER num_ctx {WINDOW}
PARAMETER num_thread 2
'''


def program(name):
    """From the PATH, or from where `.ci/run` installs it."""
    folders = [os.environ["PATH"], *map(str, ROOT.glob(".servers/*/bin"))]
    if not (found := shutil.which(name, path=os.pathsep.join(folders))):
        pytest.skip(f"{name} is not installed. `.ci/run` shows how to get it from conda-forge.")
    return found


@contextmanager
def serving(command, port, log, environment=None):
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
    try:
        url, deadline = f"http://127.0.0.1:{port}/v1", time.monotonic() + 90
        while not _answers(f"{url}/models"):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield url
    finally:
        process.terminate()
        process.wait()


@contextmanager
def ollama(folder: Path):
    binary, port = program("ollama"), free_port()
    settings = {"OLLAMA_NO_CLOUD": "1", "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_MODELS": str(folder / "models")}
    environment = {**os.environ, **settings, "HOME": str(folder)}
    shutil.copytree(locate("HuggingFaceTB/SmolLM2-135M-Instruct", None), folder / "model")
    (folder / "Modelfile").write_text(MODELFILE)
    with serving([binary, "serve"], port, folder / "ollama.log", environment) as url:
        subprocess.run([binary, "create", "smol"], cwd=folder, env=environment, check=True, capture_output=True)
        yield url


def llama_cpp(folder: Path, slots=2, window=WINDOW, *more):
    """Serves the GGUF file that Ollama has made in this folder, which is its largest."""
    weights, port = max((folder / "models/blobs").iterdir(), key=lambda path: path.stat().st_size), free_port()
    options = ["--host", "127.0.0.1", "--port", str(port), "--offline", "-t", "2"]
    options += ["-c", str(slots * window), "-np", str(slots), *more]
    return serving([program("llama-server"), "-m", str(weights), *options], port, folder / "llama.log")


def _answers(url):
    with suppress(urllib3.exceptions.HTTPError):
        return urllib3.request("GET", url, retries=False, timeout=2).status == 200
    return False
