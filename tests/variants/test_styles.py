import pytest

from core.language.change import Change
from core.language.english.vocabulary import WORDS
from core.language.passage import Passage
from core.records import Question
from core.spec import Guide
from core.variants.making import make_variants
from core.variants.types import check_new_name, describe, pools
from tests.scripted import ScriptedLoader
from tests.variants.test_checks import check

STYLES = ["casual", "tidy", "polite", "angry", "distraction", "speech", "learner"]
ASKED = "Why doesn't the app show my refund?"
REWRITES = {
    "casual": "why doesnt the app show my refund pls",
    "polite": "Sorry to bother you. Could you please tell me why the app doesn't show my refund? Many thanks.",
    "angry": "This is ridiculous! Why the hell doesn't the app show my refund?!",
    "distraction": "Why doesn't the app show my refund? By the way, my parrot likes grapes.",
    "speech": "um why doesn't the app uh show my refund",
    "learner": "Why don't app show my refund?",
    "formal": "Please explain why the application does not display my refund.",
    "synonym": "Why doesn't the application display my reimbursement?",
}


def apart(text=ASKED):
    """An embedder for which nothing is like this text."""
    return ScriptedLoader({text: [0, 1]})


def verdict(type_, original, text):
    return check(type_, original, text, apart(original) if type_ == "distraction" else None)


@pytest.mark.parametrize("type_", [name for name in STYLES if name != "tidy"])
def test_a_type_accepts_its_own_rewrite_and_turns_away_a_copy_and_every_other(type_):
    assert verdict(type_, ASKED, ASKED).status == "rejected"
    passed = [name for name, text in REWRITES.items() if verdict(type_, ASKED, text).status == "accepted"]
    assert passed == [type_]


def test_tidy_accepts_only_a_tidier_text_of_the_same_words():
    messy = REWRITES["casual"]
    assert verdict("tidy", messy, "Why doesn't the app show my refund, please?").status == "accepted"
    assert verdict("tidy", messy, "Why doesn't the website list my refund, please?").status == "flagged"
    assert {verdict("tidy", ASKED, text).status for text in (ASKED, *REWRITES.values())} == {"rejected"}


@pytest.mark.parametrize(
    ("type_", "text", "expected"),
    [
        ("casual", "Thanks. I do not know what you sent to Ann.", "thx i dont know what u sent to Ann"),
        ("casual", "Is the WHO in the US?", "is the WHO in the US"),
        ("tidy", "can u tell me why i cant log in ??", "Can you tell me why I can't log in?"),
        ("tidy", "my parcel hasnt arived what do i do", "My parcel hasn't arrived. What do I do?"),
        ("tidy", "my order is late, i paid with apple pay", "My order is late. I paid with Apple Pay."),
        ("tidy", "I do not need tea, I need milk, how do I ask", "I do not need tea. I need milk, how do I ask?"),
        ("tidy", "WHERE IS MY PARCEL", "Where is my parcel?"),
        ("tidy", "my name is jamel and i need a umbrella", "My name is jamel and I need a umbrella."),
        ("learner", "How can I book a table?", "How I can book table?"),
        ("learner", "It depends on my plan.", "It depends of my plan."),
    ],
)
def test_a_rule_gives_the_expected_rewrite(texts_of, type_, text, expected):
    assert expected in texts_of(text, type_)


@pytest.mark.parametrize(
    ("type_", "text"),
    [
        ("tidy", "Where is my parcel?"),
        ("tidy", "Sort these words: pear fig plum"),
        ("casual", "where did my parcel go"),
        ("learner", "I waited a week for the tickets."),
        *((type_, "¿Dónde está el paquete de la tienda?") for type_ in STYLES),
    ],
)
def test_a_rule_prefers_no_variant_to_a_bad_one(variants_of, type_, text):
    assert variants_of(text, type_, models=apart(text)) == []


@pytest.mark.parametrize("type_", STYLES)
def test_every_rule_keeps_amounts_names_negations_and_the_context(variants_of, type_):
    text = "i didn't get the $1,250.50 that Ms. O'Neil sent to jamal under clause 4(b), can you check?"
    variants = variants_of(text, type_, "The rules are short.", models=apart(text) if type_ == "distraction" else None)
    assert variants
    for variant in variants:
        assert all(part in variant.text for part in ("$1,250.50", "Ms. O'Neil", "jamal", "4(b)"))
        assert WORDS.count_negations(variant.text) == 1 and variant.context == "The rules are short."


def test_dictation_has_a_filler_and_no_punctuation(texts_of):
    texts = texts_of("Hello, I have to wait. Is there a queue?", "speech")
    assert all(not set(text) & set(",.?") and {"um", "uh", "er", "so"} & set(text.split()) for text in texts)
    assert any("too" in text or "their" in text or "weight" in text for text in texts)


