from playwright.sync_api import expect

from tests.analyses.test_outcomes import FIELD, KEYS, ROWS, assistant


def test_an_outcome_is_tried_before_launch_and_a_transition_opens_its_replies(dashboard, server, audit):
    server.scripts["target"] = assistant
    run = audit(ROWS, outcome=FIELD, **KEYS).run.id
    tab = dashboard.open(f"/stability?run={run}")
    tab.locator("[class*='transition-approve'][class*='deny-typo'] button").click()
    expect(tab.get_by_role("dialog")).to_contain_text("25%")
    expect(tab.get_by_role("dialog")).to_contain_text("Outcome: deny")

    tab = dashboard.open(f"/new?clone={run}")
    tab.get_by_role("button", name="Try it on a few replies").click()
    expect(tab.get_by_text("An outcome was read from 5 of 5 replies.")).to_be_visible()
