"""Who gets in, and what a shared dashboard may reach."""

import sqlite3
import subprocess
import sys

import pytest

from core.assets import ROOT
from core.errors import InputError
from core.models.backends import check_model
from core.pipeline.workers.execute import execute
from core.policy import Policy
from core.spec import ModelSpec
from core.store import library, runs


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
