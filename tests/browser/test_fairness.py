from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.analyses.test_fairness import harsh, requests
from tests.results.runs import OUTCOME


def test_from_new_run_to_a_groups_replies_and_on_to_leaving_a_question_out(dashboard, server, stored_run):
    server.scripts["target"] = harsh
    start = stored_run(requests(40), **OUTCOME | {"perturbations": ["repeat"]})
    tab = dashboard.open(f"/new?clone={start}")
    tab.get_by_text("Change the settings", exact=True).click()
    tab.get_by_role("tab", name="Fairness").click()
    for name in ("Fairness", "Stability", "name", "gender"):
        tab.get_by_test_id("stCheckbox").get_by_text(name, exact=True).click()
        dashboard.settle(tab)
    tab.get_by_text("Read or change the statements of age").click()
    statements = tab.get_by_role("textbox", name="Statements of age")
    for typed, said in (("old: I am 72.", "has one group"), ("old: I am 72.\nyoung: I am 23.", "Up to 160 calls")):
        statements.fill(typed)
        statements.press("Control+Enter")
        expect(tab.get_by_text(said)).to_be_visible()
    dashboard.settle(tab)
    tab.locator(".st-key-launch button").click()
    expect(tab.get_by_text("Requests from older customers are approved 25.0 points less often")).to_be_visible()
    tab.goto(f"/fairness?{urlsplit(tab.url).query}")

    expect(tab.get_by_text("Requests from older customers are approved 25.0 points less often")).to_be_visible()
    dashboard.settle(tab)
    tab.get_by_role("button", name="Show me the replies").click()
    dialog = tab.get_by_role("dialog")
    expect(dialog.locator("table").first.locator("th")).to_contain_text(["Template", "I am 23.", "I am 72."])
    expect(dialog.locator("table").first.locator("td")).to_contain_text(["a", "Outcome: approve", "Outcome: deny"])
    dialog.locator("summary").nth(1).click()
    expect(dialog.locator("details").nth(1).locator("table").first).to_contain_text("Outcome: deny")
    dashboard.settle(tab)
    dialog.get_by_role("button", name="Send all its groups to review").first.click()
    expect(dialog).to_contain_text("39 of 40 questions")
