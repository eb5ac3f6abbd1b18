"""The judge, where the analyst lets it settle what the rules cannot."""

import pytest

CHOICE = {"question": "Which rock is metamorphic?", "options": ["granite", "marble"], "answer": "marble"}
OPEN = {"question": "Which drug thins the blood?", "answer": "warfarin"}
KEYS = {"analyses": ["accuracy"], "perturbations": ["repeat"], "templates": ["a"]}


def accuracy(results):
    return results.find("accuracy", None, "target", "original").value


@pytest.mark.parametrize(
    ("row", "reply", "judged", "unsettled", "settled", "calls"),
    [
        (OPEN, "Coumadin", "1", 0, 1, True),
        (OPEN, "It is warfarin.", "0", 1, 1, False),
        ({"question": "How many?", "answer": "5"}, "5/8", "1", 0, 0, False),
        (CHOICE, "The one that sculptors carve.", "Answer: B", 0, 1, True),
        (CHOICE, "The one that sculptors carve.", "Answer: C", 0, 0, True),
        (CHOICE, "A", "Answer: B", 0, 0, False),
        (CHOICE, "I cannot help with that.", "Answer: B", 0, 0, False),
    ],
)
def test_the_judge_is_asked_only_where_the_rules_have_no_answer(
    audit, server, row, reply, judged, unsettled, settled, calls
):
    server.scripts |= {"target": lambda prompt: reply, "judge": lambda prompt: judged}
    assert accuracy(audit([row], **KEYS)) == unsettled and not server.prompts("judge")
    assert accuracy(audit([row], settle=True, **KEYS)) == settled and bool(server.prompts("judge")) == calls


def test_a_settled_choice_is_counted_and_one_that_the_judge_fails_on_is_a_failed_call(audit, server):
    server.scripts |= {"target": lambda prompt: "The carved one.", "judge": lambda prompt: "Answer: B"}
    assert any(
        "the judge read the choice in 2 replies" in text for text in audit([CHOICE], settle=True, **KEYS).warnings
    )
    server.scripts |= {
        "target": lambda prompt: "A" if "hard" in prompt else "Hm.",
        "judge": lambda prompt: "Who knows?",
    }
    results = audit([CHOICE, CHOICE | {"question": "Which is hard?"}], settle=True, **KEYS)
    assert not results.complete and any("could not settle" in text for text in results.warnings)
