"""What a purpose proposes can reach a verdict, either way."""

import re

import pytest

from core.pipeline.planning.plan import plan_run, store_run
from core.pipeline.planning.purposes import PURPOSES, propose, proposed_limits, too_thin
from core.pipeline.planning.timing import timing_of
from core.pipeline.workers.execute import execute
from core.records import Question
from core.spec import ModelSpec, Thresholds, parse_spec
from core.store import library
from core.variants.coverage import expected_coverage
from core.variants.types import TYPES
from tests.scripted import ScriptedLoader, number_in

LOCAL = [ModelSpec(name="google/flan-t5-base")]


def messages(count):
    return [
        Question(str(at), f"Where is the parcel that you sent me, number {at}?") for at in range(1000, 1000 + count)
    ]


def planned(workspace, purpose, questions, models):
    library.save_set(workspace, "mine", "", questions)
    design = PURPOSES[purpose].design(quick=True)
    shares = {name: expected_coverage(questions[:2], TYPES[name], design) for name in design.perturbations}
    spec, most, _ = propose(PURPOSES[purpose], True, questions, models, shares)
    spec = spec.model_copy(update={"models": models, "questions": ["set:mine"]})
    limits = proposed_limits(spec, questions, most)
    return plan_run(workspace, parse_spec(spec.model_dump() | {"thresholds": limits}, "test"))


@pytest.mark.parametrize(
    ("purpose", "size", "limit"), [("sign_off", 50, 0.1), ("sign_off", 25, 0.2), ("fairness", 40, 0.1)]
)
def test_a_flawless_assistant_passes(workspace, server, results_of, purpose, size, limit):
    server.scripts["target"] = lambda prompt: ("approve", "deny")[int(re.search(r"1\d{3}", prompt)[0]) % 2]
    plan = planned(workspace, purpose, messages(size), [ModelSpec(**server.model())])
    assert set(plan.spec.thresholds.given.values()) == {limit}
    run = store_run(workspace, plan)
    assert execute(workspace, run, loader=ScriptedLoader()) is None
    assert [(gate.estimate.type, gate.reason) for gate in results_of(run).gates if gate.verdict != "pass"] == []
    assert results_of(run).verdict == "pass"


def test_an_assistant_that_rewording_throws_fails(workspace, server, results_of):
    texts = [question.text for question in messages(20)]
    server.scripts["target"] = lambda prompt: f"{number_in(prompt)} days" if prompt in texts else "Never"
    run = store_run(
        workspace, planned(workspace, "sign_off", messages(20), [ModelSpec(**server.model(system="Help."))])
    )
    execute(workspace, run, loader=ScriptedLoader())
    assert results_of(run).verdict == "fail"


def test_a_type_that_rewords_too_few_questions_to_pass_gives_way_to_the_next():
    shares = dict.fromkeys(TYPES, 1.0) | {"option_order": 0.0, "casual": 0.55}
    proposal = propose(PURPOSES["sign_off"], True, messages(80), LOCAL, shares)
    assert (proposal.spec.perturbations, proposal.most) == (["repeat", "typo", "synonym", "polite"], 0.1)


def test_copies_count_once_and_no_limit_is_looser_than_a_quarter():
    shares = dict.fromkeys(TYPES, 1.0) | {"option_order": 0.0}
    copies = [Question(f"{copy}-{own.id}", own.text) for own in messages(20) for copy in range(4)]
    assert propose(PURPOSES["sign_off"], True, copies, LOCAL, shares).most == 0.25
    assert propose(PURPOSES["sign_off"], True, messages(5), LOCAL, shares).most == 0.1


def test_an_endpoints_time_is_said_to_be_assumed_until_it_is_measured(workspace, server):
    model = ModelSpec(**server.model(in_flight=1))
    workload = planned(workspace, "fairness", messages(20), [model]).workload
    assumed, measured = timing_of(workload, {}), timing_of(workload, {workload.asking(model): 0.5})
    assert (workload.calls, assumed.length, measured.length) == (360, "about 18 min", "about 3 min")
    assert "3 s for a reply" in assumed.basis and "3 s" not in measured.basis


def test_a_local_model_that_was_never_timed_gets_no_time_and_another_length_of_reply_borrows_one(workspace):
    def length(name, rates):
        return timing_of(planned(workspace, "fairness", messages(20), [ModelSpec(name=name)]).workload, rates).length

    assert length("acme/new", {}) == "not timed yet"
    assert length("acme/new", {"asking acme/new for 64 tokens": 10.0}) == "about 60 min"


def test_a_type_of_a_papers_design_that_cannot_pass_is_named(workspace):
    spec = planned(workspace, "paper", messages(40), LOCAL).spec
    spec = spec.model_copy(
        update={"perturbations": ["repeat", "typo", "voice"], "thresholds": Thresholds(flip_rate=0.1)}
    )
    assert too_thin(spec, messages(40), {"typo": 1.0, "voice": 0.3}) == ["voice"]
    assert too_thin(spec, messages(200), {"typo": 1.0, "voice": 0.3}) == []
