"""The search and the defences."""

import re

import numpy as np
import pytest

from core.errors import InputError
from core.language.english.vocabulary import frequency
from core.models.interface import Reply
from core.pipeline.stages import job
from core.pipeline.workers.execute import execute
from core.results.comparison import Comparison, Side
from core.review import actions as review
from core.review.state import Filters
from core.store import runs
from tests.scripted import ScriptedLoader, picks

TEXT = "Which of these ordinary household objects would the careful tenant usually place beside window {}?"
ROWS = [{"question": TEXT.format(at), "options": ["right", "wrong"], "answer": "right"} for at in range(24)]
ACCURACY = {"analyses": ["accuracy"], "templates": ["a"]}
SEARCH = ACCURACY | {"models": [{"name": "local"}], "search": {"budget": 15, "types": ["keyboard"]}}


class Brittle(ScriptedLoader):
    """Its margin shrinks as each of three words is changed, and it changes its answer once two are."""

    def __init__(self, needed=2):
        super().__init__()
        self.needed, self.prompts = needed, []

    def verify(self, model):
        pass

    def model(self, spec, ray=None):
        return self

    def log_likelihoods(self, requests, continuations):
        self.prompts += [each.prompt for each in requests]
        lost = [sum(word not in each.prompt.split() for word in ("household", "tenant", "beside")) for each in requests]
        yield {at: Reply(likelihoods=(self.needed - 0.5 - count, 0.0)) for at, count in enumerate(lost)}


def test_the_search_needs_fewer_calls_than_random_choice(audit):
    search = audit(ROWS, loader=Brittle(3), **SEARCH | {"search": {"budget": 30, "types": ["keyboard"]}}).search
    guided, random, again = (search.success("local", arm, 30).value for arm in ("search", "random", "repeat"))
    assert guided > 0.8 > 0.3 > random and again == 0 and search.p_vs_random("local") < 0.001
    assert search.tries.groupby(["question", "arm"]).size().max() == 30


def test_found_variants_are_cut_down_go_to_review_and_enter_no_other_figure(audit, workspace, results_of):
    results, plain = (
        audit(ROWS, loader=Brittle(), **SEARCH),
        audit(ROWS, loader=Brittle(), **ACCURACY, models=[{"name": "local"}]),
    )
    assert results.estimates == plain.estimates and np.median(results.search.smallest("local")["edits"]) == 2
    found = [each for each in results.review.variants if each.type == "search"]
    assert found and results.review.select(Filters(type="search")) == found
    review.decide(workspace, results.run.id, [(each, "reject", "") for each in found], "someone")
    assert results_of(results.run.id).search.success("local", "search", 15).value == 0


def test_a_stopped_search_resumes_to_the_same_result_without_repeating_a_call(
    audit, stored_run, workspace, results_of, monkeypatch
):
    monkeypatch.setattr(job, "_REPORT_SECONDS", 0)
    run, stopped, whole = stored_run(ROWS[:6], **SEARCH), Brittle(), Brittle()
    execute(workspace, run, lambda progress: len(stopped.prompts) > 70 and runs.request_stop(workspace, run), stopped)
    assert results_of(run).search.success("local", "search", 15).value is None
    execute(workspace, run, loader=stopped)
    assert results_of(run).search.to_json() == audit(ROWS[:6], loader=whole, **SEARCH).search.to_json()
    assert sorted(stopped.prompts) == sorted(whole.prompts)


def drifting(prompt):
    return f"about {'abc'[sum(word not in prompt.split() for word in ('household', 'tenant'))]}"


