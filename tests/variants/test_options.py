from random import Random

import pytest

from core.records import Question, Variant
from core.variants.making import check_variants, make_variants
from core.variants.rules.option_order import option_orders
from core.variants.templates import BUILT_IN, render
from tests.scripted import ScriptedLoader


def orders(*options):
    return sorted("".join(map(str, each)) for each in option_orders(options, Random(0)))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["x", "y", "z"], ["021", "102", "120", "201", "210"]),
        (["A dog", "Vitamin C"], ["10"]),
        (["same", "same"], []),
        (["x", "y", "All of the above"], ["102"]),
        (["x", "y", "Both of the above.", "None of these"], ["1023"]),
        (["x", "y", "All of the above", "z"], ["1023"]),
        (["x", "y", "z", "Both A and C"], ["2103"]),
        (["x", "y", "z", "(a) and (b) only"], ["1023"]),
        (["x", "y", "z", "Options 2 and 3"], ["0213"]),
        (["x", "y", "z", "A but not B"], []),
        (["x", "y", "z", "The first two answers"], []),
    ],
)
def test_options_that_point_at_others_stay_true(options, expected):
    assert orders(*options) == expected


def test_the_key_follows_the_shuffle_and_the_prompt_shows_it(spec_of):
    question = Question("1", "Which?", "Context.", ["x", "y", "z"], 2)
    made, none = make_variants([question, Question("2", "Why?")], "option_order", spec_of(), ScriptedLoader())
    assert (len({each.id for each in made.variants}), none.variants) == (5, [])
    for each in made.variants:
        assert f"\n{'ABC'[each.answer(question)]}. z\n" in render(BUILT_IN["conversational"].text, question, each)
    assert render("{question}", question) == "Context.\nWhich?\nA. x\nB. y\nC. z"


def test_no_swap_takes_away_or_brings_in_a_word_of_an_option(spec_of):
    def texts(options):
        question = Question("1", "Which big company bought the shop?", options=options)
        (made,) = make_variants([question], "synonym", spec_of(), ScriptedLoader())
        return [each.text for each in made.variants]

    assert any("company" not in text for text in texts([])) and any("large" in text for text in texts([]))
    kept = texts(["Two companies", "The large one"])
    assert kept and all("company" in text and "large" not in text for text in kept)


def test_a_paraphrase_that_drops_an_options_word_is_flagged(spec_of):
    question = Question("1", "Who paid?", "The doctor met the driver.", ["The doctor", "The driver"])
    variant = Variant("1", "synonym", 1, "Who paid?", "The physician met the driver.")
    (checked,) = check_variants([(question, variant)], spec_of(), ScriptedLoader())
    assert checked.status == "flagged" and "An option repeats “doctor”" in checked.checks["meaning"]["reason"]
