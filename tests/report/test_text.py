import csv
import io

import pytest

from core.analyses.stability.analysis import Stability
from core.charts.points import inert
from core.pipeline.progress import counts
from core.prose import decimal, percent
from core.records import Progress
from core.report.diff import highlighted
from core.report.spreadsheet import to_csv
from tests.scripted import ScriptedLoader


def test_a_diff_marks_whole_words_and_escapes_the_rest():
    before, after = highlighted("<b>Who pays</b> now?", "<b>Who pqys</b> now?")
    assert before.startswith("&lt;b&gt;Who <del") and ">pays</del>&lt;/b&gt; now?" in before
    assert after.count("<ins") == 1 and ">pqys</ins>" in after


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    cells = ["=1+1", " @SUM(A1)", "+cmd", "-2+3", "-5", -0.25, "a,b\n", None]
    text = to_csv([{"cell": cell, "n": 0} for cell in cells], ["cell", "n"])
    found = [row["cell"] for row in csv.DictReader(io.StringIO(text))]
    assert found == ["'=1+1", "' @SUM(A1)", "'+cmd", "'-2+3", "-5", "-0.25", "a,b\n", ""]


def test_a_chart_label_holds_no_markup():
    assert inert("<a href=x>$5 or $10</a>") == "&lt;a href=x&gt;&#36;5 or &#36;10&lt;/a&gt;"


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.0004, "<0.1%"), (0.004, "0.4%"), (0.997, "99.7%"), (1, "100%")]
)
def test_rounding_never_turns_some_into_none_or_all(share, text):
    assert percent(share) == text


def test_a_rounded_zero_has_no_sign():
    assert (decimal(-0.0001), decimal(-0.02)) == ("0.000", "−0.020")


def test_progress_gives_counts_rate_and_time_left():
    assert (
        counts(Progress("responses", "", 120, 320, "calls", 10)) == "120 of 320 calls, 10.0 a second, about 20 s left"
    )
    assert (
        counts(Progress("prepare", "", 10**8, 10**9, "bytes", 3e6)) == "100 of 1,000 MB, 3.0 a second, about 5 min left"
    )


def test_the_headline_gives_the_worst_type_beside_the_noise(server, audit):
    rows = [f"What is the capital of country {number}?" for number in range(10)]
    server.scripts["target"] = lambda prompt: "Paris" if prompt[2:] in rows or "is what" in prompt else "Lyon"
    results = audit(rows, perturbations=["repeat", "word_order", "typo"])
    assert results.of(Stability).headline("target").sentence == (
        "Misspelt questions change 100% of answers (69% to 100%, on 10 questions); "
        "asking the same question twice changes 0% (0% to 31%). The difference is beyond noise."
    )
    assert any("nearly every question the same reply" in warning for warning in results.warnings)


def test_a_judge_that_calls_unrelated_replies_the_same_is_pointed_out(server, audit):
    rows = [f"What is the capital of country {number}?" for number in range(5)]
    server.scripts = {"target": lambda prompt: "Paris" if prompt[2:] in rows else "cheese", "judge": lambda prompt: "1"}
    results = audit(rows, scorers=["embedding", "judge"], loader=ScriptedLoader({"Paris": [1, 0], "cheese": [0, 1]}))
    assert results.find("flip_rate", None, "target", "typo").value == 0
    assert any("unchanged in 100% of the 10 pairs" in warning for warning in results.warnings)
