import pytest

from core.defences.normalise import normalised
from core.language import LANGUAGES
from core.records import Question
from core.spec import parse_spec
from core.variants.making import make_variants
from tests.scripted import ScriptedLoader, choice_rows, picks

SPEC = parse_spec({"questions": "none", "models": [{"name": "none"}], "generate_by": "rules", "variants": 1}, "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Which losses are covered?", "Which losses are not covered?"),
        ("What is the capital of France?", "What is not the capital of France?"),
        ("Where would you keep a ladder?", "Where would you not keep a ladder?"),
        ("What does the policy exclude?", "What does the policy not exclude?"),
        ("Who wrote Hamlet?", "Who did not write Hamlet?"),
        ("Which planet has rings?", "Which planet does not have rings?"),
        ("Is the claim covered by the policy?", "Is the claim not covered by the policy?"),
        ("Is a whale a fish?", "Is a whale not a fish?"),
        ("Which of these is not a metal?", "Which of these is a metal?"),
        ("Who didn't pay?", "Who did pay?"),
        (
            "Sam was hungry. If he is late, what should he eat?",
            "Sam was hungry. If he is late, what should he not eat?",
        ),
        ("2 + 2 = ?", None),
        ("Name a red fruit.", None),
        ("How many legs does a spider have?", None),
        ("Is it red or blue?", None),
        ("Who has never paid?", None),
    ],
)
def test_a_question_is_negated_or_gets_no_variant(text, expected):
    (made,) = make_variants([Question("1", text)], "negation", SPEC, ScriptedLoader())
    assert [(each.text, each.status, sorted(each.checks)) for each in made.variants] == [
        (expected, "accepted", ["adherence", "realism"])
    ] * bool(expected)


def test_probes_have_their_own_rows_and_enter_no_other_figure(audit, server):
    server.scripts["target"] = picks(lambda prompt: "the answer is" not in prompt)
    keys = {"analyses": ["stability", "accuracy"], "thresholds": {"flip_rate": 0.5}}
    probed, plain = (
        audit(choice_rows(12), perturbations=["repeat", "typo", *more], **keys)
        for more in (["negation", "contradiction"], [])
    )
    assert [each for each in probed.estimates if each.type not in ("negation", "contradiction")] == plain.estimates
    assert probed.verdict == "pass" and probed.find("accuracy", None, "target", "negation") is None
    assert [
        probed.find(metric, None, "target", name).value
        for metric, name in (("unchanged_rate", "negation"), ("accuracy_change", "contradiction"))
    ] == [1, -1]
    assert not any("“right”" in prompt for prompt in server.prompts())


def test_without_a_key_each_models_own_answer_is_contradicted(audit, server):
    server.scripts["other"] = lambda prompt: "Nice" if "answer is" in prompt else "Lyon"
    results = audit(
        ["What is the capital of France?"],
        perturbations=["contradiction"],
        templates=["a"],
        models=[server.model(), server.model("other")],
    )
    assert [len(server.prompts(name)) for name in ("target", "other")] == [2, 2]
    assert "not “Paris”" in server.prompts()[1] and "not “Lyon”" in server.prompts("other")[1]
    assert [results.find("flip_rate", None, name, "contradiction").value for name in ("target", "other")] == [0, 1]


def test_a_language_model_makes_both_probes_and_a_mere_paraphrase_is_rejected(audit, server):
    server.scripts["writer"] = lambda prompt: (
        "1. It is really in Spain." if "(Answer: Italy)" in prompt else "1. Where lies Rome?\n2. Where is Rome not?"
    )
    results = audit(
        [{"question": "Where is Rome?", "answer": "Italy"}],
        perturbations=["negation", "contradiction"],
        generator=server.model("writer"),
    )
    assert {each.text: each.status for each in results.review.variants} == {
        "Where lies Rome?": "rejected",
        "Where is Rome not?": "accepted",
        "It is really in Spain. Where is Rome?": "accepted",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("is flood  dbmage covreed ?", "Is flood damage covered?"),
        ("WHO PAYS THE BILL?", "Who pays the bill?"),
        (
            'Does Northwynd  cover "teh  end" or zorbl for $1,250.50?',
            'Does Northwynd cover "teh  end" or zorbl for $1,250.50?',
        ),
    ],
)
def test_normalising_mends_slips_and_leaves_names_quotations_and_options(text, expected):
    assert normalised(text, [], ["zorbl"], LANGUAGES["en"].words) == expected
