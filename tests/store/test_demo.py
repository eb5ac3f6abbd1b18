"""The recorded runs: what each shows, and how they come into a workspace."""

import re
import zipfile

import pytest

from core.assets import ASSETS
from core.pipeline.planning.paths import load_spec
from core.results.findings import worst_findings
from core.results.results import load_results
from core.review.actions import decide
from core.store import bundle, decisions, runs
from core.store.demos import DEMOS, demo_run, list_demos, recording_file
from core.store.workspace import Workspace
from tests.scripted import ranking_of

RELEASES = ["demo-first", "demo-stricter", "demo"]


@pytest.fixture
def recorded(workspace):
    return lambda demo: load_results(workspace, demo_run(workspace, demo))


def copied(workspace):
    return {row[0] for row in workspace.rows("SELECT id FROM runs")}


def test_the_recordings_are_small_follow_their_run_files_and_name_no_folder_or_address(workspace):
    assert sum(recording_file(demo).stat().st_size for demo in DEMOS) < 5e6
    for run in list_demos(workspace):
        given = load_spec(ASSETS / "runs" / f"{run.id}.toml").model_dump(exclude_unset=True)
        assert run.spec.model_dump(include=_shape(given)) == given
        assert run.id.startswith("demo") and run.status == "done"
        row = zipfile.ZipFile(recording_file(run.id)).read("runs.jsonl").decode()
        assert not re.search(r"/(tmp|root|home|Users|work)/|[A-Z]:\\\\|://", row)


def _shape(given):
    """What `model_dump` is to include, so as to give the keys of `given` alone."""
    if isinstance(given, list) and given and isinstance(given[0], dict):
        given = dict(enumerate(given))
    return {key: _shape(value) for key, value in given.items()} if isinstance(given, dict) else True


def test_they_are_listed_on_request_and_only_what_is_asked_for_is_copied(cli, workspace):
    assert cli("runs", "--json").json == {"runs": []}
    assert [row["run"] for row in cli("runs", "--demos", "--json").json["runs"]] == list(DEMOS)
    assert not copied(workspace)
    assert [row["run"] for row in cli("trend", "demo", "--json").json["runs"]] == RELEASES
    assert copied(workspace) == set(RELEASES) and not runs.list_runs(workspace)


def test_the_assistant_has_a_verdict_and_fairness_and_no_recording_holds_a_figure(recorded):
    results = recorded("demo")
    assert results.complete and results.spec.outcome and results.spec.models[0].system
    assert results.verdict == "fail" and worst_findings(results) and ("group_gap", None) in results.measures
    assert not any(zipfile.ZipFile(recording_file(demo)).read("headlines.jsonl") for demo in DEMOS)


def test_each_analysis_opens_on_a_demo_that_has_it(workspace):
    opened = {page: run for run in list_demos(workspace) for page in DEMOS[run.id].pages}
    assert all(name in opened[name].spec.analyses for name in ("stability", "accuracy", "ranking", "fairness"))


def test_each_scorer_gives_each_model_a_pdr_that_differs_by_template(recorded):
    results = recorded("demo-pdr")
    assert results.complete and results.verdict and len(results.design.models) == 2
    for scorer in ("embedding", "judge"):
        for model in results.design.models:
            cells = results.table(("pdr", scorer), "template")
            values = {cell.value for cell in cells if (cell.model, cell.type) == (model, "typo")}
            assert len(values) == len(results.design.templates) > 2


def test_the_heatmap_has_augments_five_types_beside_free_paraphrases(recorded):
    results = recorded("demo-augment")
    filled = {cell.type for cell in results.table(("accuracy_change", None)) if cell.questions >= 10}
    assert filled >= {"preposition", "synonym", "voice", "formal", "aae", "uncontrolled"}
    assert results.complete and results.review.flagged


def test_the_ranking_has_cycles_among_five_models(recorded):
    results = recorded("demo-graphs")
    assert len({model.name for model in results.spec.models}) >= 5
    assert results.complete and ranking_of(results).graphs.table["bad3"].sum()


def test_an_earlier_recording_is_replaced_and_its_decisions_are_kept_but_not_applied(workspace, results_of):
    bundle.unpack(workspace, "old", recording_file("demo-first").read_bytes(), runs.get_run, "demo")
    decide(workspace, "demo", [(results_of("demo").review.variants[0], "reject", "")], "Kim")
    assert demo_run(workspace).spec.baseline == "demo-first"
    assert not decisions.load_log(workspace, "demo") and len(workspace.rows("SELECT 1 FROM decisions")) == 1
    decide(workspace, "demo", [(results_of("demo").review.variants[1], "reject", "")], "Lee")
    assert {entry.who for entry in decisions.load_log(workspace, demo_run(workspace).id)} == {"Lee"}


def test_a_packed_demo_is_imported_as_a_run_of_ones_own_and_is_never_replaced(cli, tmp_path, monkeypatch):
    assert cli("pack", "demo-graphs", "-o", tmp_path / "a.psrun").code == 0
    monkeypatch.setenv("PROMPTSWAY_HOME", str(tmp_path / "other"))
    assert cli("import", tmp_path / "a.psrun").code == 0
    runs.record_provenance(Workspace(), "demo-graphs", {"recording": "earlier"})
    assert demo_run(Workspace(), "demo-graphs").kind == "audit"
    assert sorted(row["run"] for row in cli("runs", "--demos", "--json").json["runs"]) == sorted(DEMOS)
