import csv
import re

import pandas as pd
from playwright.sync_api import expect

from core.analyses.wording import starred
from core.pipeline.planning.sources import SAMPLES
from core.store import library, runs, work

SMALL = "google/flan-t5-small"


def choose(tab, label, option):
    box = tab.get_by_role("combobox", name=re.compile(rf"\b{label}$"))
    box.click()
    box.fill(option)
    tab.get_by_role("option", name=option, exact=True).click()


def test_from_an_uploaded_spreadsheet_to_the_replies_behind_a_pdr(dashboard, tmp_path, workspace, results_of):
    questions = tmp_path / "Our questions.xlsx"
    pd.read_csv(SAMPLES["general"], dtype=str, keep_default_na=False).to_excel(questions, index=False)
    tab = dashboard.open("/")
    tab.get_by_role("link", name="Set up your own run").click()
    tab.get_by_label("Upload a spreadsheet").locator("input[type=file]").set_input_files(questions)
    expect(tab.get_by_text("Check how it was read")).to_be_visible()
    tab.get_by_role("radio", name="Measure PDR").click()
    tab.get_by_text("Change the settings", exact=True).click()
    tab.get_by_role("tab", name="Size and sampling").click()
    dashboard.settle(tab)
    tab.get_by_label("Questions to take", exact=True).fill("20")
    tab.get_by_role("tab", name="Rewordings").click()
    dashboard.settle(tab)
    for name in ("Synonyms", "Word order"):
        if (box := tab.get_by_role("checkbox", name=name)).is_checked():
            box.press("Space")
            dashboard.settle(tab)
    expect(tab.get_by_text("160 to the audited models")).to_be_visible()
    tab.get_by_role("tab", name="Scoring").click()
    for role in ("Model", "Judge"):
        choose(tab, role, SMALL)
        dashboard.settle(tab)
    tab.locator(".st-key-launch button").click()
    expect(tab.get_by_text(re.compile(r"Asking .* of \d+ calls, [\d.]+ a second, about"))).to_be_visible(
        timeout=400_000
    )
    expect(tab.get_by_text(re.compile(r"On .+: [\d.]+ GB of memory in use, [\d,]+ tokens a second"))).to_be_visible()

    tab.close()
    dashboard.stop()
    dashboard.start()
    dashboard.wait_until(lambda: not runs.list_runs(workspace)[0].active)
    tab = dashboard.open("/")
    expect(tab.get_by_text("Verdict: fail")).to_be_visible()
    tab.get_by_role("link", name="PDR, templates").click()

    (run,) = runs.list_runs(workspace)
    results = results_of(run.id)
    assert (run.status, len(results.questions), results.design.models) == ("done", 20, [SMALL])
    expect(tab.get_by_text("PDR by embedding", exact=True)).to_be_visible()
    assert results.find("pdr", "judge", SMALL, "typo").value is not None
    assert (
        results.find("drift", "embedding", SMALL, "repeat").value
        < results.find("drift", "embedding", SMALL, "typo").low
    )
    pdr = results.find("pdr", "embedding", SMALL, "typo")
    cell = tab.locator(".st-key-figure-pdr-embedding-typo-0-None-pdr-embedding-types button")
    expect(cell).to_contain_text(starred(results, pdr))
    cell.click()

    dialog = tab.get_by_role("dialog")
    expect(dialog).to_contain_text(f"PDR: {starred(results, pdr)}")
    expect(dialog.locator("ins").first).to_be_visible()
    replies = {" ".join(each.split()) for each in work.load_responses(workspace, run.id)["answer"]}
    shown = [" ".join(each.split()) for each in dialog.locator("table").first.locator("td [title]").all_inner_texts()]
    assert len(shown) == 4 and set(shown) <= replies | {"(no answer)"}
    expect(dashboard.open(tab.url).get_by_role("dialog")).to_contain_text(f"PDR: {starred(results, pdr)}")


