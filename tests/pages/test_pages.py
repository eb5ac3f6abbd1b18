"""Page logic, without a browser."""

import subprocess
import sys
from itertools import product

import pytest

from core.assets import ROOT
from core.pipeline.planning import plan
from core.pipeline.planning.cloning import spec_in_workspace
from core.policy import Policy
from core.records import Question
from core.review.log import standing
from core.store import decisions, library, runs, work
from tests.analyses.test_accuracy import bbq
from tests.apptest import PAGES, labelled
from tests.scripted import choice_rows

FILLED_IN = {"questions", "limit", "custom_templates"}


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


def test_bad_rows_and_an_ambiguous_key_wait_for_the_analyst(open_page, workspace):
    page = open_page("questions")
    data = b"question,choices,answer\nQ?,1|2|3,1\nR?,1|2|3,2\nS?,1|2|3,9\n"
    assert "ambiguous" in page.file_uploader[0].set_value([("q.csv", data, "text/csv")]).run().error[0].value
    assert "row 4" in labelled(page.selectbox, "The key is").set_value("index0").run().error[0].value
    labelled(page.checkbox, "Go on without this row").check().run()
    labelled(page.button, "Save only").click().run()
    assert [each.answer for each in library.load_set(workspace, "q")] == [1, 2]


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


def test_the_proposed_run_is_about_300_calls(open_page):
    assert any("320 to the audited models" in each.value for each in open_page("new_run").markdown)


def test_a_new_run_gives_coverage_unticks_what_would_cover_nothing_and_offers_a_model(open_page, workspace):
    texts = ["I was billed twice.", "Where is my parcel?", "My heater is broken.", "Prices rose."]
    library.save_set(workspace, "notes", "notes.csv", [Question(str(at), text) for at, text in enumerate(texts)])
    page = open_page("new_run", preset="paper", questions="set:notes")
    ticks = {name: labelled(page.checkbox, f"**{name}").value for name in ("synonym", "word")}
    assert ticks == {"synonym": True, "word": False}
    assert any("Rules reword about 25%" in each.value for each in page.markdown)
    assert any("Not ticked: word_order" in each.value.replace("\\", "") for each in page.info)
    labelled(page.checkbox, "**voice").check().run()
    labelled(page.button, "Use a language model").click().run()
    assert labelled(page.checkbox, "**voice").value and not any("reword under half" in each.value for each in page.info)
    assert any("to the generator" in each.value for each in page.markdown)


def test_a_clone_starts_from_its_source_and_leaves_it_alone(open_page, audit, workspace):
    source = audit(seed=7, protected=["Acme"]).run
    page = open_page("new_run", clone=source.id)
    labelled(page.checkbox, "**keyboard").check()
    assert not page.button("launch").click().run().exception
    clone, unchanged = runs.list_runs(workspace)
    assert (unchanged, clone.status, clone.templates) == (source, "queued", source.templates)
    assert (clone.spec.seed, clone.spec.protected, clone.spec.models) == (7, ["Acme"], source.spec.models)
    assert clone.spec.perturbations == ["repeat", "typo", "keyboard"]


def test_an_unreachable_endpoint_is_refused_on_the_form(open_page, audit, server, workspace):
    page = open_page("new_run", clone=audit().run.id)
    server.close()
    assert "cannot be reached" in page.button("launch").click().run().error[0].value
    assert len(runs.list_runs(workspace)) == 1


def test_a_template_is_saved_only_with_its_placeholder(open_page, workspace):
    page = open_page("templates")
    page.text_input("draft-name").set_value("support")
    page.text_area("draft").set_value("Hello")
    assert "has no" in page.button("save").click().run().error[0].value
    page.text_area("draft").set_value("Hello {0} {question}")
    page.button("save").click().run()
    assert library.own_templates(workspace) == {"support": "Hello {0} {question}"}
    assert not labelled(open_page("new_run").checkbox, "support").value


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


def test_uploaded_paraphrases_join_the_run_and_its_clones_and_a_bad_file_blocks_it(
    open_page, audit, workspace, monkeypatch
):
    monkeypatch.setattr(plan, "check_model", lambda *args: None)
    page = open_page("new_run", clone=audit().run.id)
    page.file_uploader[1].set_value(("own.csv", b"question,type,text\n1,formal\n", "text/csv"))
    assert "row 2" in page.button("launch").click().run().error[0].value
    page.file_uploader[1].set_value(("own.csv", b"question,type,text\n1,formal,Name it.\n", "text/csv"))
    page.button("launch").click().run()
    open_page("new_run", clone=runs.list_runs(workspace)[0].id).button("launch").click().run()
    texts = [[each.text for each in work.load_variants(workspace, run.id)] for run in runs.list_runs(workspace)]
    assert (len(texts), texts[0], texts[1]) == (3, ["Name it."], ["Name it."])


def test_a_read_only_dashboard_shows_results_and_offers_no_change(open_page, audit):
    run = audit(thresholds={"flip_rate": 0.1}).run.id
    Policy(read_only=True).adopt()
    pages = [open_page(name, run=run, view="all") for name in PAGES]
    offered = {
        each.label for page in pages for each in page.button if not each.disabled and not each.label.startswith(":blue")
    }
    assert offered <= {
        "Show me the replies",
        "See results",
        "Review",
        "Skip&ensp;:small[S]",
        "Replies&ensp;:small[V]",
        "Each figure against its limit",
    }
    assert not any(page.file_uploader or page.error for page in pages)


def test_each_preset_fills_the_form_and_a_downloaded_run_file_loads_again(open_page, audit, workspace):
    for preset, calls in (
        ("quick", "60 to the audited"),
        ("paper", "4,800 to the audited"),
        ("augment", "2,640 to the audited"),
        ("graphs", "2,592 to the judge"),
    ):
        assert any(f" {calls}" in each.value for each in open_page("new_run", preset=preset).markdown)
    source, page = (
        audit(seed=7, thresholds={"flip_rate": 0.07}, search={"budget": 2, "types": ["typo"]}).run,
        open_page("new_run"),
    )
    page.file_uploader[0].set_value(
        ("a.toml", spec_in_workspace(workspace, source).to_toml().encode(), "text/plain")
    ).run()
    page.button("launch").click().run()
    again = runs.list_runs(workspace)[0].spec
    assert again.model_dump(exclude=FILLED_IN) == source.spec.model_dump(exclude=FILLED_IN)


def test_the_demo_can_be_reviewed_and_reset_and_its_decisions_stay_with_it(open_page, workspace):
    page = labelled(open_page("review").button, "Reject").click().run()
    (decision,) = decisions.load_log(workspace, "demo")
    assert not decisions.log_of_pairs(workspace, [decision.pair])
    labelled(page.button, "Reset its review").click().run()
    assert not standing(decisions.load_log(workspace, "demo"))
