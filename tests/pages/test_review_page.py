"""What the Review page says when something is out of the ordinary."""

from core.pipeline.workers.execute import execute
from core.policy import Policy
from core.review.actions import decide, edit
from core.review.writing import line, write
from core.store import decisions, runs
from tests.apptest import labelled
from tests.scripted import ScriptedLoader


def said(page):
    return " ".join(each.value for each in (*page.info, *page.success, *page.warning)).replace("\\", "")


def test_the_notice_of_an_edit_stays_when_getting_its_replies_fails(open_page, audit, workspace, server, no_retries):
    results = audit()
    edit(workspace, results.run.id, results.review.variants[0], "Which is it?", None, "Kim", "")
    assert "No replies yet for 1 variant" in said(open_page("review"))
    server.scripts["target"] = lambda prompt: 500
    execute(workspace, results.run.id, loader=ScriptedLoader())
    page = open_page("review")
    assert "No replies yet for 1 variant" in said(page) and "The last try failed" in said(page)
    assert labelled(page.button, "Get the replies")


def test_a_waiting_run_with_nothing_to_review_says_so_in_every_tab(open_page, audit):
    audit(wait_for_review=True)
    expected = {"cards": "Nothing needs review", "table": "Nothing needs review", "opinion": "No colleague"}
    for tab, words in (expected | {"scorer": "No reply to a rewording has been scored"}).items():
        page = said(open_page("review", tab=tab))
        assert words in page and "Nothing is left to review" in page


def test_an_edit_on_the_demo_is_explained(open_page, workspace, results_of):
    open_page("review")
    variant = next(each for each in results_of("demo").review.sample if not each.context)
    edit(workspace, "demo", variant, "Which is it?", None, "Kim", "")
    assert "The demo is a recording" in said(open_page("review"))
    assert not any("Resume" in warning for warning in results_of("demo").warnings)


def test_a_read_only_desk_says_so_and_a_dead_workers_run_is_stopped(open_page, audit, workspace):
    run = audit().run.id
    runs.set_status(workspace, run, "running")
    Policy(read_only=True).adopt()
    assert "read-only" in said(open_page("review"))
    assert "ended without warning" in said(open_page("runs"))
    assert workspace.rows("SELECT status FROM runs")[0][0] == "running"


def test_a_selection_that_overturns_a_colleague_asks_first(open_page, audit, workspace):
    results = audit()
    decide(workspace, results.run.id, [(results.review.variants[0], "accept", "")], "Kim")
    page = labelled(open_page("review", tab="table", view="all").checkbox, "Select all").check().run()
    labelled(page.button, "Reject 2 selected").click().run()
    assert any("overturns 1 decision by Kim" in each.value for each in page.markdown)
    assert len(decisions.load_log(workspace, results.run.id)) == 1


def test_a_card_that_a_colleague_decides_stays_on_the_screen_and_its_key_records_nothing(open_page, audit, workspace):
    results = audit()
    page, shown = open_page("review", view="accepted"), results.review.variants[0]
    decide(workspace, results.run.id, [(shown, "reject", "")], "Kim")
    labelled(page.text_input, "Note").set_value("fair").run()
    labelled(page.button, "Accept").click().run()
    assert any("Kim rejected this variant" in each.value for each in page.markdown)
    assert len(decisions.load_log(workspace, results.run.id)) == 1


def test_an_edit_that_is_upheld_over_a_colleague_stands(open_page, audit, workspace, results_of):
    results = audit()
    run, old = results.run.id, results.review.variants[0]
    edit(workspace, run, old, "Which is it?", None, "Kim", "")
    page = labelled(open_page("review", tab="opinion").button, "Accept").click().run()
    assert any("Kim\\: edit" in each.value and "Which is it" in each.value for each in page.caption)
    labelled(page.button, "Settle: reject").click().run()
    after = results_of(run)
    assert old.id not in after.counted and "Which is it?" in {after.variants[id_].text for id_ in after.counted}
    assert after.review.decided[old.id].replaced_by and not after.review.agreements[0].unsettled


def test_a_label_can_be_changed(open_page, audit, results_of):
    run = audit().run.id
    labelled(open_page("review", tab="scorer").button, "Changed").click().run()
    labelled(open_page("review", tab="scorer", pairs="labelled").button, "Same").click().run()
    assert [label.decision for label in results_of(run).labels.values()] == ["same"]


def test_a_label_on_replies_that_the_run_no_longer_has_is_passed_over(open_page, audit, workspace):
    results = audit()
    write(workspace, results.run.id, [line(results.review.variants[0].id, "same", replies="p0")], "Kim", None)
    assert "No colleague has decided" in said(open_page("review", tab="opinion", about="pairs"))