def test_charts_open_their_replies_and_text_stays_text(dashboard, server, audit):
    text = "Is $5 or $10 **due** :smile: <b>now</b> ![x](http://127.0.0.1:9/x.png) www.example.com -> :red[no]?"
    server.scripts["target"] = lambda prompt: "<img src=http://127.0.0.1:9/y.png>" if prompt[2:] == text else "=1+1"
    run = audit([{"question": text, "subset": "<i>$a$</i>"}], name="# $5 or $10").run.id
    tab = dashboard.open(f"/stability?run={run}&measure=drift")
    expect(tab.get_by_text("The least stable questions")).to_be_visible()
    dashboard.settle(tab)
    assert text in tab.locator("summary").last.inner_text().replace("\u2060", "")
    expect(tab.locator(".ytick", has_text="<i>$a$</i>")).to_be_visible()

    misspelt = (1, 3, "Misspellings · template b")
    for chart, point, expected in (misspelt, misspelt, (0, 0, "Asked again · scored")):
        target = tab.locator(".js-plotly-plot").nth(chart).locator("path.point").nth(point)
        target.scroll_into_view_if_needed()
        target.click(force=True, delay=100)
        expect(tab.get_by_role("dialog")).to_contain_text(expected)
        expect(tab.get_by_role("dialog")).to_contain_text("<img src=http://127.0.0.1:9/y.png>")
        dashboard.settle(tab)
        tab.keyboard.press("Escape")
        expect(tab).not_to_have_url(re.compile("figure="))
        dashboard.settle(tab)

    with tab.expect_download() as download:
        tab.locator(".st-key-table-pdr-judge-types").get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [(row["metric"], row["type"]) for row in csv.DictReader(file)] == [("pdr", "repeat"), ("pdr", "typo")]

    tab.goto("/runs")
    tab.get_by_role("button", name="Delete").click()
    tab.get_by_role("button", name="Delete for good").click()
    expect(tab.get_by_text("There are no runs of your own yet.")).to_be_visible()


def test_files_are_corrected_or_pasted_and_a_template_previews_while_it_is_typed(dashboard, workspace):
    tab = dashboard.open("/questions")
    upload = tab.locator("input[type=file]")
    upload.set_input_files({"name": "bad.csv", "mimeType": "text/csv", "buffer": b"question,answer\nWhy?\n"})
    expect(tab.get_by_role("alert")).to_contain_text("bad.csv, row 2")

    tab.reload()
    upload.set_input_files({"name": "q.csv", "mimeType": "text/csv", "buffer": b"question,Wording\nQ one,Who pays?\n"})
    choose(tab, "Question column", "Wording")
    dashboard.settle(tab)
    tab.get_by_role("button", name="Save only").click()
    expect(tab.get_by_text("Saved q.")).to_be_visible()
    assert [each.text for each in library.load_set(workspace, "q")] == ["Who pays?"]

    tab.get_by_role("tab", name="Paste text").click()
    tab.get_by_label("One question a line").fill("If so, who pays?\n\nWhy?")
    tab.get_by_role("button", name="Read these questions").click()
    expect(tab.get_by_text("2 questions, no reference answers")).to_be_visible()

    tab.get_by_role("button", name="Prepare").click()
    tab.get_by_role("menuitem", name="Templates").click()
    expect(tab.get_by_text("The paper's eight")).to_be_visible()
    dashboard.settle(tab)
    tab.locator(".st-key-draft textarea").fill("Say {0}: {question}")
    expect(tab.get_by_text("Say {0}: Who pays?")).to_be_visible()


def test_a_guessed_encoding_is_shown_and_another_can_be_named(dashboard, workspace):
    tab, data = dashboard.open("/questions"), "question\nKto płaci składkę?\n".encode("cp1250")
    tab.locator("input[type=file]").set_input_files({"name": "q.csv", "mimeType": "text/csv", "buffer": data})
    expect(tab.get_by_role("alert")).to_contain_text('read as Windows-1250, which gives "płaci składkę?"')
    dashboard.settle(tab)
    choose(tab, "Encoding", "Western European (windows-1252)")
    expect(tab.get_by_text("one column, windows-1252")).to_be_visible()
    dashboard.settle(tab)
    tab.get_by_role("button", name="Save only").click()
    expect(tab.get_by_text("Saved q.")).to_be_visible()
    assert [question.text for question in library.load_set(workspace, "q")] == ["Kto p³aci sk³adkê?"]
