import re

from playwright.sync_api import expect

from core.store import decisions

ROWS = [f"Who sold the car in lot {number}?" for number in range(8)]


def test_five_variants_are_reviewed_by_keyboard_and_a_figure_follows(dashboard, server, audit, workspace, tmp_path):
    # The first six are flagged, since "bought" is the opposite of "sold", and they alone change the answer.
    texts = [row.replace("sold", "bought") for row in ROWS[:6]] + [row.replace("car", "automobile") for row in ROWS[6:]]
    lines = [f"{number},synonym,{text}" for number, text in enumerate(texts, 1)]
    (tmp_path / "own.csv").write_text("\n".join(["question,type,text", *lines]))
    server.scripts["target"] = lambda prompt: "Bartholomew" if "bought" in prompt else "Annabel"
    run = audit(ROWS, perturbations=["repeat"], own_variants="own.csv").run.id

    figures = dashboard.open(f"/stability?run={run}")
    flip_rate = figures.locator("[class*=st-key-figure-flip_rate-None-synonym-0] button")
    expect(flip_rate).to_have_text(re.compile(r"^0% "))

    tab = dashboard.open(f"/review?run={run}&failed=meaning")

    def press(key, left):
        dashboard.settle(tab)
        tab.keyboard.press(key)
        expect(tab.get_by_text(f"· {left} in this list")).to_be_visible()

    expect(tab.get_by_text("“sold” became “bought”")).to_be_visible()
    expect(tab.get_by_text("Bartholomew")).to_have_count(0)
    press("v", 6)
    expect(tab.get_by_text("Bartholomew").first).to_be_visible()
    skipped = tab.locator("[class*=st-key-card-]").inner_text()
    press("s", 6)
    expect(tab.get_by_text(re.search(r"question \d", skipped)[0])).to_have_count(0)
    expect(tab.get_by_text("Bartholomew")).to_have_count(0)
    tab.get_by_placeholder("A note, if you like").fill("a fair swap")
    tab.keyboard.press("Tab")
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

    press("e", 2)
    tab.get_by_role("dialog").get_by_label("Question").fill("By whom was the car sold?")
    tab.keyboard.press("Control+Enter")
    expect(tab.get_by_role("button", name="Get their replies")).to_be_visible()

    tab.goto(f"/review?run={run}&view=accepted")
    tab.get_by_role("tab", name="Table").click()
    expect(tab.get_by_role("button", name="Reject 0 selected")).to_be_visible()
    dashboard.settle(tab)
    tab.locator("[data-testid=stDataFrame]").first.click(position={"x": 18, "y": 18})
    tab.get_by_role("button", name="Reject 6 selected").click()
    expect(tab.get_by_text("About 100% of accepted variants are bad")).to_be_visible()


def test_variants_are_previewed_before_launch_and_a_type_can_be_defined(dashboard, workspace):
    tab = dashboard.open("/new")
    tab.get_by_text("synonym", exact=True).click()
    expect(tab.get_by_text("240 to the audited models")).to_be_visible()
    tab.get_by_role("button", name="Preview the variants").click()
    expect(tab.get_by_role("group", name="Preview").get_by_text("Accepted")).to_have_count(3)
    assert workspace.rows("SELECT count(*) FROM responses")[0][0] == 0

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
