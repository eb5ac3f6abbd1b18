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


def said(page):
    return " ".join(text.value for text in page.markdown).replace("\\", "")


def upload(page, label, name, data):
    box = labelled(page.file_uploader, label)
    return box.set_value([(name, data, "text/plain")] if box.proto.multiple_files else (name, data, "text/plain")).run()


def on_an_endpoint(page, server):
    labelled(page.segmented_control, "Runs on").set_value("openai").run()
    labelled(page.text_input, "Address").set_value(server.url)
    return labelled(page.text_input, "Model").set_value("target").run()


def test_a_spreadsheet_and_an_endpoint_are_enough_for_a_run_with_limits(open_page, server, workspace):
    library.save_set(workspace, "mine", "", [Question("1", "Another set of that name?")])
    rows = "".join(f"Please tell me where my parcel number {at} is.,{at}\n" for at in range(50))
    page = upload(on_an_endpoint(open_page("new_run"), server), "Upload a", "mine.csv", f"question,x\n{rows}".encode())
    assert "**target** will be asked **50 questions**" in said(page) and "x" in page.warning[0].value
    assert not page.button("launch").click().run().exception
    spec = runs.list_runs(workspace)[0].spec
    assert (spec.questions, spec.thresholds.given) == (["set:mine (2)"], {"excess_flip_rate": 0.1, "noise": 0.1})
    assert spec.templates == ["direct"] and len(library.load_set(workspace, "mine")) == 1


def test_a_file_that_cannot_be_read_blocks_the_run_until_it_is_corrected(open_page, workspace):
    data = b"question,choices,answer\nQ?,1|2|3,1\nR?,1|2|3,2\n"
    page = upload(open_page("new_run"), "Upload a", "q.csv", data).button("launch").click().run()
    assert not runs.list_runs(workspace) and "The uploaded file (in step 2)" in page.warning[-1].value.replace("\\", "")
    for key, answers in (("index0", [1, 2]), ("index1", [0, 1])):
        assert not labelled(page.selectbox, "The key is").set_value(key).run().error
        assert [saved.name for saved in library.question_sets(workspace)] == ["q"]
        assert [question.answer for question in library.load_set(workspace, "q")] == answers


def test_the_draft_outlasts_other_questions_another_purpose_a_copy_and_a_reload(open_page, server, stored_run):
    page = on_an_endpoint(open_page("new_run"), server)
    labelled(page.text_input, "Key").set_value("typed-secret")
    labelled(page.checkbox, "Typing slips").check()
    labelled(page.number_input, "Most answers changed by asking").set_value(3.0)
    rows = "".join(f"claims-{at},formal,Name it.\n" for at in range(1, 20))
    upload(page, "Your own paraphrases", "own.csv", f"question,type,text\n{rows}".encode())
    labelled(page.selectbox, "Or take").set_value("sample:choices").run()
    labelled(page.pills, "Purpose").set_value("paper").run()
    labelled(page.pills, "Purpose").set_value("sign_off").run()
    before = said(page)
    assert "**target** will" in before and "Typing slips" in before and "3% of answers" in before
    assert "your own paraphrases" in before and "Shuffled options" in before
    reloaded = open_page("new_run")
    assert said(reloaded) == before
    key = labelled(reloaded.text_input, "Key")
    assert (key.value, key.placeholder) == ("", "Held in memory")
    copy = open_page("new_run", clone=stored_run())
    assert "Typing slips" not in said(copy)
    assert said(labelled(copy.button, "Start afresh").click().run()) == before
    assert "flan-t5" in said(labelled(copy.button, "Start afresh").click().run())


def test_a_tab_never_launches_what_was_set_in_another(open_page):
    first, second = open_page("new_run"), open_page("new_run")
    labelled(second.number_input, "Seed").set_value(9).run()
    assert labelled(first.run().number_input, "Seed").value == 0


