import gc
import json
import os
import shutil
import sys
import threading
import time
from dataclasses import dataclass

import pytest
import tomli_w
from hypothesis import settings

from core import cli as command_line
from core.models.http import client
from core.pipeline.planning.paths import load_spec
from core.pipeline.planning.plan import plan_run, store_run
from core.pipeline.workers.execute import execute
from core.processes import tune_process
from core.results.results import load_results
from core.store import runs
from core.store.workspace import Workspace
from tests.public import PUBLIC_DATA
from tests.scripted import ScriptedLoader, Server, varied

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
tune_process()
# Without bytecode, each process that a test starts would compile the whole program anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("browser", "models"):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # Dropping a model collects garbage, which need not search all that has been imported.


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("empty")).path


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch, empty_store):
    (tmp_path / "home").mkdir(mode=0o700)
    shutil.copy(empty_store, tmp_path / "home")
    monkeypatch.setenv("PROMPTSWAY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PROMPTSWAY_POLICY", "{}")
    return Workspace()


@pytest.fixture
def public_data():
    def find(name):
        if not (PUBLIC_DATA / name).exists():
            pytest.skip(f"{name} is not part of the project. Set PROMPTSWAY_TEST_DATA to a folder that holds it.")
        return PUBLIC_DATA / name

    return find


@pytest.fixture
def server():
    scripted = Server()
    yield scripted
    scripted.close()


@pytest.fixture
def no_retries(monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)


@pytest.fixture
def run_file(tmp_path, server):
    """Write a small run file against the scripted server. `rows` are the questions, as texts or records."""

    def write(rows=("What is the capital of France?", "Which river runs through Rome?"), **keys):
        (tmp_path / "q.json").write_text(json.dumps(list(rows)))
        spec = {
            "questions": "q.json",
            "perturbations": ["repeat", "typo"],
            "variants": 1,
            "cache": False,
            "templates": ["a", "b"],
            "scorers": ["judge"],
            "custom_templates": {name: f"{name}|{{question}}" for name in "abc"},
            "models": [server.model()],
            "judge": server.model("judge"),
        }
        (tmp_path / "audit.toml").write_text(tomli_w.dumps(spec | keys))
        return tmp_path / "audit.toml"

    return write


@pytest.fixture
def stored_run(workspace, run_file):
    """Store a run without starting it, and return its id."""

    def store(*args, **keys):
        plan = plan_run(workspace, load_spec(run_file(*args, **keys)))
        return store_run(workspace, plan)

    return store


@pytest.fixture
def results_of(workspace):
    return lambda run: load_results(workspace, runs.get_run(workspace, run))


@pytest.fixture
def audit(workspace, stored_run, results_of):
    """Carry out a run in this process, and return its results."""

    def carry_out(*args, loader=None, **keys):
        run = stored_run(*args, **keys)
        assert execute(workspace, run, loader=loader or ScriptedLoader()) is None
        return results_of(run)

    return carry_out


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not strict JSON"))


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(*args):
        monkeypatch.setattr(sys, "argv", ["promptsway", *map(str, args)])
        monkeypatch.setattr(command_line.signal, "signal", lambda *args: None)
        with pytest.raises(SystemExit) as ended:
            command_line.main()
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def wait_until():
    def wait(condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the awaited state never came"
            time.sleep(0.05)

    return wait


@pytest.fixture
def gate(server):
    """Holds every call to the target after the twentieth, until it is set."""
    opened = threading.Event()
    server.scripts["target"] = lambda prompt: (len(server.prompts()) <= 20 or opened.wait(120)) and varied(prompt)
    yield opened
    opened.set()
