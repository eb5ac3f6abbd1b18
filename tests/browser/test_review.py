import re

import pytest
from playwright.sync_api import expect

from core.store import decisions, work

ROWS = [f"Who sold the car in lot {number}?" for number in range(8)]


@pytest.fixture
def run(server, audit, tmp_path):
    # The first six are flagged, since "bought" is the opposite of "sold", and they alone change the answer.
    texts = [row.replace("sold", "bought") for row in ROWS[:6]] + [row.replace("car", "automobile") for row in ROWS[6:]]
    lines = [f"{number},synonym,{text}" for number, text in enumerate(texts, 1)]
    (tmp_path / "own.csv").write_text("\n".join(["question,type,text", *lines]))
    server.scripts["target"] = lambda prompt: "Bartholomew" if "bought" in prompt else "Annabel"
    return audit(ROWS, perturbations=["repeat", "typo"], own_variants="own.csv").run.id


def card_of(tab):
    return re.search(r"st-key-card-(\w+)", tab.locator("[class*=st-key-card-]").get_attribute("class"))[1]


def choose(tab, label, option):
    tab.get_by_role("combobox", name=label).click()
    tab.get_by_role("option", name=option).click()


def test_five_variants_are_reviewed_by_keyboard_and_a_figure_follows(dashboard, run, workspace):
    figures = dashboard.open(f"/stability?run={run}")
    flip_rate = figures.locator("[class*=st-key-figure-flip_rate-None-synonym-0] button")
    expect(flip_rate).to_have_text(re.compile(r"^0% "))

    tab = dashboard.open(f"/review?run={run}&failed=meaning")

    def press(key, left):
        dashboard.settle(tab)
        tab.keyboard.type(key)
        expect(tab.get_by_text(f"· {left} in this list")).to_be_visible()

    expect(tab.locator("ins")).to_have_text("bought")
    expect(tab.get_by_text("“sold” became “bought”")).to_be_visible()
    expect(tab.get_by_text("Bartholomew")).to_have_count(0)
    press("v", 6)
    expect(tab.get_by_text("Bartholomew").first).to_be_visible()
    skipped = tab.locator("[class*=st-key-card-]").inner_text()
    press("s", 6)
    expect(tab.get_by_text(re.search(r"question \d", skipped)[0])).to_have_count(0)
    expect(tab.get_by_text("Bartholomew")).to_have_count(0)
    tab.get_by_placeholder("A note, if you like").fill("a fair swap")
    tab.keyboard.press("Enter")
    for key, left in zip("aaxaa", (5, 4, 3, 2, 1), strict=True):
        press(key, left)
    press("u", 2)
    tab.reload()
    expect(tab.get_by_text("4 variants decided, and 2 still flagged.")).to_be_visible()
    log = decisions.load_log(workspace, run)
    assert [each.decision for each in log] == ["accept", "accept", "reject", "accept", "accept", "undo"]
    assert [each.note for each in log[:2]] == ["a fair swap", ""]

    figures.reload()
    expect(flip_rate).to_have_text(re.compile(r"^60% "))  # Three accepted flips, and two variants that do not.
    figures.get_by_text("before review").click()
    expect(flip_rate).to_have_text(re.compile(r"^0% "))

    # With no pause after E, and with every shortcut among the letters.
    typed, before = " Exactly what? Could you say who else?", len(log)
    dashboard.settle(tab)
    tab.keyboard.type(f"e{typed}")
    for _ in range(2):
        tab.keyboard.press("Control+Enter")
    expect(tab.get_by_role("button", name="Get the replies")).to_be_visible()
    expect(tab.get_by_role("dialog")).to_have_count(0)
    rejected, accepted = decisions.load_log(workspace, run)[before:]
    old, new = (work.load_variant(workspace, run, each.variant).text for each in (rejected, accepted))
    assert new == old + typed

    before = len(decisions.load_log(workspace, run))
    tab.keyboard.type("Could you say, a day", delay=60)  # Words that are typed at the desk are no shortcuts.
    tab.get_by_role("button", name="More filters (1 on)").click()
    choose(tab, "Failed check", "any")
    expect(tab.get_by_text("· 3 in this list")).to_be_visible()
    tab.get_by_role("heading", name="Review", exact=True).click()
    expect(tab.get_by_role("combobox", name="Failed check")).to_be_hidden()
    expect(tab.locator("[class*=st-key-card-]")).not_to_contain_text(re.compile("Flagged|Accepted|passed|failed"))
    press("aau", 2)  # The second and third keys come before the page has answered.
    dashboard.settle(tab)
    assert [each.decision for each in decisions.load_log(workspace, run)[before:]] == ["accept"]

    tab.goto(f"/review?run={run}&view=accepted&only=synonym")
    tab.get_by_role("tab", name="Table").click()
    expect(tab.locator("ins", has_text="Exactly what")).to_be_visible()
    tab.get_by_text("Select all").click()
    tab.get_by_placeholder("A note, if you like").fill("all of them")
    tab.get_by_role("button", name=re.compile("Reject [67] selected")).click()
    expect(tab.get_by_text("About 100% of accepted variants are bad")).to_be_visible()
    dashboard.settle(tab)
    tab.keyboard.press("u")
    expect(tab.get_by_role("dialog")).to_contain_text(re.compile("reject, on [67] variants at once"))
    tab.get_by_role("button", name="Undo it").click()
    expect(tab.get_by_placeholder("A note, if you like")).to_have_value("")


