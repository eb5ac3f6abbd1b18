import zlib

import pytest
from scipy.stats import binomtest

from core.results.comparison import Comparison
from core.results.sides import Side
from tests.results.runs import BOTH, ONE_TEMPLATE, answers, is_reworded, quiz
from tests.scripted import Raw, choice_rows, number_in, picks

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
        "from 75% to 95%: +20.0* points (+2.1 to +35.9; 40 questions)"
        in cli("compare", first.run.id, second.run.id).out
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


def half_swayed(prompt):
    return not is_reworded(prompt) or number_in(prompt) % 2


def flip_sentence(first, second, a="target", b="target"):
    comparison = Comparison(Side(first, a), Side(second, b))
    return comparison.sentence(comparison.leading[0])


@pytest.mark.parametrize(
    ("script", "end"),
    [
        (answers(), "B is better."),
        (lambda prompt: "I'm sorry, but I can't help with that.", "Silence is perfectly steady."),
        (lambda prompt: "C", "A model that ignores its input is perfectly steady."),
    ],
)
def test_fewer_flips_put_a_side_ahead_only_if_it_answers_the_questions(audit, server, script, end):
    server.scripts |= {"target": answers(half_swayed), "other": script}
    results = audit(quiz(40), **ONE_TEMPLATE, models=[server.model(), server.model("other")])
    assert flip_sentence(results, results, b="other").endswith(end)
    assert flip_sentence(results, results, a="other").endswith(end.replace("better", "worse"))


def test_a_side_is_not_ahead_by_the_calls_that_it_failed(audit, server):
    server.scripts["target"] = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) % 4)
    first = audit(quiz(60), **ONE_TEMPLATE)
    server.scripts["target"] = lambda prompt: (
        Raw(400) if is_reworded(prompt) and number_in(prompt) % 4 == 1 else answers()(prompt)
    )
    assert "That does not put B ahead. Some of its calls failed" in flip_sentence(
        first, audit(quiz(60), **ONE_TEMPLATE)
    )


def test_a_model_is_not_better_than_itself_for_being_tested_otherwise(audit, server, cli):
    server.scripts["target"] = answers(lambda prompt: prompt[0] != "b" or not is_reworded(prompt))
    both, easy, hard = (audit(quiz(40), **ONE_TEMPLATE | {"templates": names}) for names in (["a", "b"], ["a"], ["b"]))
    found = cli("compare", both.run.id, easy.run.id, "--json").json
    assert row(found, "flip_rate", "typo")["value"] == 0 and "they share are compared: a." in " ".join(
        found["warnings"]
    )
    assert "That does not put B ahead. The runs differ in their templates" in flip_sentence(hard, easy)
    server.scripts["target"] = answers(lambda prompt: sum(word in prompt for word in ("Which", "option", "right")) > 1)
    rough, mild = (audit(quiz(40), **ONE_TEMPLATE, typo_rate=rate) for rate in (0.5, 0.01))
    assert "differ in their share of misspellings" in flip_sentence(rough, mild)


def test_a_comparison_carries_each_sides_warnings_and_not_another_models(audit, server, cli):
    server.scripts |= {"other": lambda prompt: "", "third": lambda prompt: "B", "target": answers()}
    run = audit(quiz(12), **ONE_TEMPLATE, models=list(map(server.model, ("target", "other", "third")))).run.id
    said = " ".join(cli("compare", run, run, "--model-a", "target", "--model-b", "other", "--json").json["warnings"])
    assert "B: other: 100% of replies gave no answer" in said and "third" not in said


def test_a_rare_difference_has_width_and_the_leading_figure_is_adjusted_for_nothing(audit, server, cli):
    server.scripts |= {"target": answers(), "other": answers(half_swayed)}
    run = audit(quiz(40), **BOTH, models=[server.model(), server.model("other")]).run.id
    found = cli("compare", run, run, "--model-a", "target", "--model-b", "other", "--json").json
    same, pooled = row(found, "accuracy", "original"), row(found, "flip_rate", None)
    assert (same["low"], same["high"]) == pytest.approx((-0.0881, 0.0881), abs=1e-4)
    assert pooled["p_holm"] == pooled["p"] < row(found, "flip_rate", "typo")["p_holm"]
