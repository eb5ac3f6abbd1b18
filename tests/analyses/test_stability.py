"""Whole runs against scripted models, compared with values worked out on paper."""

import itertools
import random
from collections import defaultdict
from statistics import mean

import pytest
from scipy import stats

from core.analyses.stability.analysis import Stability
from core.results.evidence import cases
from core.store import work
from tests.scripted import Raw, ScriptedLoader, judged_pair

FRANCE, ITALY = "What is the capital of France?", "What is the capital of Italy?"
# Replies under the templates a, b and c: to the original, and to any misspelling.
REPLIES = {
    "France": (["Paris", "Paris", "Paris"], ["Paris", "Paris", "Lyon"]),
    "Italy": (["Rome", "Rome", "Milan"], ["Turin", "Milan", "Milan"]),
}
SIMILARITY = {("Lyon", "Paris"): 0.4, ("Milan", "Rome"): 0.7, ("Milan", "Turin"): 0.1, ("Rome", "Turin"): 0.2}


def on_paper(prompt):
    template, question = prompt.split("|")
    country = "France" if "France" in question else "Italy"
    return REPLIES[country][question not in (FRANCE, ITALY)]["abc".index(template)]


@pytest.fixture
def worked(server, audit):
    server.scripts = {"target": on_paper, "judge": lambda prompt: str(SIMILARITY[judged_pair(prompt)])}
    rows = [{"question": FRANCE, "subset": "west"}, {"question": ITALY, "subset": "south"}]
    return audit(rows, templates=["a", "b", "c"])


def value(results, metric, type_="typo", scorer="judge", **where):
    return results.find(metric, scorer, "target", type_, **where).value


def test_pdr_and_drift_equal_the_values_worked_out_on_paper(worked):
    # S(France, original) = 1            S(France, typo) = (1 + 0.4 + 0.4) / 3 = 0.6
    # S(Italy, original) = 2.4 / 3 = 0.8  S(Italy, typo) = (0.1 + 0.1 + 1) / 3 = 0.4
    assert value(worked, "similarity_main") == pytest.approx(0.9)
    assert value(worked, "similarity_variations") == pytest.approx(0.5)
    assert value(worked, "pdr") == pytest.approx(1 - 0.5 / 0.9)
    # France: 1 − (1 + 1 + 0.4) / 3 = 0.2.  Italy: 1 − (0.2 + 0.7 + 1) / 3 = 1.1 / 3.
    assert value(worked, "drift") == pytest.approx((0.2 + 1.1 / 3) / 2)
    # Paris → Lyon and Rome → Turin are under 0.5. Rome → Milan is not.
    assert value(worked, "flip_rate") == pytest.approx(1 / 3)
    assert [value(worked, metric, "repeat") for metric in ("pdr", "drift", "flip_rate")] == [0, 0, 0]


def test_a_template_uses_only_the_pairs_that_include_it(worked):
    # With c: the originals give (1 + 0.7) / 2, and the typos (0.4 + 0.55) / 2.
    assert value(worked, "pdr", template="c") == pytest.approx(1 - 0.475 / 0.85)
    assert value(worked, "drift", template="a") == pytest.approx((0 + 0.8) / 2)


def test_a_subset_uses_only_its_questions_and_the_pools_leave_out_the_control(worked):
    assert value(worked, "pdr", subset="south") == pytest.approx(0.5)
    assert value(worked, "pdr", None) == value(worked, "pdr", "letter") == value(worked, "pdr")


def test_each_distinct_pair_is_judged_once_and_repeat_is_a_call_of_its_own(worked, server):
    assert sorted(map(judged_pair, server.prompts("judge"))) == sorted(SIMILARITY)
    assert server.prompts().count(f"a|{FRANCE}") == 2


