"""What the evidence says of its figure, and which replies it opens on."""

from core.results.comparison import Comparison
from core.results.evidence import cases, replies
from core.results.flip_count import FlipCount, flip_count
from core.results.moved_replies import moved_replies
from core.results.sides import Side
from tests.results.runs import BOTH, answers, is_reworded, quiz
from tests.scripted import Raw, number_in

TWO_TEMPLATES = BOTH | {"templates": ["a", "b"]}


def test_the_counts_give_the_figure_and_the_flipped_come_first(audit, server):
    def is_right(prompt):
        """Under template b alone, a typo loses questions 7 to 9 and wins question 0."""
        at, moves = number_in(prompt), is_reworded(prompt) and prompt.startswith("b")
        return moves if at == 0 else not (moves and at > 6)

    server.scripts["target"] = answers(is_right)
    results = audit(quiz(10), **TWO_TEMPLATES)

    def said(metric, **part):
        return " ".join(flip_count(results, results.find(metric, None, "target", "typo", **part))).strip()

    start = "4 of 10 questions flipped at least once. Of 20 pairs of replies,"
    assert said("flip_rate") == f"{start} 4 flipped. That makes 20%."
    assert said("flip_rate", template="b") == "4 of 10 questions flipped."
    assert said("flip_rate", template="a") == "0 of 10 questions flipped."
    twice = "4 flipped, and on asking twice 0 of 20. That makes +20.0 points."
    assert said("excess_flip_rate") == f"{start} {twice}"
    both_ways = f"{start} 3 went from right to wrong and 1 from wrong to right"
    assert said("accuracy_change") == f"{both_ways}. That makes −10.0 points."
    assert said("relative_accuracy_change") == f"{both_ways}, where 18 had been right. That makes −11.1%."
    assert said("right_to_wrong", template="b") == "3 of 10 questions flipped from right to wrong."
    assert flip_count(results, results.find("drift", "embedding", "target", "typo")) is None

    change = results.find("accuracy_change", None, "target", "typo")
    found = cases(results, change)
    assert [(number_in(case.question.text), case.flipped) for case in found[:5]] == [
        *((at, True) for at in (7, 8, 9, 0)),
        (1, False),
    ]
    ((_, pairs),) = replies(results, change, found[0].question)
    assert list(pairs["template"]) == ["b", "a"]


def test_counts_that_do_not_give_the_figure_say_why(audit, server, no_retries):
    answer = answers(lambda prompt: not is_reworded(prompt) or number_in(prompt) > 0)
    is_lost = lambda prompt: prompt.startswith("b") and is_reworded(prompt) and number_in(prompt) == 0  # noqa: E731
    server.scripts["target"] = lambda prompt: Raw(400, "no") if is_lost(prompt) else answer(prompt)
    results = audit(quiz(4), **TWO_TEMPLATES)
    rate = results.find("flip_rate", None, "target", "typo")
    count = flip_count(results, rate)
    assert rate.value == 0.25 and count == FlipCount("1 of 4 questions flipped at least once.", count.pairs)
    assert count.pairs.startswith("Of 7 pairs of replies, 1 flipped. That makes 14%. The figure differs because")


def test_a_comparison_shows_the_one_reply_in_which_the_sides_part(audit, server):
    asked = []

    def slips(prompt):
        """Only on the last of the misspellings of question 2 under template b that it sees."""
        if prompt.startswith("b") and is_reworded(prompt) and number_in(prompt) == 2:
            asked.append(prompt)
        return prompt in asked[2:3] or (prompt.startswith("b") and number_in(prompt) == 3)

    server.scripts |= {"target": answers(), "weak": answers(lambda prompt: not slips(prompt))}
    results = audit(quiz(4), **TWO_TEMPLATES, variants=3, models=[server.model(), server.model("weak", in_flight=1)])
    for models, way in ((("target", "weak"), "worse"), (("weak", "target"), "better")):
        comparison = Comparison(*(Side(results, model) for model in models))
        for difference in comparison.leading:
            ours, theirs, _ = comparison.moved(difference)[way][-1]
            shown = dict(zip(models, moved_replies(comparison, difference, (ours, theirs)), strict=True))
            marks = [own.row["correct_b" if own.variant else "correct"].item() for own in map(shown.get, sorted(shown))]
            assert marks == [1, 0] and {own.row["template"].item() for own in shown.values()} == {"b"}
            assert shown["target"].variant == shown["weak"].variant
            assert difference.type == "original" or shown["weak"].variant.text in asked[2]
    assert [(row.metric, row.type) for row in comparison.leading].count(("accuracy", "original")) == 1
