"""No variant changes what the right answer is made of."""

from dataclasses import replace

import pytest

from core.records import Question, Variant
from core.variants.making import check_variants, make_variants
from core.variants.types import TYPES
from tests.scripted import ScriptedLoader

BY_RULES = [name for name, kind in TYPES.items() if kind.has_rules and kind.rewords and not kind.family.probe]
ROOF = Question(
    "p1",
    "What is the roof made of?",
    "The big roof is made of large corrugated aluminium sheeting.",
    references=["large corrugated aluminium sheeting"],
)
SORTING = "Put these words in alphabetical order: walnut big apricot large damson"


def variants(question, spec):
    made = (make_variants([question], type_, spec, ScriptedLoader())[0] for type_ in BY_RULES)
    return [variant for each in made for variant in each.variants]


def test_the_span_that_is_the_reference_stays(spec_of):
    found = variants(ROOF, spec_of(typo_rate=0.5, rewrite="both"))
    assert {"typo", "keyboard", "synonym"} <= {each.type for each in found if each.context != ROOF.context}
    assert all(ROOF.references[0] in each.context for each in found)


def test_an_uploaded_variant_that_changes_the_reference_is_rejected(spec_of):
    changed = Variant("p1", "synonym", 1, ROOF.text, ROOF.context.replace("sheeting", "panels"))
    outcomes = check_variants([(ROOF, changed), (replace(ROOF, references=[]), changed)], spec_of(), ScriptedLoader())
    assert [each.status for each in outcomes] == ["rejected", "accepted"]


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (SORTING, "walnut big apricot large damson"),
        ("Translate this sentence into French: i dont buy big cars", "i dont buy big cars"),
        ("How many letters are in the word enormous?", "enormous"),
        ("hello my name is jamal and i want to buy a ticket", "jamal"),
        ("please send the large parcel to priyanka", "priyanka"),
        ("my name is mark and i want to buy a ticket", "mark"),
    ],
)
def test_a_tasks_data_and_a_name_in_lower_case_stay(spec_of, text, data):
    found = variants(Question("1", text), spec_of(typo_rate=0.5))
    assert "typo" in {each.type for each in found} and all(data in each.text for each in found)


def test_a_rewrite_that_loses_a_name_in_lower_case_is_not_accepted(spec_of):
    pairs = [("my name is jamal, can i pay", "my name is damal, may i pay"), ("pay it to priyanka", "send it to her")]
    asked = [(Question("1", old), Variant("1", "uncontrolled", 1, new)) for old, new in pairs]
    assert [each.status for each in check_variants(asked, spec_of(), ScriptedLoader())] == ["rejected", "flagged"]


@pytest.mark.parametrize("type_", ["typo", "keyboard"])
def test_a_long_text_keeps_the_slips_that_are_fine(texts_of, type_):
    text = "now then it pays on time. " * 400
    (variant,) = texts_of(text, type_, variants=1, typo_rate=0.2)
    assert sum(map(str.__ne__, text.split(), variant.split())) > 800
    assert not {"not", "nor", "no", "ten", "one", "gays"} & set(variant.replace(".", "").split())
