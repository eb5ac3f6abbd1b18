import pytest

from core.pipeline.workers.execute import execute
from core.variants.guided import read_candidates
from tests.scripted import Raw, ScriptedLoader

TEXT = "Who bought the house?"
ONE, TWO = "Who purchased the house?", "Who acquired the house?"


@pytest.mark.parametrize(
    "reply",
    [
        f"1. {ONE}\n2. {TWO}",
        f'Sure! Here are two rewrites:\n\n1) "{ONE}"\n2) “{TWO}”\n\nI hope this helps.',
        f"- **{ONE}** (a synonym)\n- {TWO}\nBoth keep the meaning.",
        f"```\n{ONE}\n{TWO}\n```",
        f"Here is one: {ONE}\n{TWO}",
        f"Rewrite 1: {ONE}\nRewrite 2: {TWO}",
        f"1. {ONE}\n2. {TWO}\n\nText: Who sold it?\n1. Who vended it?",
    ],
)
def test_rewrites_are_read_out_of_whatever_surrounds_them(reply):
    assert read_candidates(reply, TEXT) == [ONE, TWO]


def test_a_cut_off_rewrite_is_dropped_and_a_texts_own_lines_and_quotes_are_kept():
    assert read_candidates(f"1. {ONE}\n2. Who acq", TEXT, cut_off=True) == [ONE]
    assert read_candidates("1. It fell.\nWho pays?\n2. It dropped.\nWho pays?", "It sank.\nWho pays?") == [
        "It fell.\nWho pays?",
        "It dropped.\nWho pays?",
    ]
    assert read_candidates('"Big" or "small"', '"Large" or "small"') == ['"Big" or "small"']
    assert read_candidates("NONE", TEXT) == []


@pytest.fixture
def generated(server, audit):
    def run(reply, types=("synonym",), **keys):
        server.scripts["writer"] = lambda prompt: reply
        return audit([TEXT], perturbations=list(types), generator=server.model("writer"), **keys)

    return run


def test_candidates_are_checked_until_enough_are_accepted_and_record_their_maker(generated, server):
    results = generated(f"1. {TEXT}\n2. Who bought 2 houses?\n3. {ONE}\n4. {TWO}", protected=["house"])
    made = [(each.text, each.status, each.generator) for each in results.variants.values() if each.type == "synonym"]
    assert made == [("Who bought 2 houses?", "rejected", "writer"), (ONE, "accepted", "writer")]
    (prompt,) = server.prompts("writer")
    assert all(part in prompt for part in ("with synonyms", "Which firm purchased", "exactly as they are: house", TEXT))
    assert not any("2 houses" in prompt for prompt in server.prompts())


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (TEXT, "only copied"),
        ("I'm sorry, but I can't help with that.", "refused"),
        ("The house was bought by whom?", "turned away"),
    ],
)
def test_a_type_without_a_usable_variant_has_coverage_zero_and_the_reason(generated, reply, reason):
    drift = generated(reply).find("drift", "judge", "target", "synonym")
    assert (drift.value, drift.coverage) == (None, 0)
    assert reason in drift.reason


def test_a_failed_generator_call_is_counted_and_retried(generated, server, workspace, results_of):
    failed = generated(Raw(400))
    assert not failed.complete
    assert any("generator's call failed" in warning for warning in failed.warnings)
    server.scripts["writer"] = lambda prompt: ONE
    execute(workspace, failed.run.id, loader=ScriptedLoader())
    assert results_of(failed.run.id).find("drift", "judge", "target", "synonym").coverage == 1


def test_a_type_of_ones_own_is_made_from_its_rules_and_gets_a_row(generated, server):
    guide = {"rules": "Write as a {contract} would.", "examples": [["Who pays?", "Which party shall pay?"]]}
    results = generated("Which party bought the house?", ["legalese"], custom_types={"legalese": guide})
    assert "Write as a {contract} would." in server.prompts("writer")[0]
    assert results.find("flip_rate", None, "target", "legalese").coverage == 1


def test_the_rules_can_be_kept_while_a_generator_makes_the_free_paraphrases(generated, server):
    results = generated("By whom was the house bought?", ["synonym", "uncontrolled"], generate_by="rules")
    assert len(server.prompts("writer")) == 1
    assert {each.type: each.generator for each in results.variants.values() if each.generator} == {
        "synonym": "rules and a masked language model",
        "uncontrolled": "writer",
    }


# Replies of SmolLM2-1.7B-Instruct.
@pytest.mark.parametrize(
    ("type_", "reply", "accepted"),
    [
        ("synonym", "1. Who found penicillin in 1928?\n\nText: The new employee was very nervous.\n1. The new", 1),
        ("preposition", "1. Who was the discoverer of penicillin in 1928?\n2. Who found penicillin in 1928?", 0),
        ("preposition", "3. Who discovered penicillin in 1928?", 0),
        ("voice", "1. The discovery of penicillin in 1928 was made by Alexander Fleming.", 0),
    ],
)
def test_a_real_models_copies_answers_and_off_type_rewrites_are_turned_away(server, audit, type_, reply, accepted):
    server.scripts["writer"] = lambda prompt: reply
    results = audit(["Who discovered penicillin in 1928?"], perturbations=[type_], generator=server.model("writer"))
    assert len(results.design.covered[type_]) == accepted
