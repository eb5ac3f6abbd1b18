import zlib

import pytest
from scipy.stats import binomtest

from core.results.comparison import Comparison, Side
from tests.scripted import choice_rows, number_in, picks

ACCURACY = {"analyses": ["accuracy"], "templates": ["a"]}


def row(found, metric, type_):
    return next(each for each in found["estimates"] if (each["metric"], each["type"]) == (metric, type_))


def test_differences_are_paired_by_wording_whatever_the_ids_and_order(cli, audit, server):
    server.scripts["target"] = picks(lambda prompt: number_in(prompt) >= 10)
    server.scripts["other"] = picks(lambda prompt: number_in(prompt) not in (0, 11))
    first, second = (
        audit(choice_rows(40), **ACCURACY),
        audit(choice_rows(45)[::-1], **ACCURACY, models=[server.model("other")], seed=3),
    )
    found = cli("compare", first.run.id, second.run.id, "--json").json
    each = row(found, "accuracy", "original")
    assert (each["a"], each["b"], each["value"], each["questions"]) == (0.75, 0.95, pytest.approx(0.2), 40)
    assert each["p"] == pytest.approx(binomtest(1, 10).pvalue) and 0 < each["low"] < 0.2 < each["high"]
    assert (sorted(found["questions"][0]["better"], key=int), found["questions"][0]["worse"]) == (
        list(map(str, range(2, 11))),
        ["12"],
    )
    assert {each["setting"] for each in found["differences"]} == {"seed", "model.name", "questions"}
    assert row(cli("compare", second.run.id, first.run.id, "--json").json, "accuracy", "original")[
        "value"
    ] == pytest.approx(-0.2)
    assert (
        "from 75% to 95%: +20.0 points (+5.0 to +35.0; 40 questions)" in cli("compare", first.run.id, second.run.id).out
    )


def test_two_templates_of_one_run_can_be_compared(cli, audit, server):
    server.scripts["target"] = picks(lambda prompt: prompt[0] == "a")
    run = audit(choice_rows(8), analyses=["accuracy"]).run.id
    assert (
        row(cli("compare", run, run, "--template-a", "a", "--template-b", "b", "--json").json, "accuracy", "typo")[
            "value"
        ]
        == -1
    )
    assert 'has no template "c"' in cli("compare", run, run, "--template-b", "c").err


def test_a_difference_of_ratios_is_that_of_the_two_runs_own_figures(audit, server):
    server.scripts |= {
        name: lambda prompt, name=name: "xy"[zlib.crc32((name + prompt).encode()) % 7 < 2]
        for name in ("target", "other")
    }
    results = audit([f"Where is town number {at}?" for at in range(20)], models=[server.model(), server.model("other")])
    found = next(
        each
        for each in Comparison(Side(results, "target"), Side(results, "other")).table(("pdr", "judge"))
        if each.type == "typo"
    )
    a, b = (results.find("pdr", "judge", name, "typo").value for name in ("target", "other"))
    assert a != b and found.value == pytest.approx(b - a) and (found.p < 0.05) == (not found.low < 0 < found.high)


def test_runs_that_share_no_question_are_refused_though_their_ids_agree(cli, audit):
    found = cli("compare", audit().run.id, audit(["Who pays?", "Who signs?"]).run.id)
    assert found.code == 2 and "share no question" in found.err
