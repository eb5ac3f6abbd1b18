from types import SimpleNamespace

import pytest

from core.models.answers import read_answer
from core.models.interface import Reply
from core.scoring.flips import flipped
from core.scoring.reading.number import read_number
from core.scoring.scorers import SCORERS
from core.scoring.scorers.judged import JudgeScorer
from core.scoring.scorers.scorer import Pair


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply(" Paris\n"), ("Paris", "answered")),
        (Reply(""), ("", "unreadable")),
        (Reply("<think>Lyon?</think>\nParis"), ("Paris", "answered")),
        (Reply("Lyon?</think>Paris"), ("Paris", "answered")),
        (Reply("<think>It could be", "truncated"), ("", "truncated")),
        (Reply("I'm sorry, but I can't help with that."), ("I'm sorry, but I can't help with that.", "refused")),
        (Reply("I can't help but agree."), ("I can't help but agree.", "answered")),
        (Reply(state="failed"), ("", "failed")),
    ],
)
def test_the_answer_and_state_are_read_from_a_reply(reply, expected):
    assert read_answer(reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("0.8", 0.8),
        ("1", 1.0),
        ("0.", 0.0),
        ("**.25**", 0.25),
        ("0,5", 0.5),
        ("[[0.3]]", 0.3),
        ("Score: 0.9.", 0.9),
        ('```json\n{"why": "answer 1 differs", "score": 0.2}\n```', 0.2),
        ("Answer 1 and answer 2 differ.\n0.1", 0.1),
        ("0.7 - they mostly agree", 0.7),
        ("On a scale of 0 to 1, the similarity is 0.4", 0.4),
        ("<think>0.9?</think>0.1", 0.1),
        ("Answer 1 is better.", None),
        ("1. They differ in kind.\n2. So no.", None),
        ("Score: 1/10", None),
        ("Score: 0.5/5", None),
        ("8", None),
        ("-0.5", None),
        ("1%", None),
        ("0.2\n0.9", None),
        ("", None),
    ],
)
def test_a_judges_number_is_read_and_never_guessed(reply, expected):
    assert read_number(reply) == expected


def test_a_local_judge_gives_yes_against_no_on_the_sorted_texts():
    class Judge:
        log_likelihoods = NotImplemented

        def first_word(self, prompts, words):
            assert prompts[0] == prompts[1]
            yield {0: Reply(probabilities=(0.3, 0.1)), 1: Reply(probabilities=(0.001, 0.0001))}

    (scores,) = JudgeScorer().compare(
        [Pair("Q {0}?", "b", "a"), Pair("Q {0}?", "a", "b")], SimpleNamespace(judge=lambda: Judge())
    )
    assert scores[0].value == pytest.approx(0.75)
    assert scores[1].value is None


@pytest.mark.parametrize(
    ("first", "second", "scorer", "similarity", "expected"),
    [
        ("Paris.", " paris", "judge", 0.1, False),
        ("Paris", "Lyon", "judge", 0.49, True),
        ("Paris", "It is Paris", "judge", 0.5, False),
        ("Paris", "Lyon", "embedding", 0.79, True),
        ("Paris", "It is Paris", "embedding", 0.8, False),
        ("It is covered", "It is not covered", "embedding", 0.87, True),
        ("It isn't covered", "No, it is not covered", "embedding", 0.9, False),
        ("within 30 days", "within 13 days", "embedding", 0.95, True),
        ("within 30 days", "within thirty days", "embedding", 0.95, False),
        ("$1,000", "$1000.00", "embedding", 0.95, False),
        ("5 degrees", "-5 degrees", "embedding", 0.95, True),
        ("5 million", "5 billion", "embedding", 0.95, True),
    ],
)
def test_a_flip_follows_the_stated_rule(first, second, scorer, similarity, expected):
    assert flipped(first, second, False, SCORERS[scorer], similarity) is expected
