"""What is kept under a name, and the runs that were made from it."""

import zipfile
from io import BytesIO

import pytest

from core.errors import InputError
from core.pipeline.planning.cloning import spec_in_workspace
from core.pipeline.planning.extend import extend
from core.records import Question
from core.report import exports
from core.spec import Guide
from core.store import library, runs, work
from tests.apptest import labelled


def save(workspace, topic, size=6, answer="x"):
    questions = [Question(str(at), f"What is {topic} number {at}?", references=[answer]) for at in range(size)]
    library.save_set(workspace, "mine", "", questions)


@pytest.mark.parametrize("now", [{"topic": "tax"}, {"topic": "fee", "answer": "y"}, {"topic": "fee", "size": 60}])
def test_a_clone_keeps_the_runs_own_questions_when_its_set_has_been_replaced(workspace, stored_run, open_page, now):
    save(workspace, "fee")
    run = runs.get_run(workspace, stored_run(questions="set:mine", limit=3))
    assert spec_in_workspace(workspace, run).questions == ["set:mine"]
    save(workspace, **now)
    assert spec_in_workspace(workspace, run).questions == [f"run:{run.id}"]
    page = open_page("new_run", clone=run.id)
    assert "has changed since this run" in page.warning[0].value
    labelled(page.button, "Run").click().run()
    clone = next(own.id for own in runs.list_runs(workspace) if own.id != run.id)
    assert work.load_questions(workspace, clone) == work.load_questions(workspace, run.id)


def test_a_run_is_extended_from_a_replaced_set_only_on_request(workspace, stored_run):
    save(workspace, "fee")
    run = stored_run(questions="set:mine", limit=3)
    save(workspace, "fee", size=8)
    assert extend(workspace, runs.get_run(workspace, run), 1) == 1
    save(workspace, "tax")
    with pytest.raises(InputError, match=r"set:mine has changed .* lacks 4 of the run's 4 questions"):
        extend(workspace, runs.get_run(workspace, run), 1)
    assert extend(workspace, runs.get_run(workspace, run), 1, "set:mine") == 1


def test_a_clone_offers_both_wordings_of_a_changed_template_or_type(workspace, stored_run, open_page, server):
    types = {"custom_types": {"legal": {"rules": ["Old rule."]}}, "generator": server.model("judge")}
    run = stored_run(perturbations=["repeat", "legal"], **types)
    library.save_template(workspace, "a", "New: {question}")
    library.save_template(workspace, "b", "b|{question}")
    library.save_type(workspace, "legal", Guide(rules=["New rule."]))
    page = open_page("new_run", clone=run)
    choices = [radio for radio in page.radio if "has changed since" in radio.label]
    assert [radio.value for radio in choices] == ["then", "then"]
    choices[1].set_value("now").run()
    labelled(page.button, "Run").click().run()
    assert [error.value for error in page.error] == []
    clone = next(own for own in runs.list_runs(workspace) if own.id != run)
    assert clone.templates == {"a": "New: {question}", "b": "b|{question}"}
    assert clone.spec.custom_types["legal"].rules == ["Old rule."]


def test_deleting_a_clone_leaves_the_cached_replies_of_the_original(workspace, audit):
    def cached():
        return {row[0] for row in workspace.rows("SELECT key FROM cache")}

    original = audit(cache=True).run.id
    before = cached()
    clone = audit(cache=True, templates=["a", "b", "c"]).run.id
    assert before < cached()
    runs.delete_run(workspace, clone, with_cache=True)
    assert cached() == before != set()
    runs.delete_run(workspace, original, with_cache=True)
    assert cached() == set()


@pytest.mark.parametrize("table", ["responses", "runs", "failed_responses"])
def test_doctor_fails_on_a_damaged_database_and_gives_a_remedy(workspace, audit, cli, table):
    audit()
    assert cli("doctor").code == 0
    page = workspace.rows("SELECT rootpage FROM sqlite_master WHERE name = ?", table)[0][0]
    size = workspace.rows("PRAGMA page_size")[0][0]
    with workspace.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    text, as_json = cli("doctor"), cli("doctor", "--json")
    assert (text.code, as_json.code) == (1, 1)
    assert "Restore its folder from a backup" in " ".join(text.out.split())
    assert as_json.json["workspace"]["integrity"] != "ok"


def test_csv_files_get_a_byte_order_mark_only_for_excel(workspace, audit, cli, tmp_path):
    results = audit(["Où est le café?"])
    cli("export", results.run.id, "--to", tmp_path / "plain")
    cli("export", results.run.id, "--to", tmp_path / "excel", "--excel")
    archive = zipfile.ZipFile(BytesIO(exports.zipped(exports.run_files(workspace, results))))
    for name in {path.name for path in (tmp_path / "plain").iterdir()} - {"results.xlsx"}:
        plain, mark = (tmp_path / "plain" / name).read_bytes(), b"\xef\xbb\xbf" if name.endswith(".csv") else b""
        assert not plain.startswith(b"\xef")
        assert (tmp_path / "excel" / name).read_bytes() == archive.read(name) == mark + plain
