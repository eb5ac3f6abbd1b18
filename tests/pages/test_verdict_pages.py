"""The verdict on the pages: its reasons, extending, the form's limits, and figures before review."""

from core.report.document import report_html
from core.results.verdict import verdict_reasons
from core.review.actions import decide
from tests.apptest import labelled
from tests.results.runs import BOTH, answers, is_reworded, quiz
from tests.scripted import number_in


def plain(element):
    return element.value.replace("\\", "").replace("\u2060", "")


def test_the_banner_gives_the_reason_and_the_dialog_says_that_too_few_questions_are_left(open_page, audit, server):
    server.scripts["target"] = answers()
    results = audit(quiz(30), **BOTH, limit=20, thresholds={"accuracy_drop": 0.05})
    page = open_page("overview", run=results.run.id)
    assert verdict_reasons(results)[0] in plain(page.warning[0])
    labelled(page.button, "Extend by 52 questions").click().run()
    assert any(
        "Only 10 questions can be had from there, and about 52 are needed" in plain(text) for text in page.warning
    )


def test_a_failed_run_offers_no_extension(open_page, audit, server):
    server.scripts |= {"target": answers(), "weak": answers(lambda prompt: not is_reworded(prompt))}
    results = audit(quiz(10), **BOTH, models=[server.model(), server.model("weak")], thresholds={"flip_rate": 0.05})
    page = open_page("overview", run=results.run.id)
    assert "target is inconclusive and weak fails" in plain(page.error[0])
    assert not any(button.label.startswith("Extend") for button in page.button)


def test_a_cell_of_the_scorecard_opens_its_flipped_questions_with_its_limit(open_page, audit, server):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) < 17)
    page = open_page("overview", run=audit(quiz(20), **BOTH, thresholds={"flip_rate": 0.02}).run.id)
    cell = page.button("card-0-0-0")
    assert all(part in cell.label.replace("\\", "") for part in ("15%", "✗ fail", "3% to 38%", "=&nbsp;20"))

    def listed():
        return [number_in(box.label.split("·")[1]) for box in page.expander if "·" in box.label]

    said = " ".join(map(plain, cell.click().run().markdown))
    assert "3 of 20 questions flipped." in said and "Limit: at most 2%." in said and listed() == [17, 18, 19]
    page.toggle("others-questions").set_value(True).run()
    assert listed() == [17, 18, 19, 0, 1]


def test_a_limit_for_auditing_again_is_refused_as_it_was_typed(open_page, audit):
    run = audit().run.id
    page = open_page("overview", run=run).button(f"again-{run}").click().run()
    page.number_input[0].set_value(150)
    assert page.button(f"again-{run}").click().run().error[0].value.startswith("150 is not allowed")


def test_stability_and_compare_open_on_what_their_headlines_quote(open_page, audit, server):
    server.scripts |= {"target": answers(lambda prompt: not is_reworded(prompt)), "sound": answers()}
    keys = BOTH | {"templates": ["a", "b"], "scorers": ["embedding", "judge"]}
    run = audit(quiz(4), **keys, models=[server.model(), server.model("sound")]).run.id
    page = open_page("stability", run=run, scorer="judge")
    assert page.segmented_control("address-measure").value == "flip_rate"
    cells = {tuple(button.key.split("-")[1:5]) for button in page.button if str(button.key).startswith("figure-")}
    assert {cell for cell in cells if cell[0] != "flip_rate"} == {
        ("pdr", "judge", type_, model) for type_ in ("repeat", "typo") for model in "01"
    }
    page = open_page("compare", run=run)
    assert [page.query_params[name] for name in ("measure", "under", "way")] == ["Flip rate", "typo", "better"]
    first, second = (html.proto.body for html in page.get("html") if "Asked:" in html.proto.body)
    assert "✗ wrong" in first and "✗ wrong" not in second


def test_figures_before_review_are_labelled_and_the_choice_outlasts_a_link(
    open_page, audit, server, workspace, results_of
):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) >= 10)
    results = audit(quiz(30), **BOTH, thresholds={"flip_rate": 0.17})
    run, typos = results.run.id, [variant for variant in results.variants.values() if variant.type == "typo"]
    decide(workspace, run, [(variant, "reject", "unfair") for variant in typos[:10]], "reviewer")
    report = report_html(results_of(run).under(before_review=True))
    for said in (
        "Verdict before review: fail",
        "people decided on 10",
        "After review, it is pass.",
        "unfair",
    ):
        assert said in report
    page = open_page("overview", run=run, review="before")
    assert page.error[0].proto.title == "Verdict before review: fail"
    assert all("review=before" in link.proto.query_string for link in page.get("page_link"))
    page.query_params.clear()  # As the links at the top do.
    assert page.run().error[0].proto.title == "Verdict before review: fail"
