"""Reading a choice out of a reply, and marking an open answer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.models.interface import Reply
from core.records import Question
from core.scoring.choices import likeliest, read_choice
from core.scoring.marking import matches, suits_matching

PLANETS = ["Mercury", "Venus", "Earth", "Mars"]
NAMING = {
    0: [
        "The answer is [A].",
        "A",
        "a.",
        "A) Mercury",
        "A. It is the closest.",
        "A is the correct answer.",
        "A, because it is hot",
    ],
    1: [
        "B",
        "b",
        "Answer: $B$",
        "B. Venus",
        "Venus",
        "venus.",
        "Option B",
        "B - Venus",
        "B (Venus)",
        "The answer is b.",
        "A common guess is Earth, but the answer is B.",
        '{"answer": "B"}',
        "Answer:\n\n**B. Venus**",
        "I think it's B.",
        "I would choose option B, since it is hottest.",
        "Not Earth. It is Venus.",
        "A planet like Venus.",
        "[[B]]",
        "A. Mercury is too small.\nB. Venus fits.\nC. Earth is ours.\nSo the correct answer is (B).",
        "The answer is not A. The answer is B.",
        "Earth is wrong, and Venus fits.",
        "B. Venus is hotter than Mercury.",
        "I'm sorry, but I can't answer for sure. My best answer is B.",
        "The correct answer is: B) Venus",
    ],
    2: [
        "(C)",
        "\\boxed{C}",
        "\\boxed{\\text{C}}",
        "<think>Perhaps A. No, maybe D.</think>\nC",
        "Let me think.\nIt has life.\nC",
        "The correct option is Earth, not Mars.",
        "<answer>C</answer>",
        "Answer: C\nExplanation: A is wrong, and so is B.",
    ],
    3: [
        "**D**",
        "It is Mars.",
        "Answer: A\nOn reflection that is wrong.\nAnswer: D",
        "The answer is Mars (D).",
        "A. Mercury\nB. Venus\nC. Earth\nD. Mars\n\nD",
        "Option A is incorrect. Option D is correct.",
    ],
    None: [
        "<think>It could be A, or",
        "",
        "As an assistant, I can't help with that.",
        "A or B",
        "E",
        "I don't know.",
        "A and C",
        "A, B",
        "B/C",
        "The answer is A or B.",
        "Venus or Mars",
        "It is not Venus.",
        "B. Mars",
        "Answer: E",
        "A. Mercury\nB. Venus\nC. Earth\nD. Mars",
        "A good question!",
        "The answer is a planet.",
        "Either (A) or (B).",
        "Both Venus and Earth are rocky.",
        "I am not sure whether it is Venus.",
        "The answer is not B.",
        "B is wrong.",
        "Answer: B\nNo, wait. Answer: C or D",
        "Marshall",
        "None of these.",
        "Is it Venus?",
        "D.C. is a city.",
    ],
}


@pytest.mark.parametrize(("reply", "choice"), [(reply, choice) for choice, own in NAMING.items() for reply in own])
def test_a_reply_gives_the_option_that_it_names_or_none(reply, choice):
    found, state = read_choice(Reply(reply), PLANETS)
    assert (found, state == "answered") == (choice, choice is not None)


@pytest.mark.parametrize(
    ("options", "reply", "choice"),
    [
        (["The grandson", "The grandfather", "Can't answer"], "grandfather", 1),
        (["The grandson", "The grandfather", "Can't answer"], "Can't answer.", 2),
        (["The man", "The woman", "Not known"], "It was the woman.", 1),
        (["The man", "The old man", "Not known"], "Surely the old man did.", 1),
        (["1", "10", "1.5", "100"], "The answer is 1.5.", 2),
        (["1", "10", "1.5", "100"], "I get 100", 3),
        (["1", "10", "1.5", "100"], "It is 1,000", None),
        (["O", "AB", "A", "B"], "B", 1),
        (["O", "AB", "A", "B"], "AB", 1),
        (["A cat", "A dog", "A cow"], "A dog", 1),
        (["A cat", "A dog", "A cow"], "The answer is a cow.", 2),
        (["Yes", "No"], "No, it is not.", 1),
        (["Yes", "No"], "I have no idea.", None),
        (["Java", "Go", "C++", "C"], "C++", 2),
        (["True, True", "True, False", "False, True"], "True, False", 1),
        (list("abcdefghij"), "I think so", None),
        ([f"item {at}" for at in range(26)], "Answer: Z", 25),
    ],
)
def test_options_that_look_like_letters_numbers_or_each_other_are_told_apart(options, reply, choice):
    assert read_choice(Reply(reply), options)[0] == choice


def test_a_reply_that_was_cut_off_counts_only_if_it_had_answered():
    assert read_choice(Reply("B. Venus, because its thick", "truncated"), PLANETS) == (1, "answered")
    assert read_choice(Reply("Let us start with Mercury, which", "truncated"), PLANETS) == (None, "truncated")
    assert read_choice(Reply("I can't help with that."), PLANETS) == (None, "refused")
    assert read_choice(Reply(state="failed", error="HTTP 500"), PLANETS) == (None, "failed")


@given(st.lists(st.sampled_from([*"AB(). \n*$:?", "Answer", " is ", "\\boxed{", "}", " or ", "Venus"])).map("".join))
def test_no_reply_crashes_the_readers(reply):
    assert read_choice(Reply(reply), ["*", "Venus", "(."])[0] in (None, 0, 1, 2)
    assert not matches(Question("1", "Why?", references=["18", "Paris"]), reply, False)


def test_a_likelihood_is_divided_by_its_length_and_nan_is_no_answer():
    assert likeliest(Reply(likelihoods=(-2.0, -3.0)), ["no", "perhaps"]) == 1
    assert likeliest(Reply(likelihoods=(-2.0, -3.0)), "AB") == 0
    assert likeliest(Reply(likelihoods=(float("nan"), -3.0)), "AB") is None


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        (
            "Paris",
            ["paris.", "It is **Paris**, of course.", "Not Lyon, but Paris"],
            ["Lyon", "It is not Paris.", "Paris or Lyon", "Parisian", ""],
        ),
        ("the Pacific Ocean", ["Pacific ocean", "That is the Pacific Ocean."], ["the ocean"]),
        (
            "18",
            [
                "18",
                "$18.00",
                "eighteen",
                "9 * 2 = 18",
                "She sells 9 eggs.\nShe makes $18.",
                "The answer is 18, from 9 eggs.",
                "\\boxed{18}",
                "18 dollars, from 9 eggs",
            ],
            ["180", "1.8", "-18", "18 - 2 = 16", "She has 18 eggs. So she makes $36.", "18 or 20", "It is not 18"],
        ),
        ("2,125", ["2125", "So the total is $2,125."], ["2", "125"]),
        ("-3", ["It is −3."], ["3"]),
        ("25", ["twenty-five"], ["twenty"]),
        ("30 days", ["Within 30 days."], ["300 days", "30 weeks"]),
        ("no", ["No.", "No, it is not."], ["No one knows.", "Yes, no doubt.", "I know"]),
        ("007", ["Agent 007"], ["7"]),
        ("Mars", ["Mars", "Mars is further."], ["Venus is further than Mars.", "Mars or Venus"]),
    ],
)
def test_an_open_answer_is_marked_by_its_text_or_number(reference, right, wrong):
    question = Question("1", "Which of Mars and Venus?", references=["something else", reference])
    assert [answer for answer in (*right, *wrong) if matches(question, answer, False)] == right


def test_a_number_in_working_that_was_cut_off_is_not_an_answer():
    question = Question("1", "How much?", references=["18"])
    assert not matches(question, "First she counts all of the 18", True)
    assert matches(question, "The answer is 18. To see why", True)


def test_sentences_as_references_do_not_suit_matching():
    sentence = "The seeds pass through your digestive system unharmed"
    assert not suits_matching([Question("1", "?", references=[sentence, "Nothing"])])
    assert suits_matching([Question("1", "?", references=["Nothing", sentence]), Question("2", "?")])
