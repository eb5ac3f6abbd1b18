"""The Ranking page under a selection, its reference, and questions that have only an id."""

import json
from itertools import combinations

import pytest

from core.pipeline.planning.plan import plan_run, store_run
from core.report.document import report_html
from core.results.findings import worst_findings
from core.spec import parse_spec
from core.store import runs
from tests.apptest import labelled
from tests.scripted import ranking_of

MODELS = ["org/alder", "org/birch", "org/cedar"]
BEST_FIRST = dict(zip(MODELS, [3, 2, 1], strict=True))


def graph(question, category, winners):
    """`winners` says who won alder against birch, alder against cedar, and birch against cedar."""
    pairs = zip(combinations(MODELS, 2), winners, strict=True)
    return [f"{question},{category},{first},{second},model_{winner}" for (first, second), winner in pairs]


# In law, four graphs give the reference's order and six hold a cycle. The other questions give its reverse.
GRAPHS = [("law", "aaa")] * 4 + [("law", "bab")] * 6 + [("tax", "bbb")] * 12 + [("", "bbb")]
ROWS = [row for number, own in enumerate(GRAPHS, 101) for row in graph(number, *own)]


@pytest.fixture
def ranked(workspace):
    def store(rows=ROWS, header="prompt,category,model_a,model_b,winner", **keys):
        spec = parse_spec({"ranking": {"verdicts": "v.csv", **keys}}, "")
        return store_run(workspace, plan_run(workspace, spec, {"v.csv": "\n".join([header, *rows]).encode()}))

    return store


def text_of(page):
    parts = [*page.markdown, *page.caption, *page.warning, *page.info, *page.error]
    return " ".join(part.value for part in parts).replace("\\", "").replace("\u2060", "")


def charts_of(page):
    return [json.loads(chart.proto.spec) for chart in page.get("plotly_chart")]


def test_every_figure_follows_the_category_and_k(open_page, ranked):
    page = open_page("ranking", run=ranked(reference=BEST_FIRST), ranking="top_k", category="law", keep="4")
    said = text_of(page)
    assert "“law” that Top K keeps at K = 4: org/alder ranks first" in said
    assert "in 6 of 10 graphs, and in 0 of the 4 that count here" in said
    assert "Top K at K = 4 in the category “law”: 0.000" in said and "Cut by Top K" in said
    assert "With 4 questions, the intervals are rough" in said
    assert len(labelled(page.selectbox, "Graph").options) == 10 + 1
    _, scores, _, caught, win_rates, curve, *_ = charts_of(page)
    assert [sum(stack["y"]) for stack in scores["data"]] == [4, 6]
    assert [line["x"] for line in caught["data"][::2]] == [[60] * 3, [0] * 3]
    assert win_rates["data"][1]["z"] == [[None, 100, 100], [0, None, 100], [0, 0, None]]
    assert (curve["data"][1]["x"][-1], curve["data"][1]["y"][0]) == (10, 0)

    labelled(page.selectbox, "Category").set_value("tax").run()
    assert "Top K at K = 4 in the category “tax”: 1.000" in text_of(page)
    assert list(page.dataframe[0].value["Model"]) == MODELS[::-1]
    assert charts_of(page)[-2]["data"][1]["z"][0] == [None, 100, 100]
    page.slider[0].set_value(7).run()
    assert (page.query_params["category"], page.query_params["keep"]) == ("tax", "7")


def test_a_selection_has_its_own_votes_judge_and_bounds(ranked, results_of):
    rows = [f"{row},{row.rpartition(',')[2] if row.split(',')[1] == 'law' else 'model_a'}" for row in ROWS]
    ranking = ranking_of(results_of(ranked(rows, "prompt,category,model_a,model_b,g1_winner,g2_winner")))
    agreement = [ranking.view("all", None, name).behaviour["agreement"].value for name in ("law", "tax", None)]
    assert agreement == pytest.approx([1, 0, 10 / 23])
    # The six graphs that are tied at the cut share the one place that is left.
    view = ranking.view("top_k", 5, "law")
    assert sorted(view.votes_on(*MODELS[:2])["weight"]) == pytest.approx([1 / 6] * 6 + [1] * 4)
    assert view.win_rates[MODELS[0], MODELS[1]].value == pytest.approx(4 / 5)
    assert len(ranking.view("top_k", 4, "law").votes_on(*MODELS[:2])) == 4
    assert (view.enough.right.questions, ranking.view("all", None, "tax").enough.right.value) == (10, None)


def test_questions_without_a_category_are_a_choice_and_not_the_default(open_page, ranked):
    page = open_page("ranking", run=ranked())
    assert "in 6 of 23 graphs" in text_of(page)
    labelled(page.selectbox, "Category").set_value(" none").run()
    assert "Over every graph without a category: org/cedar ranks first" in text_of(page)


def test_a_reference_is_saved_only_once_its_names_are_paired_and_can_be_removed(open_page, ranked, workspace):
    run = ranked()
    page = open_page("ranking", run=run)
    file = ("r.csv", b"model,elo\nAlder,3\nbirch-2024,2\nthe third,1\nelm,0\n", "text/csv")
    labelled(page.file_uploader, "A reference").set_value([file]).run()
    assert "Paired: 0 of the 3" in text_of(page) and labelled(page.button, "Save the reference").disabled
    labelled(page.button, "Accept where only the owner").click().run()
    assert "Paired: 1 of the 3" in text_of(page)
    labelled(page.button, "Is it “birch").click().run()
    labelled(page.selectbox, "org/cedar").set_value("Alder").run()
    assert "paired with both org/alder and org/cedar" in text_of(page)
    labelled(page.selectbox, "org/cedar").set_value("the third").run()
    assert runs.get_run(workspace, run).spec.ranking.reference is None
    labelled(page.button, "Save the reference").click().run()
    assert runs.get_run(workspace, run).spec.ranking.reference == BEST_FIRST | {"elm": 0}
    assert "All votes: 1.000" in text_of(page)
    labelled(page.button, "Remove the reference").click().run()
    assert runs.get_run(workspace, run).spec.ranking.reference is None and "Lower is steadier" in text_of(page)


def test_a_saved_reference_that_matches_nothing_is_shown_and_can_be_paired(open_page, ranked):
    page = open_page("ranking", run=ranked(reference={"alder": 1, "birch": 2}))
    assert "matches none of the ranked models" in text_of(page)
    assert list(page.dataframe[-1].value["In the reference"][-2:]) == ["birch", "alder"]
    page.toggle[0].set_value(True).run()
    labelled(page.button, "Accept where only the owner").click().run()
    labelled(page.button, "Save the reference").click().run()
    assert "All votes: 0.000 (0.000 to 0.000), over 2 of the 3 models" in text_of(page)


def test_a_bare_id_is_never_shown_as_the_prompt(open_page, ranked, results_of):
    run = ranked()
    page = open_page("ranking", run=run)
    assert not page.text and "gives this question's id, but not its text" in text_of(page)
    assert worst_findings(results_of(run))[0].detail.startswith("On question 105: ")
    assert '<p class="note">org/' in report_html(results_of(run))
