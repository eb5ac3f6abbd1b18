import re
from itertools import combinations, product

from playwright.sync_api import expect

from core.report.spreadsheet import json_lines

MODELS = ["alder", "birch", "cedar", "elm"]


def votes():
    """The earlier model always wins, except that elm beats alder on every fourth question: 3 cycles in 10 graphs."""
    for question, (first, second) in product(range(40), combinations(MODELS, 2)):
        upset = (first, second) == ("alder", "elm") and question % 4 == 0
        winner = "model_b" if upset else "model_a"
        yield {"question_id": question, "model_a": first, "model_b": second, "winner": winner, "judge": "a model"}


def test_from_a_file_of_verdicts_through_its_worst_graph_to_a_reference(dashboard, tmp_path, cli, audit):
    audit()
    (tmp_path / "votes.jsonl").write_text(json_lines(votes()))
    file, tab = tmp_path / "votes.jsonl", dashboard.open("/ranking")
    tab.locator("input[type=file]").set_input_files(file)
    expect(tab.get_by_text("alder ranks first, clear of birch, on 40 questions.")).to_be_visible()
    expect(tab.get_by_text("contradict each other in 10 of 40 graphs")).to_be_visible()
    worst = max(cli("rank", file, "--json").json["scores"], key=lambda each: each["score"])
    expect(tab.get_by_text("Cycle 1 of 3")).to_be_visible()
    dashboard.settle(tab)
    told = tab.get_by_role("heading", name=re.compile(", yet .* beats"))
    first = told.inner_text()
    tab.get_by_role("link", name="Rank your own files", exact=True).first.click()
    expect(tab.get_by_text("Rank verdicts or answers that you already have")).to_be_in_viewport()
    tab.get_by_role("button", name="Next cycle").click()
    expect(tab.get_by_text("Cycle 2 of 3")).to_be_visible()
    expect(told).not_to_have_text(first)
    expect(tab.get_by_text(f"question {worst['question']} · judged by").first).to_be_visible()
    expect(dashboard.open(tab.url).get_by_role("heading", name=re.compile(", yet "))).to_have_text(told.inner_text())

    # The ten graphs with a cycle are the ones that K = 20 cuts first.
    tab.goto(f"{tab.url.partition('&')[0]}&ranking=top_k&keep=20")
    expect(tab.get_by_text("and in 0 of the 30 that count here")).to_be_visible()
    expect(tab.get_by_text("A reference ranking")).to_be_visible()
    (tmp_path / "reference.csv").write_text("model,rank\ntrees/elm,1\ntrees/cedar,2\ntrees/alder,3\n")
    tab.locator("input[type=file]").first.set_input_files(tmp_path / "reference.csv")
    expect(tab.get_by_role("button", name="Save the reference")).to_be_disabled()
    tab.get_by_role("button", name="Accept where only the owner").click()
    tab.get_by_role("button", name="Save the reference").click()
    expect(tab.get_by_text(re.compile(r"Top K at K = 20: 1\.000 .*over 3 of the 4 models"))).to_be_visible()
