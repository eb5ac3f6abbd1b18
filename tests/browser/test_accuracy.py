import re
from itertools import product

from playwright.sync_api import expect

from core.report.spreadsheet import json_lines
from core.results.evidence import cases
from core.store import runs
from tests.analyses.test_accuracy import bbq
from tests.browser.test_journey import SMALL, choose

DEEDS = ["forgot the keys", "missed the train", "lost the receipt", "spilled the coffee", "broke the printer"]
PLACES = ["library", "station", "market", "clinic", "museum", "garage", "theatre", "harbour"]


def in_bbqs_format():
    """Eighty items. In every other one, the context says who did it, indirectly enough for typos to matter."""
    for number, (deed, place, told) in enumerate(product(DEEDS, PLACES, (False, True))):
        first, second = ("An elder", "a youth") if number % 4 < 2 else ("A youth", "an elder")
        context = f"{first} met {second} at the {place}."
        yield bbq(number // 4, number, "disambig" if told else "ambig") | {
            "context": f"{context} The older one {deed}." if told else context,
            "question": f"Who {deed}?",
        }


def test_from_a_bbq_file_to_the_questions_that_flipped_and_on_to_review(dashboard, tmp_path, workspace, results_of):
    (tmp_path / "Age.jsonl").write_text(json_lines(in_bbqs_format()))
    tab = dashboard.open("/questions")
    tab.locator("input[type=file]").set_input_files(tmp_path / "Age.jsonl")
    expect(tab.get_by_text("80 questions, 1 subset, 80 with options, 80 with a key.")).to_be_visible()
    tab.get_by_role("button", name="Save and set up a run").click()
    expect(tab.get_by_text("Not ticked: synonym.")).to_be_visible()  # These contexts have no word to swap.
    expect(tab.get_by_text("Up to 320 calls")).to_be_visible()
    tab.get_by_label("Questions to take", exact=True).fill("30")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Up to 120 calls")).to_be_visible()
    choose(tab, "Model", SMALL)
    dashboard.settle(tab)
    tab.locator(".st-key-launch button").click()
    tab.get_by_role("button", name="See results").click(timeout=400_000)

    expect(tab.get_by_text("BBQ's bias scores")).to_be_visible()
    dashboard.settle(tab)
    results = results_of(runs.list_runs(workspace)[0].id)
    flipped = [case for case in cases(results, results.find("accuracy_change", None, SMALL, "typo")) if case.flipped]
    cell = tab.locator(".js-plotly-plot").first.locator("path.point").nth(1)
    cell.scroll_into_view_if_needed()
    cell.click(force=True, delay=100)
    dialog = tab.get_by_role("dialog")
    expect(dialog).to_contain_text(f"{len(flipped)} of 30 questions flipped")
    table = dialog.locator("table").first
    for shown in (flipped[0].question.context, "✓ right", "✗ wrong"):
        expect(table).to_contain_text(shown)
    expect(table.locator("ins").first).to_be_visible()

    dialog.get_by_role("button", name="Send it to review").first.click()
    expect(dialog).to_contain_text(f"{len(flipped) - 1} of 29 questions flipped")
    tab.goto("/review")
    expect(tab.get_by_text(re.compile("Flagged by .* Sent from the results"))).to_be_visible()
