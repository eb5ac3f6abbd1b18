"""What a model does by itself is not the wording's fault, and findings say what the figures do."""

import pytest

from core.analyses.accuracy.analysis import Accuracy
from core.analyses.stability.analysis import Stability
from core.analyses.wording import cannot_tell
from core.results.evidence import example_of
from core.results.findings import worst_findings
from tests.results.runs import BOTH, OUTCOME, answers, checks_of, coin, decides, is_reworded, quiz, requests
from tests.scripted import number_in

EXCESS = {"excess_flip_rate": 0.15}


@pytest.fixture
def noisy(server):
    """Makes the model give its other answer in a share of calls, and always where it is `swayed`."""

    def script(share, swayed=lambda prompt: False):
        asked = []

        def reply(prompt):
            asked.append(prompt)
            strays = swayed(prompt) or coin(prompt, asked.count(prompt)) < share
            return decides(str(number_in(prompt) + strays))

        server.scripts["target"] = reply
        return {**OUTCOME, "models": [server.model(in_flight=1)]}

    return script


def test_a_model_at_odds_with_itself_has_no_excess_and_no_type_is_blamed(audit, noisy):
    results = audit(requests(200), **noisy(0.18), thresholds=EXCESS | {"flip_rate": 0.1})
    typo, again = (results.find("flip_rate", None, "target", name).value for name in ("typo", "repeat"))
    assert results.find("excess_flip_rate", None, "target", "typo").value == pytest.approx(typo - again)
    found = {
        check["name"]: (check["threshold"], check["estimate"]["type"], check["verdict"]) for check in checks_of(results)
    }
    assert found == {
        "flip_rate": (0.1, "typo", "fail"),
        "noise": (0.4, "repeat", "pass"),
        "excess_flip_rate": (0.15, "typo", "pass"),
    }
    assert "at odds with itself" in checks_of(results, name="flip_rate")[0]["note"]
    first, *others = worst_findings(results)
    assert "with no rewording at all" in first.sentence
    assert all("cannot tell that from noise" in finding.sentence for finding in others)


def test_a_coin_toss_has_no_excess_and_still_does_not_pass(audit, noisy):
    results = audit(requests(200), **noisy(0.5), thresholds={"excess_flip_rate": 0.25})
    assert checks_of(results, name="excess_flip_rate")[0]["verdict"] == "pass" != results.verdict


def test_a_type_is_blamed_for_its_excess_with_a_question_that_holds_under_repeat(audit, noisy):
    keys = noisy(0.18, lambda prompt: is_reworded(prompt) and number_in(prompt) % 4 > 0)
    results = audit(requests(100), **keys, thresholds=EXCESS)
    first = worst_findings(results)[0]
    assert results.verdict == "fail" and first.estimate == results.of(Stability).headline("target").estimate
    assert f"more answers than asking twice does: +{100 * first.estimate.value:.1f} points" in first.sentence
    pairs = results.across[results.across["question"] == example_of(results, first.estimate)[0].question]
    assert dict(zip(pairs["type"], pairs["flipped"], strict=True)) == {"repeat": 0, "typo": 1}


def test_a_limit_on_all_flips_at_an_endpoint_is_told_of_the_excess(audit):
    limits = ({"flip_rate": 0.1}, EXCESS | {"flip_rate": 0.1})
    assert [
        "set “Most answers changed beyond noise”" in " ".join(audit(thresholds=own).warnings) for own in limits
    ] == [
        True,
        False,
    ]


def test_answers_lost_are_a_finding_though_as_many_are_won(audit, server):
    server.scripts["target"] = answers(lambda prompt: number_in(prompt) % 5 != is_reworded(prompt))
    results = audit(quiz(60), **BOTH | {"analyses": ["accuracy"]})
    (finding,) = worst_findings(results)
    assert results.find("accuracy_change", None, "target", "typo").value == 0
    for sentence in (finding.sentence, results.of(Accuracy).headline("target").sentence):
        assert "turn 20% of answers from right to wrong" in sentence and "20% from wrong to right" in sentence
    assert example_of(results, finding.estimate)[1][["correct_a", "correct_b"]].values.tolist() == [[1, 0]]


def test_no_star_stands_beside_an_interval_that_holds_zero(audit, server):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) >= 6)
    results = audit(quiz(100), **BOTH)
    change = results.find("accuracy_change", None, "target", "typo")
    assert change.p_vs_repeat_holm < 0.05 and change.high > 0 and not results.is_significant(change)


@pytest.mark.parametrize(
    ("leaves_out_zero", "p", "adjusted", "start"),
    [
        (
            True,
            0.03,
            0.09,
            "The interval leaves out zero, but allowing for the other figures in its table (adjusted p = 0.090)",
        ),
        (True, 0.06, 0.06, "The interval leaves out zero, but the paired test does not bear it out (p = 0.060)"),
        (False, 0.03, 0.09, "Allowing for the other figures"),
        (False, 0.03, 0.03, "These questions cannot tell the two apart"),
    ],
)
def test_the_words_for_a_missing_star_agree_with_the_interval(leaves_out_zero, p, adjusted, start):
    assert cannot_tell("the two apart", leaves_out_zero, p, adjusted).startswith(start)
