"""The scorecard holds each gate of the verdict once, and nothing else."""

from collections import Counter

import pytest

from core.analyses.pair_sample import next_pairs
from core.results.scorecard import scorecard
from core.review.actions import label_line
from core.review.writing import write
from tests.results.runs import BOTH, OUTCOME, answers, decides, is_reworded, quiz, requests
from tests.scripted import number_in


def assert_holds_the_gates(results, tables):
    shown = Counter((cell.estimate, cell.state) for table in tables for cell in table.cells)
    assert shown == Counter((gate.estimate, gate.verdict) for gate in results.gates)
    for table in tables:
        for row in table.rows:
            for column, cell in zip(table.columns, row.cells, strict=True):
                assert cell is None or (cell.estimate.model, cell.limit) == (column.model, column.limit)


def test_every_gate_has_one_cell_at_any_width_and_a_failing_subset_has_its_own_row(audit, server):
    server.scripts["target"] = answers()
    server.scripts["weak"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) % 6 != 3)
    limits = {"flip_rate": 0.35, "noise": 0.1, "accuracy_drop": 0.35}
    results = audit(quiz(60, 6), **BOTH, models=[server.model(), server.model("weak")], thresholds=limits)
    for width in (1, 2, 4):
        tables = scorecard(results, width)
        assert_holds_the_gates(results, tables)
        assert max(len(table.columns) for table in tables) == width
    rewordings, noise = tables
    assert {column.limit for column in rewordings.columns} == {"at most 35%", "no lower than −35 points"}
    whole, subset = rewordings.rows
    assert subset.label == f"{whole.label}, in s3"
    assert [cell and cell.state_in_words for cell in subset.cells] == [None, "✗ fail", None, None]
    flips = next(cell for cell in whole.cells if (cell.estimate.metric, cell.estimate.model) == ("flip_rate", "weak"))
    assert (flips.figure, flips.estimate.questions, flips.state) == ("17%", 60, "pass")
    assert [cell.figure for cell in noise.cells] == ["0%", "0%"]


@pytest.mark.parametrize(("types", "said"), [(["repeat"], "no type of rewording"), (["typo"], "the same answer")])
def test_a_figure_that_cannot_pass_says_why(audit, types, said):
    results = audit(
        requests(12), **OUTCOME | {"outcome": {"pattern": "Paris"}}, perturbations=types, thresholds={"flip_rate": 0.5}
    )
    assert_holds_the_gates(results, tables := scorecard(results))
    (cell,) = tables[0].cells
    assert cell.state == "inconclusive" and said in cell.remark


def test_a_failure_by_labels_has_a_row_under_the_limit_that_it_fails(audit, server, workspace, results_of, open_page):
    server.scripts["target"] = lambda prompt: f"I {decides(prompt)} {'half of ' * is_reworded(prompt)}it."
    results = audit(requests(30), **OUTCOME, thresholds={"flip_rate": 0.2})
    write(workspace, results.run.id, [label_line(pair, "changed") for pair in next_pairs(results, 20)], "Analyst", None)
    results = results_of(results.run.id)
    (table,) = scorecard(results)
    assert_holds_the_gates(results, [table])
    assert [cell.state for cell in table.cells] == ["inconclusive", "fail"]
    assert table.rows[1].label.endswith("checked flip rate")
    page = open_page("overview", run=results.run.id).button("card-0-1-0").click().run()
    assert sum("changed, by Analyst" in html.proto.body for html in page.get("html")) == 2  # Its card, and the dialog.


def test_without_limits_the_main_figures_have_no_state(audit, server):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) > 2)
    (table,) = scorecard(audit(quiz(12), **BOTH))
    assert [cell.figure for cell in table.rows[1].cells] == ["25%", "−25.0"]
    assert {(cell.state, cell.limit, cell.state_in_words) for cell in table.cells} == {(None, "", "")}