def test_two_reviewers_at_once_share_the_queue_and_cannot_overturn_each_other_unknowingly(dashboard, run, workspace):
    def desk(name, address):
        tab = dashboard.open(f"/review?run={run}{address}")
        tab.get_by_label("Reviewer").fill(name)
        tab.keyboard.press("Enter")
        dashboard.settle(tab)
        return tab

    def press(tab, key, shown):
        dashboard.settle(tab)
        tab.keyboard.press(key)
        expect(tab.get_by_text(shown)).to_be_visible()

    def log():
        return [(each.who, each.decision) for each in decisions.load_log(workspace, run)]

    kim, lee = desk("Kim", "&only=synonym&answer=unchanged"), desk("Lee", "&only=synonym&answer=unchanged")
    assert card_of(kim) != card_of(lee)
    kim.get_by_text("The review log").click()
    press(kim, "a", "Lee has this card open too")  # It is the last.
    assert card_of(kim) == card_of(lee)
    press(kim, "x", "No variant fits these filters")
    press(lee, "a", "Meanwhile, Kim rejected this variant")
    lee.keyboard.type("axu")
    dashboard.settle(lee)
    assert log() == [("Kim", "accept"), ("Kim", "reject")]
    lee.get_by_role("button", name="Leave it").click()

    lee.get_by_role("tab", name="Second opinion").click()
    expect(lee.get_by_text("· 2 in this list")).to_be_visible()
    expect(lee.get_by_text("Kim")).to_have_count(0)
    press(lee, "a", "· 1 in this list")
    press(lee, "a", "Kim and Lee agree on 1 of 2 variants")
    lee.get_by_role("button", name="Settle: accept").click()
    expect(lee.get_by_text("Still to settle: 0")).to_be_visible()
    with kim.expect_download() as download:  # From a page that was drawn before Lee's decisions.
        kim.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text().count("Lee") == 3

    lee.get_by_role("tab", name="Check the scorer").click()
    expect(lee.get_by_text("Same or changed?")).to_be_visible()
    press(lee, "x", "1 label so far")
    lee.reload()
    expect(lee.get_by_text("Annabel").first).to_be_visible()
    expect(lee.get_by_text("Undo: label changed, on the replies to")).to_be_visible()
    press(lee, "u", "Undo this?")
    lee.get_by_role("button", name="Undo it").click()
    expect(lee.get_by_text("1 label so far")).to_have_count(0)
    press(lee, "y", "1 label so far")
    assert log()[-3:] == [("Lee", "changed"), ("Lee", "undo"), ("Lee", "changed")]


def test_variants_are_previewed_before_launch_and_a_type_can_be_defined(dashboard, workspace):
    tab = dashboard.open("/new")
    tab.get_by_text("Change the settings", exact=True).click()
    tab.get_by_role("tab", name="Rewordings").click()
    for name, calls in (("Casual wordings", 320), ("Synonyms", 240)):
        tab.get_by_test_id("stCheckbox").get_by_text(name).click()
        expect(tab.get_by_text(f"{calls} to the audited models")).to_be_visible()
    dashboard.settle(tab)
    tab.get_by_role("button", name="Preview the variants").click()
    preview = tab.get_by_role("group", name="Preview")
    expect(preview).to_contain_text("Accepted", timeout=180_000)  # A new worker first loads the checks' models.
    expect(preview.get_by_text("Accepted")).to_have_count(3)
    assert workspace.rows("SELECT count(*) FROM responses WHERE run NOT LIKE 'demo%'")[0][0] == 0

    tab.get_by_role("button", name="Define a type of your own").click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_role("combobox").fill("legalese")
    tab.keyboard.press("Enter")
    dashboard.settle(tab)
    dialog.get_by_label("Rules, one a line").fill("Write as a contract would.")
    dialog.get_by_role("button", name="Save this type").click()
    expect(tab.get_by_role("checkbox", name="legalese")).to_be_checked()
    expect(tab.get_by_text("320 to the audited models")).to_be_visible()
    tab.goto("/runs")
    expect(tab.get_by_text("There are no runs of your own yet.")).to_be_visible()
