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
    assert "target: inconclusive; weak: fail" in plain(page.error[0])
    assert not any(button.label.startswith("Extend") for button in page.button)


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