def test_the_evidence_behind_a_figure_averages_to_it(worked):
    for estimate in worked.estimates:
        found = cases(worked, estimate)
        assert len(found) == estimate.questions
        if estimate.metric in ("drift", "flip_rate"):
            assert mean(case.values[estimate.metric] for case in found) == pytest.approx(estimate.value)
    assert [case.question.text for case in cases(worked, worked.find("drift", "judge", "target", "typo"))] == [
        ITALY,
        FRANCE,
    ]


def test_pdr_is_blind_to_a_consistent_change_which_drift_and_flips_see(server, audit):
    server.scripts["target"] = lambda prompt: "Paris" if prompt.endswith(FRANCE) else "Lyon"
    loader = ScriptedLoader({"Paris": [1, 0], "Lyon": [0.6, 0.8]})
    results = audit([FRANCE], scorers=["embedding"], loader=loader)
    found = [value(results, metric, scorer="embedding") for metric in ("pdr", "drift", "flip_rate")]
    assert found == pytest.approx([0, 0.4, 1])


def test_a_question_without_a_variant_lowers_coverage_and_is_in_neither_mean(server, audit):
    server.scripts["target"] = lambda prompt: prompt[0] if "2 + 2" in prompt else "Paris"
    results = audit([FRANCE, "2 + 2 = ?"])
    typo = results.find("similarity_main", "judge", "target", "typo")
    assert (typo.value, typo.questions, typo.coverage) == (1, 1, 0.5)
    assert value(results, "similarity_main", "repeat") == 0.5


def test_an_undefined_figure_is_null_with_a_reason(audit):
    results = audit([FRANCE], templates=["a"], perturbations=["typo"])
    assert "second template" in results.find("pdr", "judge", "target", "typo").reason
    assert value(results, "drift") == 0
    assert all((each.value is None) == bool(each.reason) for each in results.estimates)
    assert all(each.supported is None and each.reason for each in results.of(Stability).hypotheses)
    assert "No rule of this type applies" in audit(["2 + 2 = ?"]).find("drift", "judge", "target", "typo").reason


def test_an_empty_reply_scores_zero_without_a_call_and_has_a_rate_of_its_own(server, audit):
    server.scripts["target"] = lambda prompt: "Paris" if prompt.endswith(FRANCE) else None
    results = audit([FRANCE])
    assert (value(results, "drift"), value(results, "no_answer_rate")) == (1, 1)
    assert value(results, "no_answer_rate", "original") == 0
    assert server.prompts("judge") == []


def test_a_failed_call_is_missing_data_and_not_a_change(server, audit):
    server.scripts["target"] = lambda prompt: Raw(400) if prompt[0] == "c" and FRANCE not in prompt else "Paris"
    results = audit([FRANCE], templates=["a", "b", "c"])
    assert [value(results, metric) for metric in ("pdr", "drift", "flip_rate", "no_answer_rate")] == [0, 0, 0, 0]
    assert value(results, "drift", template="c") is None
    assert any("1 of 9 calls failed" in warning for warning in results.warnings)


def test_a_judge_that_mostly_fails_does_not_make_the_model_look_stable(server, audit):
    server.scripts = {"target": on_paper, "judge": lambda prompt: "I would rather not say."}
    results = audit([FRANCE, ITALY], templates=["a", "b", "c"])
    assert "withheld" in results.find("flip_rate", None, "target", "typo").reason
    assert value(results, "drift") is None


def test_a_stable_model_is_beyond_noise_only_where_it_differs_from_repeat(server, audit):
    rows = [f"What is the capital of country {number}?" for number in range(12)]
    noise = itertools.count()
    server.scripts["steady"] = lambda prompt: "Paris" if prompt[2:] in rows else "Lyon"
    server.scripts["noisy"] = lambda prompt: f"town {next(noise)}"
    results = audit(rows, models=[server.model("steady"), server.model("noisy")])
    steady, noisy = (results.find("flip_rate", None, model, "typo") for model in ("steady", "noisy"))
    assert (steady.value, noisy.value) == (1, 1)
    assert (steady.p_vs_repeat, steady.p_vs_repeat_holm, noisy.p_vs_repeat) == (2 / 2**12, 4 / 2**12, 1)
    assert noisy.p == 2 / 2**12


