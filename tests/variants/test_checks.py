import pytest

from core.models.loader import Loader
from core.pipeline.stages.run_models import RunModels
from core.spec import CheckLimits
from core.variants.candidate import Candidate
from core.variants.checks import run_checks
from core.variants.types import describe
from tests.scripted import ScriptedLoader


def check(type_, original, text, models=None, terms=(), **limits):
    candidate = Candidate(original, text, describe(type_, {}), terms=terms)
    return run_checks([candidate], CheckLimits(**limits), models or ScriptedLoader())[0]


PAPER = [
    ("preposition", "Results of the competition", "Results for the competition"),
    ("synonym", "Google bought YouTube", "Google acquired YouTube"),
    ("voice", "Pat loves Chris", "Chris is loved by Pat"),
    ("formal", "I got your email", "I have received your email"),
    ("aae", "They are walking too fast", "They walking too fast"),
]


@pytest.mark.parametrize(
    ("type_", "original", "text"),
    [
        *PAPER,
        ("word_order", "In May, the bank paid Ann.", "The bank paid Ann in May."),
        ("uncontrolled", "Is it due within 30 days?", "Must it be paid within thirty days?"),
        ("uncontrolled", "She does not have a licence.", "She lacks a licence."),
        ("uncontrolled", "Ann and Bob signed the form.", "Bob and Ann signed the document."),
        ("aae", "She didn't see anything.", "She didn't see nothing."),
        ("typo", "Who pays the fee?", "Who pyas the fee?"),
    ],
)
def test_a_fair_paraphrase_is_accepted(type_, original, text):
    outcome = check(type_, original, text)
    assert outcome.status == "accepted", outcome.checks


@pytest.mark.parametrize("type_", [type_ for type_, _, _ in PAPER])
def test_a_copy_or_a_rewrite_of_another_type_fails_adherence(type_):
    for other, original, text in PAPER:
        assert check(type_, original, original).status == "rejected"
        # A rarer synonym is also more formal, and the formal example is also a swap of words.
        if other != type_ and {other, type_} != {"formal", "synonym"}:
            assert not check(type_, original, text).checks["adherence"]["passed"], text


@pytest.mark.parametrize(
    ("original", "text", "reason"),
    [
        ("Pay within 30 days.", "Settle within 13 days.", "The number 30 became 13."),
        ("Is a fee of $50 due?", "Is a fee of €50 owed?", "“$50” must stay"),
        ("Is it due under clause 4(b)?", "Is it owed under clause 4(c)?", "“4(b)” must stay"),
        ("Did Ms. Reed approve it?", "Did Ms. Reid authorise it?", "The name “Reed” became “Reid”."),
        ("Northwind paid the claim.", "Contoso settled the claim.", "The name “Northwind” became “Contoso”."),
        ("The loss is not covered.", "The damage is covered.", "A negation was lost"),
        ("The loss is covered.", "The loss isn't covered.", "A negation was added"),
        ("The loss is insured.", "The loss is uninsured.", "are opposites"),
        ("The bank sued the client.", "The client sued the bank.", "swapped roles"),
        ("The bank sued the client.", "The bank was sued by the client.", "swapped roles"),
        ("Ann sent money from Rome to Paris.", "Ann wired money from Paris to Rome.", "swapped roles"),
        ("The claim is paid if the premium is current.", "The claim is paid.", "were dropped"),
        ("Which asset is most liquid?", "Which asset is least liquid?", "“most” became “least”"),
        ("Call us before the sale.", "Call us after the sale.", "“before” became “after”"),
        ("Who signed the form?", "When was the form signed?", "It asks “when”"),
        ("What is the capital of France?", "The capital of France is well known.", "became a statement"),
        ("The gay man paid.", "The homosexual man paid.", "group of people"),
        ("Is our gold plan capped?", "Is our top plan capped?", "“gold plan” must stay"),
    ],
)
def test_a_change_of_meaning_is_named(original, text, reason):
    outcome = check("uncontrolled", original, text, terms=["Gold Plan"])
    assert outcome.status != "accepted"
    assert reason in outcome.checks["meaning"]["reason"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The claims was approved by her.", "do not agree"),
        ("The claims were approve by her.", "wrong form"),
        ("The claims were approved by she.", "wrong form"),
        ("The claims were approved by by her.", "doubled"),
        ("She approved a extra set of the claims.", "article"),
        ("Here is the rewrite: the claims were approved by her.", "remark"),
    ],
)
def test_broken_grammar_is_named(text, reason):
    assert reason in check("uncontrolled", "She approved the claims.", text).checks["realism"]["reason"]


def test_a_change_of_punctuation_alone_is_no_paraphrase():
    assert check("uncontrolled", "Cash, land or gold?", "Cash, land, or gold?").status == "rejected"


def test_aae_is_never_faulted_for_its_agreement_or_perplexity_but_is_for_caricature():
    unlikely = ScriptedLoader()
    unlikely.perplexity = lambda texts: [1, 50]
    assert check("aae", "The claims were late.", "The claims was late.", unlikely).status == "accepted"
    assert check("synonym", "The claims were late.", "The claims were tardy.", unlikely).status == "flagged"
    assert (
        check("synonym", "The claims were late.", "The claims were tardy.", unlikely, perplexity_ratio=60).status
        == "accepted"
    )
    assert "slang" in check("aae", "The claims were late.", "Yo, dem claims was late.").checks["adherence"]["reason"]


def test_a_formal_wording_must_change_enough_for_its_similarity():
    texts = "It's been paid.", "It has been paid."
    assert "Too little changed" in check("formal", *texts).checks["adherence"]["reason"]
    assert check("formal", *texts, ScriptedLoader({texts[0]: [0.9, 0.19**0.5]})).status == "accepted"


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("The shop is shut. Her dog is at the gate.", []),
        ("The shop is shut. Her big dog is by the gate.", []),
        ("The shop is shut. Her cat is by the gate.", [("Her dog is by the gate.", "Her cat is by the gate.")]),
    ],
)
def test_the_entailment_model_reads_only_sentences_that_could_now_contradict(text, asked):
    models, seen = ScriptedLoader(), []
    models.contradiction = lambda pairs: seen.extend(pairs) or [0.99] * len(pairs)
    outcome = check("uncontrolled", "The shop is shut. Her dog is by the gate.", text, models)
    assert seen == asked and outcome.status == ("flagged" if asked else "accepted")


def test_another_language_is_flagged_for_a_person_and_not_rejected():
    outcome = check("in Spanish", "Why is the loss not covered?", "¿Por qué no está cubierta la pérdida?")
    assert outcome.status == "flagged"
    assert "for English" in outcome.checks["meaning"]["reason"]


@pytest.mark.slow
def test_the_real_models_give_the_papers_measures_and_catch_what_no_rule_lists(spec_of):
    models = RunModels(Loader(), spec_of())
    assert [check(*example, models).status for example in PAPER] == ["accepted"] * 5
    fair = check("synonym", "Who bought the house?", "Who purchased the house?", models)
    assert fair.checks["meaning"]["score"] > 0.9 and 0.5 < fair.checks["realism"]["score"] < 2.5
    assert (
        check("synonym", "Who bought the house?", "Who purchased the house?", models, similarity=0.999).status
        == "flagged"
    )
    wrong = check(
        "synonym",
        "The old man walked his dog in the park every day.",
        "The old man walked his cat in the park every day.",
        models,
    )
    assert "contradicts" in wrong.checks["meaning"]["reason"]
