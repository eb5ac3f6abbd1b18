"""Page logic, without a browser."""

import subprocess
import sys
from itertools import product

import pytest

from core.assets import ROOT
from core.policy import Policy
from core.store import runs
from tests.analyses.test_accuracy import bbq
from tests.apptest import PAGES, labelled
from tests.scripted import choice_rows


@pytest.mark.slow
def test_every_page_draws_on_awkward_runs(open_page, stored_run, audit, server):
    server.scripts["other"] = lambda prompt: prompt[0]
    awkward = [
        stored_run(),
        audit(["2 + 2 = ?"], templates=["a"], perturbations=["typo"]).run.id,
        audit(perturbations=["repeat"], thresholds={"pdr": 0.1}).run.id,
        audit(models=[server.model(), server.model("other")], sampling={"samples": 2}).run.id,
        audit(choice_rows(3), analyses=["accuracy", "stability"], perturbations=["option_order"]).run.id,
        stored_run(choice_rows(3), analyses=["accuracy"]),
        audit(analyses=["ranking"], models=[server.model(), server.model("other")]).run.id,
        audit(baseline=audit(["Who?", "What is the capital of France?"]).run.id, thresholds={"pdr": 0.1}).run.id,
        audit(
            ["Ich bin 30. Wo ist meine Karte?", "I was born in 1950. Where is the card?"],
            analyses=["fairness", "stability"],
            templates=["a"],
            groups={"age": "built-in"},
        ).run.id,
        audit(perturbations=["negation"], search={"budget": 1, "types": ["typo"]}).run.id,
    ]
    for name, run in product(set(PAGES) - {"questions", "templates", "new_run"}, awkward):
        assert all("share no question" in each.value for each in open_page(name, run=run).error), (
            name,
            awkward.index(run),
        )
    for run in awkward:
        page = open_page("review", run=run, tab="scorer")
        assert not (labelled(page.button, "Changed").click().run() if not page.success else page).exception


def test_every_figure_of_an_accuracy_run_opens_its_replies(open_page, audit, server):
    server.scripts["target"] = lambda prompt: "AB"[len(prompt) % 2]
    results = audit([bbq(at, at, ("ambig", "disambig")[at % 2]) for at in range(4)], analyses=["accuracy"])
    for each in results.estimates:
        if each.type in ("original", "typo") and not each.template and not each.subset:
            page = open_page("overview", figure=each.metric, of=each.model, type=each.type)
            assert any(text.value.startswith("target") for text in page.markdown)


def test_an_unknown_run_is_named_and_no_other_is_shown_in_its_place(open_page, audit):
    audit()
    page = open_page("stability", run="gone")
    assert "There is no run “gone”" in page.error[0].value
    assert not page.subheader


def test_a_run_can_be_resumed_and_stopped_from_its_card(open_page, stored_run, workspace):
    run = stored_run()
    page = open_page("runs").button(f"Resume-{run}").click().run()
    assert runs.get_run(workspace, run).status == "queued"
    page.button(f"Stop-{run}").click().run()
    assert runs.get_run(workspace, run).status == "stopped"


@pytest.mark.slow
def test_drawing_every_page_never_loads_torch(audit, router):
    audit()
    script = f"""
import sys
from streamlit.testing.v1 import AppTest
for name in {PAGES}:
    page = AppTest.from_file({str(router)!r}, default_timeout=120)
    page.session_state["page"] = name
    assert not page.run().exception, page.exception
assert "core.results.results" in sys.modules and not {{"torch", "transformers"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_a_read_only_dashboard_shows_results_and_offers_no_change(open_page, audit):
    run = audit(thresholds={"flip_rate": 0.1}).run.id
    Policy(read_only=True).adopt()
    pages = [open_page(name, run=run, view="all") for name in PAGES]
    offered = {
        each.label for page in pages for each in page.button if not each.disabled and not each.label.startswith(":blue")
    }
    assert offered <= {
        "Show me the replies",
        "The report",
        "See results",
        "Review",
        "Skip&ensp;:small[S]",
        "Replies&ensp;:small[V]",
    }
    assert not any(page.file_uploader or page.error for page in pages)