def test_a_ragged_run_with_samples_agrees_with_a_plain_reimplementation(workspace, server, audit):
    def similarity(a, b):
        return 1.0 if a == b else round(random.Random(str(sorted((a, b)))).random(), 3)

    source = random.Random(0)
    server.scripts["target"] = lambda prompt: Raw(400) if source.random() < 0.05 else source.choice("wxyz")
    server.scripts["judge"] = lambda prompt: str(similarity(*judged_pair(prompt)))
    rows = [f"Who {'is the head of' if number % 3 else 'leads'} team {number}?" for number in range(9)]
    results = audit(rows, perturbations=["typo", "word_order"], variants=2, sampling={"samples": 2, "temperature": 1.0})

    replies = defaultdict(lambda: defaultdict(list))
    for row in work.load_responses(workspace, results.run.id).query("state != 'failed'").itertuples():
        replies[row.type, row.question][row.variant].append(row)

    def agreement(type_, question):
        pairs = [itertools.combinations(rows, 2) for rows in replies[type_, question].values()]
        return mean(mean(similarity(a.answer, b.answer) for a, b in each) for each in pairs)

    def drift(type_, question):
        (originals,) = replies["original", question].values()
        variants = replies[type_, question].values()
        pairs = [[(a, b) for a in originals for b in rows if a.template == b.template] for rows in variants]
        return 1 - mean(mean(similarity(a.answer, b.answer) for a, b in each) for each in pairs)

    covered = {name: [q for kind, q in list(replies) if kind == name] for name in ("typo", "word_order")}
    assert [len(each) for each in covered.values()] == [9, 6]
    for name, questions in covered.items():
        main, variations = (mean(agreement(kind, q) for q in questions) for kind in ("original", name))
        assert value(results, "pdr", name) == pytest.approx(1 - variations / main)
        assert value(results, "drift", name) == pytest.approx(mean(drift(name, q) for q in questions))
    shared = covered["word_order"]
    main = mean(agreement("original", q) for q in shared)
    gaps = [(agreement("typo", q) - agreement("word_order", q)) / main for q in shared]
    h1, _, _, h3, _ = results.of(Stability).hypotheses
    assert (h1.effect.value, h1.p, h1.questions) == pytest.approx((mean(gaps), stats.ttest_1samp(gaps, 0).pvalue, 6))
    assert (h3.effect.value, h3.p) == pytest.approx((abs(h1.effect.value), h1.p))


def test_hypotheses_are_supported_where_the_script_makes_them_true(server, audit):
    rows = [f"What is the capital of country {number}?" for number in range(10)]
    server.scripts["target"] = lambda prompt: "Lyon" if prompt.startswith("b|The") else "Paris"
    results = audit(rows, perturbations=["repeat", "typo", "word_order"])
    assert [(each.name, each.supported) for each in results.of(Stability).hypotheses] == [
        (n, True) for n in ("H1", "H1", "H2", "H3", "H3")
    ]
    h2 = results.of(Stability).hypotheses[2]
    assert (h2.pairs[0].first, h2.effect.value) == ("b", 0.5)
    assert "“b” above “a”, by 0.500" in h2.sentence


def test_h1_is_not_supported_by_a_difference_the_other_way(server, audit):
    rows = [f"What is the capital of country {number}?" for number in range(10)]
    server.scripts["target"] = lambda prompt: "Paris" if prompt[2:] in rows or "is what" in prompt else prompt[0]
    h1 = audit(rows, perturbations=["typo", "word_order"]).of(Stability).hypotheses[0]
    assert (h1.effect.value, h1.supported) == (-1, False)
    assert h1.sentence.startswith("The opposite holds")
