import pytest
from playwright.sync_api import expect

from core.records import Question
from core.store import library

pytestmark = pytest.mark.slow

FILE = """Model risk review,Second line,Draft,Internal
Nr,Frage,Klausel,Soll
1,Is there a notice period?,Either party may end this on 45 days of notice.,Yes
2,Is insurance mentioned?,The tenant shall keep the garden tidy.,No
"""


def choose(dashboard, tab, label, option):
    tab.get_by_role("combobox", name=label).click()
    tab.get_by_role("option", name=option).click()
    dashboard.settle(tab)


def test_a_misread_file_is_mended_in_the_preview_and_a_double_click_deletes_one_set(dashboard, workspace):
    for name in ("oldest", "older"):
        library.save_set(workspace, name, "", [Question("1", "Why?")])
    tab = dashboard.open("/questions")
    tab.locator("input[type=file]").set_input_files({"name": "c.csv", "mimeType": "text/csv", "buffer": FILE.encode()})
    choose(dashboard, tab, "Header row", "2: Nr | Frage")
    expect(tab.get_by_text('"Nr", "Klausel", "Soll" hold data')).to_be_visible()
    choose(dashboard, tab, "Role of Klausel", "Context")
    choose(dashboard, tab, "Role of Soll", "Reference answers")
    choose(dashboard, tab, "Role of Nr", "Not needed")
    expect(tab.get_by_text("not used")).to_have_count(0)
    tab.get_by_role("button", name="Save only").click()
    dashboard.settle(tab)
    saved = library.load_set(workspace, "c")[1]
    assert (saved.context, saved.references) == ("The tenant shall keep the garden tidy.", ["No"])

    choose(dashboard, tab, "Question set", "older (")
    tab.get_by_role("button", name="Delete").click()
    box = tab.get_by_role("button", name="Delete this set").bounding_box()
    for pause in (150, 1000, 0):
        tab.mouse.click(box["x"] + 20, box["y"] + 10)
        tab.wait_for_timeout(pause)
    dashboard.settle(tab)
    assert [own.name for own in library.question_sets(workspace)] == ["c", "oldest"]
