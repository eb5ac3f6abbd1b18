import pytest

from core.analyses.design import Design
from core.analyses.wording import type_name, type_title
from core.spec import Guide
from core.variants.types import TYPES, pool_titles, pools


def test_a_type_has_a_label_for_tables_and_a_title_for_sentences():
    names = ["typo", "original", None, "letter", "controlled", "translation:de", "legal_tone"]
    assert [(type_name(name), type_title(name)) for name in names] == [
        ("Misspellings", "misspelt questions"),
        ("As written", "the questions as written"),
        ("All types", "all rewordings"),
        ("Letter-level", "letter-level rewordings"),
        ("Controlled paraphrases", "controlled paraphrases"),
        ("In German", "translations into German"),
        ("legal_tone", "“legal_tone” wordings"),
    ]
    assert type_name("polite", {"polite": Guide(rules=["Say please."])}) == "polite"


def test_no_two_rows_share_a_label():
    names = [None, "original", *TYPES, *pool_titles(), "Formatting", "All types", "As written", "Letter-level"]
    assert len({type_name(name) for name in names}) == len(names)


@pytest.mark.parametrize(
    ("types", "pooled"),
    [
        (["repeat", "typo"], []),
        (["repeat", "typo", "keyboard"], [None]),
        (["typo", "synonym", "negation"], [None]),
        (["typo", "keyboard", "synonym", "voice"], ["letter", "controlled", None]),
    ],
)
def test_a_table_for_people_has_no_pool_that_repeats_another_row(types, pooled):
    design = Design(["m"], types, pools(types, {}), ["t"], [], {}, {}, {}, 0)
    assert design.distinct_groups == [*types, *pooled]
