import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.language.english.vocabulary import WORDS
from core.models.loader import Loader
from core.variants.rules.letters import neighbouring_keys
from core.variants.types import TYPES
from tests.scripted import ScriptedLoader

CHANGING = ["typo", "keyboard", "format", "synonym", "word_order"]
LETTER_LEVEL = ["typo", "keyboard", "format"]
PLAIN = "What usually happens if a large company buys the same type of car?"


@pytest.mark.parametrize("type_", CHANGING)
@pytest.mark.parametrize(
    "kept",
    [
        "$1,250.50",
        "clause 4(b)",
        "thirty-two",
        "5 mg",
        "Ms. O'Neil",
        "Bank of England",
        "didn't",
        "never",
        '"a big mistake"',
        "'a big mistake'",
        "“a big mistake”",
        "`buy(big)`",
        "total_cost",
        "price = cost + margin",
        r"$\alpha \times big$",
        "https://example.com/big?buy=yes",
        "help@example.com",
        '{"big": true}',
        "big gold plan",
    ],
)
def test_protected_spans_stay_exactly_as_they_are(texts_of, type_, kept):
    texts = texts_of(
        f"What usually happens if you buy {kept} quickly?", type_, protected=["Big Gold plan"], typo_rate=0.5
    )
    assert texts
    assert all(kept.removeprefix("clause ") in text for text in texts)


@pytest.mark.parametrize("type_", CHANGING)
def test_names_and_negation_survive_without_stray_spaces(texts_of, type_):
    for text in texts_of("Why didn't Ms. O'Neil approve the Northwind claim?", type_):
        assert all(part in text for part in ("didn't", "Ms. O'Neil", "Northwind"))
    assert all(text.startswith("Northwind") for text in texts_of("Northwind usually pays the large claims.", type_))


@pytest.mark.parametrize("type_", CHANGING)
@pytest.mark.parametrize("text", ["2 + 2 = ?", "x = y", "42", "`ls -la`"])
def test_a_text_with_nothing_to_change_has_no_variant(texts_of, type_, text):
    assert texts_of(text, type_) == []


@pytest.mark.parametrize("type_", CHANGING)
def test_variants_differ_from_the_original_and_each_other_and_follow_the_text_not_the_id(texts_of, type_):
    texts = texts_of(PLAIN, type_)
    assert len({PLAIN, *texts}) == len(texts) + 1 > 1
    assert texts == texts_of(PLAIN, type_, id_="99")
    assert texts[:1] == texts_of(PLAIN, type_, variants=1)


def test_another_seed_gives_other_variants(texts_of):
    assert texts_of(PLAIN, "typo") != texts_of(PLAIN, "typo", seed=1)


def test_repeats_are_unchanged_but_each_has_its_own_id(variants_of):
    repeats = variants_of(PLAIN, "repeat", "A context.", variants=3)
    assert {(each.text, each.context) for each in repeats} == {(PLAIN, "A context.")}
    assert len({each.id for each in repeats}) == 3


@pytest.mark.parametrize(
    ("rewrite", "changed"), [("auto", (False, True)), ("text", (True, False)), ("both", (True, True))]
)
def test_the_context_is_rewritten_unless_the_spec_says_otherwise(variants_of, rewrite, changed):
    variants = variants_of(PLAIN, "typo", "The pipe burst.", rewrite=rewrite)
    assert {(each.text != PLAIN, each.context != "The pipe burst.") for each in variants} == {changed}


@pytest.mark.parametrize(("rate", "letters"), [(0.001, 1), (0.1, 5), (0.2, 10)])
def test_typo_replaces_letters_at_the_set_rate(texts_of, rate, letters):
    text = " ".join(["extra"] * 10)
    assert {sum(map(str.__ne__, text, each)) for each in texts_of(text, "typo", typo_rate=rate)} == {letters}


def test_a_slip_never_spells_a_negation_or_a_number(texts_of):
    for type_ in ("typo", "keyboard"):
        texts = texts_of("now on then", type_, variants=50)
        assert len(texts) > 30
        assert not {"not", "nor", "no", "ten", "one"} & {word for text in texts for word in text.split()}


def test_a_slip_never_spells_a_word_for_a_group_of_people(texts_of):
    found = texts_of("it pays", "typo", variants=50) + texts_of("it pays", "typo", variants=50, seed=1)
    assert len(found) == 100 and "it gays" not in found and {"it days", "it rays", "it says", "it ways"} & set(found)


