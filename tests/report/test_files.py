"""The report, the workbook, the exports and the packed run."""

import io
import json
import random
import zipfile

import openpyxl
import pytest

from core.pipeline.planning.paths import load_spec
from core.review import actions as review
from core.review.undoing import undo
from core.store import decisions, work
from core.store.workspace import Workspace
from tests.scripted import ScriptedLoader, choice_rows, number_in, picks

HOSTILE = "</script><script>alert(1)</script> {{ 7*7 }}"


@pytest.fixture
def reviewed(audit, server, workspace, results_of):
    server.scripts |= {"target": lambda prompt: f"=1+{len(prompt) % 2}{HOSTILE}", "other": lambda prompt: "@x"}
    server.scripts["judge"] = lambda prompt: "[[A]]" if "[[A]]" in prompt else "0"
    rows = [
        {"question": f"=SUM(A1) for the {name} bill {HOSTILE}?", "subset": HOSTILE} for name in ("water", "telephone")
    ]
    keys = {
        "analyses": ["stability", "ranking"],
        "models": [server.model(label=HOSTILE), server.model("other")],
        "name": HOSTILE,
    }
    results = audit(rows, perturbations=["repeat", "typo", "format"], thresholds={"flip_rate": 0.1}, **keys)
    first, second = results.review.variants[:2]
    review.decide(workspace, results.run.id, [(first, "reject", "-odd"), (second, "reject", "")], "Reviewer")
    review.decide(workspace, results.run.id, [(second, "accept", "")], "Reviewer")
    undo(workspace, results.run.id, "Reviewer")
    return results_of(results.run.id)


def test_text_stays_text_in_the_report_and_the_workbook(cli, reviewed, tmp_path):
    assert (
        cli("report", reviewed.run.id, "-o", tmp_path / "r.html").code
        == cli("report", reviewed.run.id, "-o", tmp_path / "r.xlsx").code
        == 0
    )
    html = (tmp_path / "r.html").read_text()
    assert "<script>alert" not in html and "&lt;script&gt;alert(1)&lt;/script&gt; {{ 7*7 }}" in html
    assert all(
        each in html for each in (f"Verdict: {reviewed.verdict}", "Before review", "SHA-256 of the questions", "-odd")
    )
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "r.xlsx") for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"] and f"=1+1{HOSTILE}" in [cell.value for cell in cells]


def test_every_exported_file_reads_back_in(
    cli, reviewed, tmp_path, workspace, stored_run, server, results_of, monkeypatch
):
    monkeypatch.setattr("core.pipeline.workers.execute.Loader", ScriptedLoader)
    out = tmp_path / "out"
    assert cli("export", reviewed.run.id, "--to", out).code == 0
    again = cli("run", out / "spec.toml", "--json").json
    assert again["estimates"] == reviewed.to_json()["estimates"]
    assert cli("review", again["run"], out / "review_log.csv", "--json").json["applied"] == 2
    assert decisions.load_log(workspace, again["run"])[-2].note == "-odd"

    own = work.load_variants(
        workspace, stored_run(questions=str(out / "questions.jsonl"), own_variants=str(out / "variants.csv"))
    )
    assert {each.text for each in own} == {
        each.text for each in reviewed.review.variants if each.id in reviewed.counted
    }
    ranked = cli("rank", out / "votes.csv", "--reference", out / "rankings.csv", "--json").json
    assert ranked["rankings"] == json.loads(json.dumps(reviewed.to_json()["ranking"]["rankings"]))
    given = stored_run(
        questions=str(out / "questions.jsonl"), perturbations=[], ranking={"answers": str(out / "responses.csv")}
    )
    assert set(work.load_responses(workspace, given)["answer"]) <= set(reviewed.responses["answer"])


def test_a_packed_run_arrives_whole_in_another_workspace(cli, reviewed, tmp_path, monkeypatch):
    run = reviewed.run.id
    before = cli("results", run, "--json").json
    cli("pack", run, "-o", tmp_path / "a.psrun")
    monkeypatch.setenv("PROMPTSWAY_HOME", str(tmp_path / "other"))
    assert cli("import", tmp_path / "a.psrun", "--json").json == {"run": run}
    assert cli("results", run, "--json").json == before
    assert "already in this workspace" in cli("import", tmp_path / "a.psrun").err
    assert cli("delete", run).code == cli("import", tmp_path / "a.psrun").code == 0
    assert decisions.load_log(Workspace(), run) == reviewed.review.log


def test_a_damaged_run_is_refused_and_changes_nothing(cli, reviewed, tmp_path, monkeypatch):
    cli("pack", reviewed.run.id, "-o", tmp_path / "a.psrun")
    whole, source = (tmp_path / "a.psrun").read_bytes(), random.Random(0)

    def rezipped(name, change):
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(whole)) as old, zipfile.ZipFile(file, "w") as new:
            for each in old.namelist():
                new.writestr(each, change(old.read(each)) if each == name else old.read(each))
        return file.getvalue()

    damaged = [b"", whole[: len(whole) // 2], source.randbytes(500), whole[:300] + bytes(40) + whole[340:]]
    damaged += [
        rezipped("responses.jsonl", lambda data: data.partition(b"\n")[2]),
        rezipped("manifest.json", lambda data: data.replace(b'"format": ', b'"format": 99')),
    ]
    monkeypatch.setenv("PROMPTSWAY_HOME", str(tmp_path / "other"))
    before = Workspace().path.read_bytes()
    for data in damaged:
        (tmp_path / "b.psrun").write_bytes(data)
        assert cli("import", tmp_path / "b.psrun").code == 2
    assert Workspace().path.read_bytes() == before


def test_a_model_is_tuned_and_audited_under_the_system_prompt_that_it_had(cli, audit, server, tmp_path):
    run = audit(choice_rows(4), analyses=["accuracy"], models=[server.model() | {"system": "Be brief."}]).run.id
    assert cli("training", run, "--to", tmp_path / "t").code == 0
    chat = json.loads((tmp_path / "t/train.jsonl").read_text().splitlines()[0])["messages"]
    assert chat[0] == {"role": "system", "content": "Be brief."} and len(chat) == 3
    assert 'system = "Be brief."' in (tmp_path / "t/audit.toml").read_text()


def test_training_data_is_split_by_question_and_its_run_file_audits_the_held_out_ones(cli, audit, server, tmp_path):
    unkeyed, server.scripts["target"] = audit().run.id, picks(lambda prompt: True)
    run = audit(
        choice_rows(20),
        analyses=["accuracy"],
        perturbations=["repeat", "typo", "option_order", "negation"],
        templates=["a"],
    ).run.id
    assert cli("training", run, "--to", tmp_path / "t").code == 0
    train, held = (
        [json.loads(line)["messages"] for line in (tmp_path / f"t/{name}.jsonl").open()]
        for name in ("train", "held_out")
    )
    assert (len(train), len(held)) == (32, 8)
    assert all(
        answer["content"].endswith(". right") and f"\n{answer['content']}" in asked["content"]
        for asked, answer in train + held
    )

    audited = {
        number_in(each["text"])
        for each in cli("questions", *load_spec(tmp_path / "t/audit.toml").questions, "--json").json["questions"]
    }
    assert audited == {number_in(asked["content"]) for asked, _ in held} and not audited & {
        number_in(asked["content"]) for asked, _ in train
    }
    refused = cli("training", unkeyed, "--to", tmp_path / "u")
    assert refused.code == 2 and "no question with an answer" in refused.err and not (tmp_path / "u").exists()
