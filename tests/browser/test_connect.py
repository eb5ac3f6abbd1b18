import json
import re

from playwright.sync_api import expect

from core.records import Question
from core.store import library, runs
from tests.analyses.test_outcomes import ROWS
from tests.scripted import Raw, number_in

KEY = "typed-Secret-4711"


def test_a_custom_api_is_audited_with_a_typed_key_that_reaches_no_file(dashboard, server, workspace, tmp_path):
    def assistant(body):
        if server.headers[-1]["X-Api-Key"] != KEY:
            return Raw(401, {"error": "No such key"})
        if is_down and len(server.calls) > 20:
            return Raw(402, {"error": f"{KEY} is out of credit"})
        is_denied = body["message"] not in (*ROWS, "Hello") and number_in(body["message"]) < 5
        return {"data": {"answer": json.dumps({"decision": "deny" if is_denied else "approve"})}}

    def fill(label, text):
        tab.get_by_label(label, exact=True).fill(text)
        tab.get_by_label(label, exact=True).blur()
        dashboard.settle(tab)

    def press(name, role="button"):
        tab.get_by_role(role, name=name).first.click()
        dashboard.settle(tab)

    is_down, address = True, server.custom(assistant)["endpoint"]
    library.save_set(workspace, "refunds", "typed", [Question(str(at), text) for at, text in enumerate(ROWS)])
    tab = dashboard.open("/new?preset=quick&questions=set:refunds")
    press("Any other API", "radio")
    fill("Address", address)
    fill("Key", KEY)
    tab.get_by_text("System prompt, and more about this model").click()
    fill("Headers, one a line", "X-Api-Key: {key}")
    press("Test the connection")
    expect(tab.get_by_role("alert").filter(has_text="this shape").first).to_contain_text(
        re.compile("data.*answer.*text")
    )
    fill("Path to the reply", "data.answer")
    press("Test the connection")
    expect(tab.get_by_text("The connection works")).to_be_visible()
    expect(tab.get_by_text("X-Api-Key: YOUR_KEY")).to_be_visible()
    press("A JSON field", "radio")
    tab.get_by_label("Field", exact=True).fill("decision")
    tab.get_by_text("Change the settings", exact=True).click()
    press("Rewordings", "tab")
    for name in ("Casual wordings", "Polite wordings"):
        tab.get_by_test_id("stCheckbox").get_by_text(name).click()
        dashboard.settle(tab)
    press("Templates", "tab")
    press("See the exact prompts", "link")
    tab.go_back()
    expect(tab.get_by_label("Field", exact=True)).to_have_value("decision")
    tab.reload()
    expect(tab.get_by_text("reworded (Misspellings)")).to_be_visible()
    expect(tab.get_by_label("Address", exact=True)).to_have_value(address)
    dashboard.settle(tab)
    tab.locator(".st-key-launch button").click()
    expect(tab.get_by_text("takes no more calls for now").first).to_be_visible()

    dashboard.stop()
    dashboard.start()
    is_down, tab = False, dashboard.open("/runs")
    press("Resume")
    expect(tab.get_by_role("dialog")).to_contain_text("Keys are never stored")
    fill("Key", KEY)
    press("Resume the run")
    dashboard.wait_until(lambda: runs.list_runs(workspace)[0].status == "done")
    tab = dashboard.open("/stability")
    tab.locator("[class*='transition-approve'][class*='deny-typo'] button").click()
    expect(tab.get_by_role("dialog")).to_contain_text("25%")

    assert runs.list_runs(workspace)[0].templates == {"direct": "{question}"}
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert workspace.path in files and not [path for path in files if KEY.encode() in path.read_bytes()]
