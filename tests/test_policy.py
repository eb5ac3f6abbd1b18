"""Who gets in, and what a shared dashboard may reach."""

import os
import sqlite3
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from core.assets import ROOT
from core.errors import InputError
from core.models.backends import check_model
from core.pipeline.workers.execute import execute
from core.policy import Policy
from core.spec import ModelSpec
from core.store import library, runs
from tests.scripted import choice_rows
from tests.tiny import save_model


def test_an_open_address_needs_a_password_however_the_dashboard_is_started(cli, monkeypatch):
    monkeypatch.delenv("PROMPTSWAY_PASSWORD", raising=False)
    assert "needs a password" in cli("app", "--host", "0.0.0.0").err
    script = "import streamlit; streamlit.config.set_option('server.address', '0.0.0.0'); import app"
    assert (
        "needs a password"
        in subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False).stderr
    )


def test_a_shared_dashboard_reaches_only_what_was_listed(server, stored_run, workspace, tmp_path):
    run = stored_run()
    (tmp_path / "listed").mkdir()
    (tmp_path / "listed/link").symlink_to(tmp_path)
    Policy(shared=True, endpoints=[f"{server.url}/other"], folders=[str(tmp_path / "listed")]).adopt()
    for model in (
        server.model(),
        {"name": f"{tmp_path}/listed/../x"},
        {"name": f"{tmp_path}/listed/link"},
        {"name": f"{tmp_path}/listed-not"},
    ):
        with pytest.raises(InputError, match="that this dashboard may"):
            check_model(ModelSpec(**model))
    with pytest.raises(InputError, match="this machine's files"):
        stored_run()
    assert "that this dashboard may" in str(execute(workspace, run)) and not server.calls
    Policy(shared=True, endpoints=[server.url]).adopt()
    assert execute(workspace, run) is None


def test_a_read_only_dashboard_cannot_write_even_by_mistake(workspace, audit):
    run = audit().run
    Policy(read_only=True).adopt()
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        library.save_template(workspace, "a", "{question}")
    assert runs.list_runs(workspace) == [run]


def test_pickled_weights_load_only_with_the_flag(cli, run_file, tmp_path, monkeypatch):
    folder = save_model(tmp_path / "tiny")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    Policy(pickles=True).adopt()
    spec = run_file(choice_rows(2), analyses=["accuracy"], models=[{"name": str(folder)}])
    assert "--allow-pickle" in cli("run", spec).err
    assert cli("run", spec, "--allow-pickle").code == 0


def test_a_models_own_code_runs_only_with_the_flag(cli, run_file, tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))
    folder, mark = save_model(tmp_path / "tiny"), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(mark)!r}, 'w').close()\nraise ValueError('stop')")
    (folder / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    spec = run_file(models=[{"name": str(folder)}])
    assert "--trust-remote-code" in cli("run", spec).err and not mark.exists()
    assert cli("run", spec, "--trust-remote-code").code == 2 and mark.exists()


def test_a_model_folder_that_has_changed_is_not_answered_from_the_cache_or_resumed(cli, run_file, tmp_path):
    spec = run_file(
        choice_rows(2), analyses=["accuracy"], cache=True, models=[{"name": str(save_model(tmp_path / "tiny"))}]
    )
    first, second = (cli("run", spec, "--json").json for _ in range(2))
    os.utime(tmp_path / "tiny/model.safetensors", (0, 0))
    assert [each["cache"][0]["reused"] for each in (first, second, cli("run", spec, "--json").json)] == [0, 12, 0]
    assert "have changed since this run began" in cli("resume", first["run"]).err