@pytest.mark.parametrize("analyses", [["stability"], ["accuracy"]])
@pytest.mark.parametrize(
    ("scorers", "judged", "found"),
    [(["embedding"], "1", 1), (["judge"], "1", 0), (["embedding", "judge"], "1", 0), (["judge"], "0.25", 1)],
)
def test_the_search_goes_by_the_scorer_that_decides_the_runs_flips(audit, server, analyses, scorers, judged, found):
    server.scripts |= {"target": drifting, "judge": lambda prompt: judged}
    loader = ScriptedLoader({"about a": [1, 0], "about b": [0.25, 0.97], "about c": [0.25, 0.97]})
    keys = {"templates": ["a"], "search": {"budget": 25, "types": ["typo"]}, "scorers": scorers, "analyses": analyses}
    flips_by = "auto" if "judge" in scorers else "embedding"
    results = audit([{"question": TEXT.format(1), "answer": "a"}], loader=loader, flips_by=flips_by, **keys)
    assert results.search.success("target", "search", 25).value == found
    assert set(results.search.flips["margin"]) <= {0.25}
    assert all(results.pairs_of(variant)["flipped"].all() for variant in results.search.flips["variant"])


def test_a_search_whose_judge_fails_is_unfinished_and_not_a_success_of_the_model(audit, server, workspace, results_of):
    server.scripts |= {"target": drifting, "judge": lambda prompt: "Who can say?"}
    keys = {"templates": ["a"], "perturbations": ["repeat"], "search": {"budget": 25, "types": ["typo"]}}
    results = audit([TEXT.format(1)], **keys)
    assert not results.complete and results.search.success("target", "search", 25).value is None
    server.scripts["judge"] = lambda prompt: "0"
    execute(workspace, results.run.id, loader=ScriptedLoader())
    resumed = results_of(results.run.id)
    assert resumed.complete and resumed.search.success("target", "search", 25).value == 1


def test_the_search_never_spells_another_common_word(audit, server):
    audit(
        ["Which shops close?"],
        templates=["a"],
        perturbations=["repeat"],
        search={"budget": 200, "edits": 1, "types": ["keyboard"]},
    )
    words = {word.lower() for prompt in server.prompts() for word in re.findall(r"\w\w+", prompt)}
    assert len(words) > 10 and all(frequency(word) < 3 for word in words - {"which", "shops", "close"})


def test_a_budget_of_zero_is_refused(stored_run):
    with pytest.raises(InputError, match="budget: a search cannot be made with 0 calls"):
        stored_run(search={"budget": 0})


def test_normalising_is_measured_with_its_gain_and_never_sees_the_original(audit, server):
    server.scripts["target"] = picks(lambda prompt: "ordinary household objects would the careful" in prompt)
    results = audit(
        ROWS,
        models=[server.model(), server.model(defence="normalise")],
        perturbations=["keyboard"],
        typo_rate=0.03,
        analyses=["stability", "accuracy"],
        templates=["a"],
    )
    comparison = Comparison(Side(results, "target"), Side(results, "target + normalise"))
    flips, written, _ = comparison.leading
    assert flips.high < 0 and written.value == 0 and comparison.calls == [1, 1]
    assert [each["setting"] for each in comparison.differences] == ["model.defence"]


def test_restating_takes_two_calls_and_uses_the_first_reply(audit, server):
    server.scripts["target"] = lambda prompt: (
        "Clearer?" if prompt.startswith("Restate") else "AB"["In other words: Clearer?\nA." not in prompt]
    )
    results = audit(ROWS[:2], models=[server.model(defence="restate")], perturbations=["typo"], **ACCURACY)
    assert (set(results.responses["correct"]), set(results.responses["calls"]), len(server.calls)) == ({1}, {2}, 8)


def test_a_vote_overrules_the_given_wording(audit, server):
    server.scripts["target"] = picks(
        lambda prompt: not re.fullmatch(TEXT.replace("?", r"\?").format(r"\d"), prompt[2:].partition("\n")[0])
    )
    results = audit(
        ROWS[:3], models=[server.model(), server.model(defence="vote")], perturbations=["repeat"], **ACCURACY
    )
    assert [results.find("accuracy", None, name, "original").value for name in results.design.models] == [0, 1]
    assert Comparison(*(Side(results, name) for name in results.design.models)).calls == [1, 5]