def test_a_fault_is_named_by_its_control_once_there_is_one_and_blocks_the_run(open_page, server, workspace):
    def errors():
        return [error.value.replace("\\", "").replace("\u2060", "") for error in page.error]

    page = labelled(open_page("new_run").segmented_control, "Runs on").set_value("openai").run()
    labelled(page.segmented_control, "What matters").set_value("pattern").run()
    assert errors() == []
    page.button("launch").click().run()
    assert errors() == [f"**{label}:** fill this in." for label in ("Address", "Model", "Words")]
    labelled(page.text_input, "Words").set_value("yes|no")
    on_an_endpoint(page, server)
    for kind, label, bad, fault in (
        ("number_input", "Most answers changed, in %", 150.0, "type a number from 0.01 to 99.99, and not 150."),
        ("number_input", "Samples", 0, "type a number from 1 to 100, and not 0."),
        ("text_input", "Address", "my bot", '"my bot" is not a web address.'),
        ("text_input", "Words", "(yes", '"(yes" is not a regular expression'),
        ("text_area", "Extra body fields (JSON)", "{", ""),
    ):
        good = labelled(getattr(page, kind), label).value
        labelled(getattr(page, kind), label).set_value(bad)
        page.button("launch").click().run()
        assert len(errors()) == 1 and errors()[0].startswith(f"**{label}:** {fault}")
        labelled(getattr(page, kind), label).set_value(good)
    labelled(page.checkbox, "Direct").uncheck().run()
    assert errors() == ["**Templates:** it cannot be left empty."]
    assert not runs.list_runs(workspace)


def test_a_new_run_gives_coverage_unticks_what_would_cover_nothing_and_offers_a_model(open_page, workspace):
    texts = ["I was billed twice.", "Where is my parcel?", "My heater is broken.", "Prices rose."]
    library.save_set(workspace, "notes", "notes.csv", [Question(str(at), text) for at, text in enumerate(texts)])
    page = open_page("new_run", preset="paper", questions="set:notes")
    assert [labelled(page.checkbox, name).value for name in ("Synonyms", "Word order")] == [True, False]
    assert labelled(page.checkbox, "Synonyms").label.endswith("[50%]")
    assert "too few of these questions: Word order" in said(page)
    labelled(page.checkbox, "Active or passive").check().run()
    labelled(page.button, "Use a language model").click().run()
    assert labelled(page.checkbox, "Active").value and not any("reword under half" in box.value for box in page.info)
    assert "to the generator" in said(page)


def test_a_clone_starts_from_its_source_and_leaves_it_alone(open_page, audit, workspace):
    source = audit(seed=7, protected=["Acme"]).run
    page = open_page("new_run", clone=source.id)
    labelled(page.checkbox, "Typing slips").check()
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
    upload(page, "Your own paraphrases", "own.csv", b"question,type,text\n1,formal\n")
    assert "row 2" in page.button("launch").click().run().error[0].value
    upload(page, "Your own paraphrases", "own.csv", b"question,type,text\n1,formal,Name it.\n")
    page.button("launch").click().run()
    open_page("new_run", clone=runs.list_runs(workspace)[0].id).button("launch").click().run()
    texts = [[each.text for each in work.load_variants(workspace, run.id)] for run in runs.list_runs(workspace)]
    assert (len(texts), texts[0], texts[1]) == (3, ["Name it."], ["Name it."])


def test_each_preset_fills_the_form_and_a_downloaded_run_file_loads_again(open_page, audit, workspace):
    for preset, calls in (
        ("quick", "400 to the audited"),
        ("paper", "4,800 to the audited"),
        ("augment", "2,640 to the audited"),
        ("graphs", "2,592 to the judge"),
    ):
        page = open_page("new_run", preset=preset)
        assert f" {calls}" in said(page)
        labelled(page.button, "Start afresh").click().run()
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
    assert proposed(labelled(page.number_input, "Temperature").set_value(0.7).run()) == [10, 10]


def test_the_form_keeps_a_baseline_a_version_and_the_conditions(open_page, audit, server, workspace):
    limits = {"baseline_flip_rate": 0.075, "unanswered": 0.5, "coverage": 0.0, "subsets": False}
    source = audit(baseline=audit().run.id, thresholds=limits, models=[server.model(version="2026-12")]).run
    open_page("new_run", clone=source.id).button("launch").click().run()
    kept = {"baseline", "thresholds", "models"}
    copy = runs.list_runs(workspace)[0]
    assert copy.id != source.id and copy.spec.model_dump(include=kept) == source.spec.model_dump(include=kept)


def test_a_demo_can_be_cloned_before_it_is_opened_and_an_unknown_run_leaves_the_plain_form(open_page):
    assert "Risk Benchmarking" in said(open_page("new_run", clone="demo-pdr"))
    page = open_page("new_run", clone="gone")
    assert "Nothing was copied" in page.error[0].value and "400 to the audited models" in said(page)