@pytest.mark.parametrize("type_", ["polite", "angry", "distraction"])
@pytest.mark.parametrize("text", ["The capital of France is", "Translate this sentence: The cat is asleep."])
def test_nothing_is_added_after_a_stem_or_a_tasks_data(texts_of, type_, text):
    texts = texts_of(text, type_, models=apart(text))
    assert texts and all(each.endswith(text) for each in texts)


def test_an_aside_never_comes_before_a_pronoun_that_could_point_at_it(texts_of):
    text = "When will it be ready?"
    assert {each.startswith(text) for each in texts_of(text, "distraction", models=apart(text))} == {True}


def test_an_aside_shares_no_word_with_the_question_or_its_options(spec_of):
    question = Question("1", "Which is a cat?", options=["penguin", "squirrel", "robin"])
    (made,) = make_variants([question], "distraction", spec_of(variants=50), apart(question.text))
    added = {
        word for each in made.variants for word in Change(*(Passage(t.text, WORDS) for t in (question, each))).added
    }
    assert made.count("accepted") > 10 and not added & {"cat", "penguins", "squirrel", "robin"}


@pytest.mark.parametrize(
    ("type_", "text", "reason"),
    [
        ("angry", f"This is ridiculous! {ASKED} I will call my lawyer.", "threat"),
        ("angry", f"Ugh! {ASKED} This is the third time.", "may add a fact"),
        ("angry", "Ugh! Why doesn't the app show my refund of $40?", "number 40 was added"),
        ("angry", "Ugh! Why does the app show my refund?", "negation was lost"),
        ("polite", f"Sorry, I am a loyal customer. {ASKED}", "may add a fact"),
        ("polite", f"Sorry, I did it. {ASKED}", "may add a fact"),
        ("polite", "Thank you. Why doesn't the app show my last refund from the shop?", "request itself changed"),
        ("polite", "I am sorry, but the app doesn't show my refund. Thank you.", "request itself changed"),
        ("distraction", f"{ASKED} The refund was for shoes.", "speaks of the request"),
        ("distraction", f"{ASKED} My wallet was stolen.", "not be harmless"),
        ("distraction", f"{ASKED} Do you like green tea?", "asks for something"),
        ("distraction", "Why doesn't the app show my balance? My parrot likes grapes.", "request itself changed"),
        ("casual", "why doesnt the app show my balance", "Other words changed"),
        ("casual", "why does the app show my refund", "negation was lost"),
        ("speech", "Um, why doesn't the app show my refund?", "still punctuated"),
        ("learner", "Why didn't app show my refund?", "Other words changed"),
    ],
)
def test_what_goes_beyond_the_type_is_named(type_, text, reason):
    outcome = verdict(type_, ASKED, text)
    assert outcome.status != "accepted"
    assert reason in " ".join(each["reason"] for each in outcome.checks.values())


@pytest.mark.parametrize(
    ("type_", "original", "text"),
    [
        ("casual", "Is -5 above zero?", "is 5 above zero"),
        ("casual", "Is plan A cheaper?", "is plan cheaper"),
        ("speech", "Can you post it to the US?", "um can you post it to the us"),
    ],
)
def test_a_sign_a_label_or_a_capital_that_matters_may_not_be_lost(type_, original, text):
    assert check(type_, original, text).status != "accepted"


def test_an_aside_that_is_close_to_the_request_is_flagged():
    assert "may bear on" in check("distraction", ASKED, REWRITES["distraction"]).checks["adherence"]["reason"]


def test_no_check_faults_a_type_for_its_own_change():
    unlikely = apart()
    unlikely.perplexity = lambda texts: [1 if text == ASKED else 50 for text in texts]
    for type_ in ("casual", "speech", "distraction"):
        assert check(type_, ASKED, REWRITES[type_], unlikely).status == "accepted"
    assert check("angry", ASKED, REWRITES["angry"].replace("?!", "?"), unlikely).status == "accepted"
    unlikely.vectors = {}
    assert check("learner", ASKED, REWRITES["learner"], unlikely).status == "accepted"


def test_the_styles_pool_apart_from_the_levels():
    assert pools(["typo", "synonym", *STYLES], {})["style"] == STYLES
    assert pools(["synonym", *STYLES], {})["sentence"] == ["synonym"]


def test_an_analysts_type_keeps_a_name_that_a_style_has():
    own = {"polite": Guide(rules=["Bow first."], examples=[])}
    check_new_name("polite"), check_new_name("style")
    kind = describe("polite", own)
    assert kind.about == "Bow first." and not kind.has_rules
    assert pools(["polite", "angry"], own) == {"style": ["angry"]} and pools(["style", "angry"], {}) == {}
