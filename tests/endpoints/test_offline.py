"""A model with no access: prompts out, replies in."""

import csv
import json

import pytest

from core.errors import InputError
from core.readers.table import open_table
from core.report.spreadsheet import table_file
from tests.endpoints.test_conversations import talks
from tests.results.runs import answers, is_reworded, quiz
from tests.scripted import number_in

VENDOR = {"name": "vendor", "api": "offline"}
KEYS = {"analyses": ["stability", "accuracy"], "thresholds": {"accuracy_drop": 0.1}}


@pytest.fixture
def owed(cli, tmp_path):
    def write(run, name="prompts.csv", *options):
        assert cli("prompts", run, "-o", tmp_path / name, *options).code == 0
        return [row for _, row in open_table(tmp_path / name).rows]

    return write


@pytest.fixture
def bring(cli, tmp_path):
    def take(run, rows, name="replies.csv"):
        data = table_file(name, rows)
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return cli("replies", run, tmp_path / name, "--json")

    return take


@pytest.fixture
def waiting(cli, run_file):
    def start(*args, **keys):
        found = cli("run", run_file(*args, **{"models": [VENDOR]} | keys), "--json")
        assert (found.code, found.json["status"]) == (3, "waiting") and "promptsway prompts" in found.err
        return found.json["run"]

    return start


def test_replies_brought_in_parts_give_the_figures_of_a_live_run(cli, run_file, server, waiting, owed, bring):
    script = server.scripts["vendor"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) == 0)
    run = waiting(quiz(8), **KEYS)
    rows = owed(run)
    assert (len(rows), list(rows[0])) == (8 * 3 * 2, ["id", "prompt", "reply"])
    filled = [row | {"reply": script(row["prompt"])} for row in rows]
    assert bring(run, filled[:30] + rows[30:]).json == {"run": run, "taken": 30, "owed": 18}
    partial = cli("resume", run, "--json", "--gate")
    assert (partial.code, partial.json["status"], partial.json["verdict"]) == (3, "waiting", "inconclusive")
    assert owed(run, "rest.xlsx") == rows[30:]
    rest = [{"ID": row["id"].upper(), "Response": row["reply"]} for row in filled[20:]]
    assert bring(run, rest, "rest.xlsx").json == {"run": run, "taken": 18, "owed": 0}
    done, live = (
        cli("resume", run, "--json"),
        cli("run", run_file(quiz(8), **KEYS, models=[server.model("vendor")]), "--json"),
    )
    assert done.code == 0 and done.json["verdict"] == "fail" and done.json["estimates"] == live.json["estimates"]
    assert "is owed no reply" in cli("prompts", run, "-o", "none.csv").err


def test_a_faulty_file_is_refused_whole_with_its_row(waiting, owed, bring):
    run, other = waiting(["1 + 2?", "3 + 4?"], templates=["direct"], perturbations=["repeat"]), waiting()
    rows = [row | {"reply": "Paris"} for row in owed(run)]
    unlike = next(row for row in rows if row["prompt"] != rows[0]["prompt"])
    for last, said in [
        (rows[1] | {"id": "p123"}, 'no prompt with the id "p123"'),
        (owed(other)[0] | {"reply": "Paris"}, "no prompt with the id"),
        (rows[1] | {"id": ""}, "it has no id"),
        (rows[1] | {"reply": "#NAME?"}, "a spreadsheet's error"),
        (rows[0] | {"reply": "Lyon"}, "has another reply in row 2"),
        (rows[0] | {"prompt": unlike["prompt"]}, "one column is sorted alone"),
    ]:
        found = bring(run, [rows[0], last])
        assert found.code == 2 and "replies.csv, row 3: " in found.err and said in found.err
    assert "line 2: the reply is a JSON" in bring(run, [rows[0], rows[1] | {"reply": {"a": 1}}], "r.jsonl").err
    assert "is empty" in bring(run, owed(run)).err and len(owed(run)) == len(rows)
    assert (
        bring(run, rows[:1]).code == 0 and "already has another reply" in bring(run, [rows[0] | {"reply": "Lyon"}]).err
    )


def test_two_vendors_are_ranked_once_both_have_answered(cli, server, waiting, owed, bring):
    server.scripts["judge"] = lambda prompt: "[[A]]"
    run = waiting(analyses=["ranking"], models=[VENDOR, VENDOR | {"name": "rival"}], templates=["a"])
    for model, code in (("vendor", 3), ("rival", 0)):
        bring(run, [row | {"reply": f"Says {model}"} for row in owed(run, "p.csv", "--model", model)])
        found = cli("resume", run, "--json")
        assert found.code == code
    assert found.json["ranking"]["votes"] == 6


def test_a_conversation_goes_out_a_turn_at_a_time_with_its_history(cli, waiting, owed, bring):
    run = waiting(talks(2), models=[VENDOR | {"system": "Be kind."}], templates=["a"])
    for size, turns in ((2, 0), (2, 2), (6, 4)):
        rows = owed(run, "prompts.jsonl")
        assert len(rows) == size and {len(json.loads(row.get("history", "[]"))) for row in rows} == {turns}
        assert rows[0]["system"] == "Be kind."
        assert bring(run, [row | {"reply": f"Reply {turns}"} for row in rows], "r.jsonl").code == 0
        found = cli("resume", run, "--json")
    assert found.json["status"] == "done" and "Reply 2" in rows[0]["history"]


def test_a_waiting_run_is_packed_with_what_it_is_owed_and_each_vendor_sees_its_own(
    cli, waiting, owed, bring, server, tmp_path, results_of
):
    run = waiting(["=1+1 is what?"], models=[VENDOR, VENDOR | {"name": "rival"}, server.model()], templates=["direct"])
    assert len(server.prompts()) == 3 and {row["model"] for row in owed(run)} == {"vendor", "rival"}
    assert "apostrophe" in cli("prompts", run, "-o", tmp_path / "p.csv").err
    assert all(row["prompt"].startswith("'=") for row in csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    cli("pack", run, "-o", tmp_path / "r.psrun"), cli("delete", run), cli("import", tmp_path / "r.psrun")
    for model in ("vendor", "rival"):
        rows = owed(run, "p.xlsx", "--model", model)
        assert len(rows) == 3 and "model" not in rows[0]
        bring(run, [row | {"reply": "[no reply]"} for row in rows])
    assert cli("resume", run).code == 0
    assert set(results_of(run).responses.query("model == 'rival'")["state"]) == {"unreadable"}


@pytest.mark.parametrize(
    "keys", [{"search": {"budget": 2}}, {"models": [VENDOR | {"defence": "restate"}]}, {"judge": VENDOR}]
)
def test_what_needs_live_calls_is_refused(stored_run, keys):
    with pytest.raises(InputError, match="offline"):
        stored_run(**{"models": [VENDOR]} | keys)
