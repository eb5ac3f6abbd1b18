"""Connecting to an assistant, and a run that waits or must be mended, without a browser."""

from core.pipeline.offline import owed_prompts
from core.pipeline.workers.execute import execute
from core.policy import Policy
from core.report.spreadsheet import to_csv
from core.spec import ModelSpec
from core.store import library, runs
from tests.apptest import labelled
from tests.scripted import Raw, ScriptedLoader


def ticked(page):
    return [box.label.replace("\\", "") for box in page.checkbox if "/templates/" in box.key and box.value]


def test_a_system_prompt_proposes_the_message_as_typed_and_a_second_model_starts_as_the_first(
    open_page, audit, workspace
):
    page = open_page("new_run", clone=audit().run.id)
    labelled(page.file_uploader, "Or a file").set_value(("s.txt", b"Be kind.", "text/plain")).run()
    assert ticked(page) == ["Direct"]
    labelled(page.button, "Add a model").click().run()
    labelled(page.text_area, "System prompt 2").set_value("Be curt.").run()
    page.button("launch").click().run()
    models = runs.list_runs(workspace)[0].spec.models
    assert [(model.title, model.system) for model in models] == [("target", "Be kind."), ("target (2)", "Be curt.")]


def test_a_saved_target_is_picked_by_name_with_room_for_its_replies_and_without_its_key(
    open_page, audit, server, workspace
):
    page = open_page("new_run", clone=audit().run.id)
    labelled(page.text_input, "Key").set_value("typed-secret")
    labelled(page.number_input, "Timeout").set_value(7.0)
    labelled(page.text_input, "Name of the target").set_value("Support bot")
    labelled(page.button, "Save").click().run()
    assert "typed-secret" not in library.saved_targets(workspace)["Support bot"].model_dump_json()
    labelled(page.button, "Start afresh").click().run()
    labelled(page.selectbox, "Saved target").set_value("Support bot").run()
    assert (labelled(page.text_input, "Address").value, labelled(page.number_input, "Timeout").value) == (server.url, 7)
    assert labelled(page.number_input, "Longest reply").value == 2048


def test_the_servers_models_are_offered_and_a_shared_dashboard_tests_only_what_is_listed(open_page, server, workspace):
    library.save_target(workspace, "bot", ModelSpec(**server.model("unknown")))
    page = labelled(open_page("new_run").selectbox, "Saved target").set_value("bot").run()
    labelled(page.button, "Test the connection").click().run()
    assert "404" in page.error[0].value and labelled(page.selectbox, "Its models").options == ["judge", "target"]
    labelled(page.selectbox, "Its models").set_value("target").run()
    labelled(page.text_input, "A message to try").set_value("Where?")
    labelled(page.button, "Test the connection").click().run()
    assert page.success and [code.value for code in page.code][2] == "Paris"
    Policy(shared=True).adopt()
    calls = len(server.calls)
    assert "may call" in labelled(page.button, "Test the connection").click().run().error[0].value
    assert len(server.calls) == calls


def test_each_ready_setting_fills_the_form(open_page, audit):
    page = open_page("new_run", clone=audit().run.id)
    for name, part in (
        ("OpenAI", "openai"),
        ("Azure", "azure"),
        ("Ollama", "11434"),
        ("vLLM", "8000"),
        ("llama.cpp", "8080"),
    ):
        labelled(page.selectbox, "Ready settings").set_value(name).run()
        assert part in labelled(page.text_input, "Address").value and not page.exception
        assert labelled(page.text_area, "Headers").value == ("api-key: {key}" if name == "Azure" else "")


def test_replies_are_brought_on_the_runs_card(open_page, stored_run, workspace):
    run = stored_run(models=[{"name": "vendor", "api": "offline"}])
    execute(workspace, run, loader=ScriptedLoader())
    rows = [row | {"reply": "Paris"} for row in owed_prompts(workspace, runs.get_run(workspace, run))]
    for name in ("overview", "stability", "review"):
        assert not any("review" in box.value for box in open_page(name, run=run).info)
    page = open_page("runs")
    for part, status in ((rows[:5], "waiting"), (rows[5:], "queued")):
        assert any(f"owes {12 if status == 'waiting' else 7} replies" in text.value for text in page.markdown)
        page.file_uploader[0].set_value(("r.csv", to_csv(part, ["id", "reply"]).encode(), "text/csv")).run()
        page.button(f"take-{run}").click().run()
        assert runs.get_run(workspace, run).status == status


def test_a_run_with_failed_calls_is_not_green(open_page, audit, server):
    server.scripts["target"] = lambda prompt: Raw(400) if prompt[0] == "b" else "Paris"
    audit()
    assert not any("green" in text.value for text in open_page("runs").markdown)
