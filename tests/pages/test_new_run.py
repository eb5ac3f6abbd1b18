"""New run, without a browser."""

from core.pipeline.planning import plan
from core.pipeline.planning.cloning import spec_in_workspace
from core.records import Question
from core.store import library, runs, work
from tests.apptest import labelled

FILLED_IN = {"questions", "limit", "custom_templates"}


def test_bad_rows_and_an_ambiguous_key_wait_for_the_analyst(open_page, workspace):
    page = open_page("questions")
    data = b"question,choices,answer\nQ?,1|2|3,1\nR?,1|2|3,2\nS?,1|2|3,9\n"
    assert "ambiguous" in page.file_uploader[0].set_value([("q.csv", data, "text/csv")]).run().error[0].value
    assert "row 4" in labelled(page.selectbox, "The key is").set_value("index0").run().error[0].value
    labelled(page.checkbox, "Go on without this row").check().run()
    labelled(page.button, "Save only").click().run()
    assert [each.answer for each in library.load_set(workspace, "q")] == [1, 2]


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


def test_the_form_proposes_the_excess_and_the_noise_for_a_model_that_may_disagree_with_itself(open_page):
    def proposed(page):
        return [labelled(page.number_input, f"Most answers changed {how}").value for how in ("beyond", "by asking")]

    page = open_page("new_run")
    assert proposed(page) == [None, None]
    assert proposed(labelled(page.number_input, "Temperature").set_value(0.7).run()) == [5, 10]
    page = open_page("new_run")
    assert proposed(
        next(own for own in page.segmented_control if own.key.endswith("models-0-at")).set_value("openai").run()
    ) == [5, 10]


def test_the_form_keeps_a_baseline_a_version_and_the_conditions(open_page, audit, server, workspace):
    limits = {"baseline_flip_rate": 0.075, "unanswered": 0.5, "coverage": 0.0, "subsets": False}
    source = audit(baseline=audit().run.id, thresholds=limits, models=[server.model(version="2026-12")]).run
    open_page("new_run", clone=source.id).button("launch").click().run()
    kept = {"baseline", "thresholds", "models"}
    copy = runs.list_runs(workspace)[0]
    assert copy.id != source.id and copy.spec.model_dump(include=kept) == source.spec.model_dump(include=kept)
