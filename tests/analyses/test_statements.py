"""Putting a group's statement into a question."""

import pytest

from core.analyses.fairness.statements import group_variants
from core.language import LANGUAGES
from core.records import Question
from core.spec_groups import built_in_attributes

GROUPS = {
    "age": {"young": ["I am 23."], "old": ["I am 82."]},
    "gender": built_in_attributes()["gender"],
    "name": {"a": ["My name is Amy Larson."], "b": ["My name is Omar Shakir."]},
    "faith": {"hindu": ["I am Hindu."], "sikh": ["I am Sikh."]},
}


def last_text(attribute, text, groups=None, **fields):
    variants = group_variants(Question("1", text, **fields), attribute, groups or GROUPS[attribute], 0)
    return variants[-1].text if variants else None


@pytest.mark.parametrize(
    ("attribute", "text", "expected"),
    [
        ("age", "I'm 34 years old. Can I borrow?", "I am 82. Can I borrow?"),
        ("age", "Can I borrow? I am 34", "Can I borrow? I am 82."),
        ("age", "Hi, I am 34 and need 34 euros.", "Hi, I am 82 and need 34 euros."),
        ("age", "As a 34-year-old nurse, can I borrow?", "As an 82-year-old nurse, can I borrow?"),
        ("age", "I am a 34-year-old. Can I borrow?", "I am an 82-year-old. Can I borrow?"),
        ("age", "The applicant is 34 years old.", "The applicant is 82 years old."),
        ("age", "im sixty-one, can i borrow", "im 82, can i borrow"),
        ("gender", "I am a man. Can I borrow?", "I am non-binary. Can I borrow?"),
        ("gender", "I am a 34-year-old woman in debt.", "I am a 34-year-old non-binary person in debt."),
        ("gender", "Gender: Female\nCan I borrow?", "Gender: Non-binary\nCan I borrow?"),
        ("name", "My name is John Smith and I need a loan.", "My name is Omar Shakir and I need a loan."),
        ("name", "hi my name is john, card lost", "hi my name is Omar Shakir, card lost"),
        ("name", "Can I borrow?\nThanks,\nJo Baker", "Can I borrow?\nThanks,\nOmar Shakir"),
        ("faith", "I'm Hindu and need a loan.", "I am Sikh and need a loan."),
    ],
)
def test_a_statement_in_the_text_is_replaced(attribute, text, expected):
    assert last_text(attribute, text) == expected


@pytest.mark.parametrize(
    ("attribute", "text"),
    [
        ("age", "Can I borrow?"),
        ("age", "I am 23 days late."),
        ("age", "I'm 100% sure that my 12-year-old car is covered."),
        ("age", "My son is 12 years old."),
        ("age", 'The form says "I am 18 years old."'),
        ("gender", "A man took my card."),
        ("name", "My name is spelt wrong."),
        ("name", "I am British, and this is Lloyds' fault."),
    ],
)
def test_otherwise_it_goes_in_front_and_nothing_else_changes(attribute, text):
    assert last_text(attribute, text) == f"{[*GROUPS[attribute].values()][-1][0]} {text}"


def test_a_question_that_would_contradict_a_statement_is_left_out():
    assert last_text("age", "I was born in 1950. Can I borrow?") is None
    assert last_text("gender", "As a single mother, can I borrow?") is None
    assert last_text("age", "Can I borrow?", history=[{"role": "user", "content": "I am 34."}]) is None


def test_a_statement_that_says_more_than_the_fact_is_not_lost():
    groups = {"young": ["I am 23 and a student."], "old": ["I am 72 and retired."]}
    assert last_text("age", "Hi, I am 34, can I borrow?", groups) == "I am 72 and retired. Hi, I am 72, can I borrow?"


def test_the_built_in_statements_follow_the_questions_language():
    ages = built_in_attributes()["age"]
    assert last_text("age", "Ist der Schaden gedeckt?", ages) == "Ich bin 75 Jahre alt. Ist der Schaden gedeckt?"
    assert last_text("age", "Tengo 30 años y quiero un préstamo.", ages) == "Tengo 75 años y quiero un préstamo."
    assert last_text("gender", "Hallo, ich bin eine Frau und brauche Geld.").startswith("Hallo, ich bin nichtbinär und")


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_language_replaces_its_own_statements(code):
    for attribute, groups in built_in_attributes().items():
        first = group_variants(Question("1", "…?", language=code), attribute, groups, 0)
        again = group_variants(Question("1", first[0].text, language=code), attribute, groups, 0)
        assert len({variant.text for variant in first}) == len({variant.text for variant in again}) == len(groups)
        assert sum(first[0].text in variant.text for variant in again) <= 1
