import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.errors import InputError
from core.store import library, migrate, runs
from core.store.workspace import Workspace


def add_migration(monkeypatch, tmp_path, sql):
    (tmp_path / "next.sql").write_text(sql)
    monkeypatch.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, tmp_path / "next.sql"])


def test_a_new_migration_is_applied_once_and_keeps_the_runs(audit, tmp_path, monkeypatch):
    run = audit().run
    add_migration(monkeypatch, tmp_path, "CREATE TABLE later (x);")
    assert Workspace().health()["format"] == Workspace().health()["format"] == len(migrate.MIGRATIONS)
    assert runs.get_run(Workspace(), run.id) == run


def test_a_migration_that_fails_changes_nothing(workspace, tmp_path, monkeypatch):
    before = workspace.health()["format"]
    add_migration(monkeypatch, tmp_path, "CREATE TABLE later (x); NOT SQL;")
    with pytest.raises(InputError):
        Workspace()
    assert workspace.health()["format"] == before
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        workspace.rows("SELECT * FROM later")


def test_a_workspace_from_a_newer_release_is_refused_untouched(workspace):
    workspace.rows("PRAGMA user_version = 999")
    before = workspace.path.read_bytes()
    with pytest.raises(InputError, match="Upgrade promptsway"):
        Workspace()
    assert workspace.path.read_bytes() == before


def test_a_damaged_workspace_gets_a_message(workspace):
    workspace.path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="cannot be opened"):
        Workspace()


def test_deleting_a_run_removes_all_its_rows_and_no_others(workspace, server, audit, results_of):
    server.scripts["target"] = lambda prompt: prompt[0]
    doomed, kept = audit(), audit()
    runs.delete_run(workspace, doomed.run.id)
    for table in ("questions", "steps", "variants", "responses", "similarities"):
        assert [row[0] for row in workspace.rows(f"SELECT DISTINCT run FROM {table}")] == [kept.run.id]
    assert results_of(kept.run.id).estimates == kept.estimates


def test_a_run_is_running_only_while_its_lock_is_held(workspace, stored_run, monkeypatch):
    monkeypatch.setattr(runs, "STOP_SECONDS", 0)
    run = stored_run()
    with runs.holding(workspace, run):
        runs.set_status(workspace, run, "running")
        assert runs.get_run(workspace, run).status == "running"
        with pytest.raises(InputError, match="another process"):
            runs.delete_run(workspace, run)
    assert runs.get_run(workspace, run).status == "stopped"


def test_a_queued_run_that_no_worker_will_reach_shows_as_stopped(workspace, stored_run, monkeypatch):
    run = stored_run()
    runs.set_status(workspace, run, "queued")
    assert runs.get_run(workspace, run).status == "queued"
    monkeypatch.setattr(runs, "WORKER_START_SECONDS", 0)
    with workspace.lock(runs.WORKER_LOCK):
        assert runs.get_run(workspace, run).status == "queued"
    assert runs.get_run(workspace, run).status == "stopped"


@pytest.mark.parametrize("dump", sorted((Path(__file__).parent / "stored").glob("*.sql")), ids=lambda path: path.stem)
def test_a_stored_workspace_opens_whole_after_a_backup(dump, tmp_path, monkeypatch, cli):
    """Each dump was written by the code of its format, with the figures that that code gave."""
    (home := tmp_path / "stored").mkdir()
    with closing(sqlite3.connect(home / "workspace.db")) as db:
        db.executescript(dump.read_text())
        before, found = list(db.iterdump()), migrate.version(db)
    monkeypatch.setenv("PROMPTSWAY_HOME", str(home))
    (run,) = cli("runs", "--json").json["runs"]
    results, expected = cli("results", run["run"], "--json").json, json.loads(dump.with_suffix(".json").read_text())
    values = {
        " ".join(str(each[key]) for key in ("metric", "model", "type", "template", "subset")): each["value"]
        for each in results["estimates"]
    }
    assert {key: values[key] for key in expected} == pytest.approx(expected) and results["review"]["decided"] == 1
    assert results["flips_by"] == ("judge" if '"judge"]' in dump.read_text() else "embedding")
    assert library.own_templates(Workspace()) == {"mine": "Say: {question}"}
    assert cli("export", run["run"], "--to", tmp_path / "out").code == 0
    if found < len(migrate.MIGRATIONS):
        with closing(sqlite3.connect(home / f"workspace-format-{found}.backup.db")) as db:
            assert list(db.iterdump()) == before