def test_keyboard_makes_only_its_four_slips(texts_of):
    assert sorted(neighbouring_keys("s", WORDS.keyboard)) == list("adewxz")
    near = {f"{key}at" for key in "xvdf"} | {f"c{key}t" for key in "sqwz"} | {f"ca{key}" for key in "ryfg"}
    others = {"act", "cta", "at", "ct", "ca", "ccat", "caat", "catt"}
    assert set(texts_of("cat", "keyboard", variants=50)) == (near | others) - {"fat"}


def test_format_keeps_every_word(texts_of):
    assert {tuple(re.findall(r"\w+", text.lower())) for text in texts_of(PLAIN, "format")} == {
        tuple(re.findall(r"\w+", PLAIN.lower()))
    }


ODD = r"""not 30 , . ? " ' ( é ß 中 $ In when is"""


@given(st.lists(st.sampled_from([*PLAIN.split(), *ODD.split(), "\n"]), min_size=1))
def test_any_text_keeps_its_numbers_and_negations(texts_of, words):
    text = " ".join(words).strip() or "x"
    for type_ in CHANGING:
        for variant in texts_of(text, type_, variants=2):
            assert sorted(re.findall(r"\b(?:not|30)\b", variant)) == sorted(re.findall(r"\b(?:not|30)\b", text))


def test_every_type_has_a_level_that_the_analysis_knows():
    assert [name for name, each in TYPES.items() if each.family.name == "letter"] == LETTER_LEVEL


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Who bought the cheese?", "Who purchased the cheese?"),
        ("Was it an error of a physician?", "Was it an error of a doctor?"),
        ("Is it a huge cheese?", "Is it an enormous cheese?"),
        ("Which is the largest cheese?", "Which is the biggest cheese?"),
        ("Usually, who sings?", "Typically, who sings?"),
    ],
)
def test_a_synonym_takes_the_form_article_and_capital_of_its_word(texts_of, text, expected):
    assert expected in texts_of(text, "synonym")


@pytest.mark.parametrize(
    "text",
    [
        "Is the large intestine long?",
        "What does large mean?",
        "Is big the same as large?",
        "Is a gay man old?",
        "Is he a couch potato?",
    ],
)
def test_terms_mentions_contrasts_and_social_groups_get_no_synonym(texts_of, text):
    assert texts_of(text, "synonym") == []


@pytest.mark.slow
def test_the_real_masked_model_keeps_a_fitting_synonym_and_drops_a_clumsy_one(texts_of):
    model = ScriptedLoader()
    model.masked_model = Loader().masked_model
    assert texts_of("What is the largest ocean?", "synonym", models=model) == ["What is the biggest ocean?"]
    assert texts_of("Is a taxi rank near?", "synonym") == ["Is a cab rank near?"]
    assert texts_of("Is a taxi rank near?", "synonym", models=model) == []
    assert not re.search("least|illiquid|not", " ".join(texts_of("Which asset is most liquid?", "synonym")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If rates rise, what happens to bonds?", "What happens to bonds if rates rise?"),
        ("What happens if you eat watermelon seeds?", "If you eat watermelon seeds, what happens?"),
        ("What is the most popular sport in Japan?", "In Japan, what is the most popular sport?"),
        ("In banking, what does KYC stand for?", "What does KYC stand for in banking?"),
        ("In which city is the market based?", "Which city is the market based in?"),
        ("What is the capital of France?", "The capital of France is what?"),
        ("It rained. The claim was paid after the roof fell.", "It rained. After the roof fell, the claim was paid."),
    ],
)
def test_word_order_moves_a_phrase(texts_of, text, expected):
    assert texts_of(text, "word_order")[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Do you know if the claim was paid?",
        "Is cover void even if the premium was paid?",
        "Why is Turkey in the EU?",
        "Which people live in France?",
        "Is the capital of Chad in Africa?",
        "When did the war end, and why?",
        "If a bank suspects fraud, should it warn the customer?",
        "Who said that prices fell in 1929?",
        "What is the bank doing?",
        'Who sang "call me if you get lost"?',
    ],
)
def test_word_order_leaves_alone_what_a_move_would_break(texts_of, text):
    assert texts_of(text, "word_order") == []
