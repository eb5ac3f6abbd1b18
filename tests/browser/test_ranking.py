import re

from playwright.sync_api import expect


def test_from_a_file_of_verdicts_through_the_cycles_of_its_worst_graph(dashboard, public_data, cli, audit):
    audit()
    file, tab = public_data("verdicts/human.jsonl"), dashboard.open("/ranking")
    tab.locator("input[type=file]").set_input_files(file)
    expect(tab.get_by_text("gpt-4 ranks first, clear of claude-v1, on 80 questions.")).to_be_visible()
    expect(tab.get_by_text("contradict each other in 106 of 160 graphs")).to_be_visible()
    worst = max(cli("rank", file, "--json").json["scores"], key=lambda each: each["score"])
    expect(tab.get_by_text(f"Cycle 1 of {worst['score']:.0f}")).to_be_visible()
    dashboard.settle(tab)
    told = tab.get_by_role("heading", name=re.compile(", yet .* beats"))
    first = told.inner_text()
    tab.get_by_role("button", name="Next cycle").click()
    expect(tab.get_by_text(f"Cycle 2 of {worst['score']:.0f}")).to_be_visible()
    expect(told).not_to_have_text(first)
    expect(tab.get_by_text(f"question {worst['question']} · judged by").first).to_be_visible()
    expect(dashboard.open(tab.url).get_by_role("heading", name=re.compile(", yet "))).to_have_text(told.inner_text())
