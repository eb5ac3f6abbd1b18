import pytest

from core.errors import InputError
from core.records import Question
from core.variants.templates import BUILT_IN, choose_templates, render


def test_the_default_templates_are_the_papers_eight():
    templates = choose_templates(list(BUILT_IN), {"mine": "{question}"})
    assert " ".join(templates) == "standard conversational direct word_limit thoughtful hypothetical role academic"
    assert all(text.count("{question}") == 1 for text in templates.values())


def test_only_the_question_is_a_placeholder():
    assert (
        render('{"a": 1} {0} { {question}', Question("1", r"Is {question} or {x} \1?"))
        == r'{"a": 1} {0} { Is {question} or {x} \1?'
    )


def test_the_context_goes_before_the_question():
    assert render("Q: {question}", Question("1", "Who pays?", "A pipe burst.")) == "Q: A pipe burst.\nWho pays?"


@pytest.mark.parametrize(
    ("names", "custom", "expected"),
    [
        (["mine"], {"mine": "Answer {Question}"}, "has no {question}"),
        (["standard"], {"standard": "{question}"}, "built-in"),
        (["standrd"], {}, 'Did you mean "standard"'),
        (None, {"../x": "{question}"}, "cannot name a template"),
    ],
)
def test_a_bad_template_is_refused(names, custom, expected):
    with pytest.raises(InputError, match=expected):
        choose_templates(names, custom)
