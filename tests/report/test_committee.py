"""What a committee asks of the report: who and what for, the summary, the rule, examples, and the review record."""

import html
import re
from dataclasses import replace

import openpyxl

from core.report.cover import NO_APPROVAL, Cover, cover_of
from core.report.document import report_html
from core.report.examples import examples
from core.report.review_record import review_blocks
from core.report.summary import Summary
from core.results.results import load_results
from core.review.actions import decide
from core.review.undoing import undo
from core.store import runs
from core.store.workspace import Workspace
from tests.results.runs import BOTH, ONE_TEMPLATE, OUTCOME, answers, decides, is_reworded, quiz, requests
from tests.scripted import number_in


def text_of(report, start="<body>", end="<script>"):
    part = report.partition(start)[2].partition(end)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", part)).split())


def first_page(report):
    return text_of(report, '<section class="summary">', "</section>")


def test_the_purpose_owner_and_approver_are_kept_packed_and_shown_as_text(audit, cli, tmp_path, monkeypatch):
    run, book = audit().run.id, tmp_path / "r.xlsx"
    typed = ["--purpose", "<i>Go</i>\n live", "--owner", "=1+1", "--approver", "Ana"]
    assert cli("report", run, "-o", book, *typed).code == 0
    cells = {item.value: text for item, text in openpyxl.load_workbook(book)["summary"].iter_rows()}
    assert (cells["Owner"].value, cells["Owner"].data_type, cells["Approval"].value) == ("=1+1", "s", NO_APPROVAL)
    refused = cli("report", run, "-o", book, "--owner", "Ben", "--approver", "x" * 101)
    assert refused.code == 2 and "Shorten it to 100" in refused.err

    cli("pack", run, "-o", tmp_path / "a.psrun")
    monkeypatch.setenv("PROMPTSWAY_HOME", str(tmp_path / "other"))
    cli("import", tmp_path / "a.psrun")
    cli("report", run, "-o", tmp_path / "r.html", "--approver", "")
    page = first_page((tmp_path / "r.html").read_text())
    assert "Purpose <i>Go</i> live" in page and "Owner =1+1 Signature Date Approver Signature Date" in page
    imported = runs.get_run(Workspace(), run)
    assert cover_of(imported) == Cover("<i>Go</i> live", "=1+1", "")
    assert cover_of(replace(imported, provenance={"report": ["odd"]})) == Cover()


def test_a_run_that_passes_shows_answers_that_held_and_the_few_that_changed(audit, server):
    def reply(prompt):
        return "approve" if is_reworded(prompt) and number_in(prompt) in (3, 5) else decides(prompt)

    server.scripts["target"] = reply
    results = audit(requests(40), **OUTCOME, thresholds={"flip_rate": 0.3})
    report = report_html(results)
    assert "Verdict: pass" in first_page(report) and "Misspellings ✓ 5%" in first_page(report)
    numbers = {
        changed: [number_in(text_of(example.html, "Please")) for example in examples(results, changed, 3)]
        for changed in (True, False)
    }
    assert numbers == {True: [3, 5], False: [0, 1, 2]}
    assert "Answers that held" in report and "Answers that changed" in report and "exact comparison" in report


def test_the_rule_comes_with_its_measured_errors_and_says_that_it_is_unchecked(audit):
    report = report_html(audit(**ONE_TEMPLATE))
    assert "has not been checked on this run" in first_page(report)
    assert "EVOUNA data set (Wang et al., 2023) 511 9% 63%" in text_of(report)
    assert "other than English" not in text_of(report)


def test_the_review_record_counts_the_acts_that_hold_and_gives_their_effect(audit, server, workspace, results_of):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) >= 10)
    results = audit(quiz(30), **BOTH, thresholds={"flip_rate": 0.17, "accuracy_drop": 0.3})
    summary = Summary(results)
    assert [gate.verdict for gate in results.gates] == ["fail", "inconclusive"]
    assert len(summary.reasons) == 1 and "fails on misspelt questions" in summary.reasons[0]
    report = text_of(report_html(results))
    assert results.gates[1].reason in report and "the option that the question's key gives" in report

    run, typos = results.run.id, [variant for variant in results.variants.values() if variant.type == "typo"]
    decide(workspace, run, [(variant, "reject", "") for variant in typos[:11]], "Ana")
    decide(workspace, run, [(typos[10], "accept", "")], "Ben")
    decide(workspace, run, [(typos[11], "reject", "")], "Ben")
    undo(workspace, run, "Ben")
    standing, people, effect = review_blocks(results_of(run))
    assert [list(row.values())[1:] for row in standing.rows] == [["1", "19"], ["0", "0"], ["10", "0"]]
    assert [list(row.values())[:3] for row in people.rows] == [["Ana", "0", "10"], ["Ben", "1", "0"]]
    assert effect.lines == ["Before review, the verdict is fail. After review, it is pass."]
    assert "Review turned the verdict from fail to pass" in Summary(results_of(run)).facts["Review"]
    assert effect.rows[0]["Before review"].startswith("33.3%") and effect.rows[0]["After review"].startswith("0.0%")


def test_an_unfinished_run_says_so_first(audit, stored_run, workspace, results_of):
    done = audit(thresholds={"flip_rate": 0.1})
    assert "not finished" not in first_page(report_html(done))
    going = first_page(report_html(load_results(workspace, replace(done.run, status="running"))))
    assert going.index("This run is not finished") < going.index("Purpose") < going.index("No verdict yet")
    assert "This run is not finished" in first_page(report_html(results_of(stored_run())))
