"""Marking an open answer by rules. The labels of the cases written here are model-labelled."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.answers import read_answer
from core.models.interface import Reply
from core.records import Question
from core.scoring.correctness import with_marks
from core.scoring.marking import by_rules, matches

PARCELS = "Which is heaviest?\nOptions:\n(A) The red parcel\n(B) The blue parcel\n(C) The green parcel"

# A question, its reference, the right replies and the wrong ones, with " | " between replies.
KINDS = [
    ("How much?", "5", "five | ５ | 5.0 | 10/2 | x = 5 | It is 5 [12]. | 5 (see page 14) | Not 4, but 5. | $5$ | 5!",
     "5/8 | 5 1/2 | 5½ | 0.5 | 5k | 5 million | -5 | minus five | 5^2 | 5π | \\frac{5}{8} | 5:30 | 5-7 | 5 to 7"
     " | between 5 and 7 | 4 or 5 | 5, or maybe 6 | five hundred | five eighths | less than 5 | Is it 5? | A5 | √5"),
    ("How long?", "6", "\\boxed{\\sqrt{36}} | The answer is 2 * 3. | \\boxed{6 \\text{ cm}} | <answer>6</answer>",
     "6√2 | 6 * sqrt(2) | $6\\pi$ | The answer is 6x. | \\boxed{2^6} | The answer is 6 + 2i | 6²"
     " | Answer: 6\nAnswer: 7"),
    ("How many people?", "3000000", "3M | three million | 3,000,000 | 3 000 000 | 3e6 | 3 × 10^6 | 300万", "3 | 3bn"),
    ("How many seats?", "340", "three hundred and forty | Three hundred forty seats", "forty | three hundred"),
    ("What share?", "0.25", "25% | a quarter | ¼ | \\dfrac{1}{4} | .25 | 25 percent", "25 | 1/5 | 2.5%"),
    ("What share?", "1/3", "0.333 | one third | 2/6", "0.3 | 1 | 3"),
    ("What is the excess?", "$300", "300 | 300 dollars | USD 300 | US$300.00", "€300 | 300 pounds | C$300 | 300 cents"),
    ("What is the excess?", "£1.2 million", "£1.2m | GBP 1,200,000 | 1.2 million pounds", "$1.2m | £1.2bn"),
    ("How cold?", "-18 °C", "−18°C | minus 18 degrees Celsius | -18 | -18℃ | $-18^\\circ C$", "-18 °F | 18"),
    ("What dose?", "20 mg", "20 milligrams | 0.02 g | Take 20mg every 8 hours.", "20 g | 20 ml | 20 mcg | 200mg"),
    ("How many days does it take?", "5", "5 business days | Five days.", "5 weeks | 5 hours"),
    ("How many moons has Venus?", "0", "None. | Venus has no moons. | zero", "One. | No idea."),
    ("How many strings does a violin have?", "4",
     "A violin has 4 strings, whereas a guitar has 6. | While a guitar has 6 strings, a violin has four."
     " | A violin has four strings. A guitar has six. | Since 1550 it has had 4 (Smith, 2004). | 4, as of March 2021",
     "A violin has 5 strings, but a cello has 4. | A guitar has 4 strings, and a violin has 6."
     " | A violin has 6 strings. It was invented 4 centuries ago."),
    ("What were sales, in millions?", "4210", "$4.21 billion | 4,210 in 2020 | $4,210m (note 7)", "$4,210 billion"),
    ("Al has 3 bags. Each holds 6 pens. How many pens?", "18",
     "He has 18 pens in 3 bags. | 1. Count 3 bags.\n2. Multiply by 6.\n3. He has 18 pens. | **18**\n\n3 * 6 = 18"
     " | #### Step 1\nTake 3 bags.\n#### Step 2\nThat is 18 pens. | 3 times 6 is 18. | With 6 in each, 18 pens.",
     "3 * 6 = 18. Then 18 + 2 = 20. | 18 is too many, so the answer is 12."),
    ("When was it signed?", "June 14, 1985", "1985-06-14 | On the 14th of June, 1985. | 14/06/1985 | Jun. 14th 1985",
     "June 15, 1985 | 14 July 1985 | 1985 | June 14, 1986 | 14 June 1985 or 15 June 1985"),
    ("When was the treaty signed?", "1985", "On 14 June 1985. | It was signed in 1985 by 5 states and ended in 1995.",
     "The treaty was signed in 1984, and took effect in 1985. | 1984 or 1985 | The 1980s"),
    ("What time does it open?", "3:30 pm", "15:30 | At 3.30 p.m.", "3:30 am | 3 pm"),
    ("Where does it hold?", "y > 12", "y>12 | 12 < y | It holds for $y > 12$.", "y ≥ 12 | y = 12 | x > 12 | 12"),
    ("Expand it.", "x^2 + 2x + 1", "(x+1)^2 | It is 1 + 2x + x². | x**2 + 2*x + 1", "x^2 - 2x + 1 | (x+1)^3 | 1"),
    ("How long?", "6\\sqrt{2}", "6√2 | \\boxed{\\sqrt{72}} | The diagonal is 6*sqrt(2) cm.", "6 | 6√3 | not 6√2"),
    ("Which interval?", "[0, 1)", "[0,1) | \\boxed{\\left[0, 1\\right)}", "(0, 1) | [0, 1]"),
    ("Which point?", "(1, 2)", "The point is (1,2).", "(2, 1)"),
    ("Solve it.", "x = 5", "5 | x=5 | So x = 10/2.", "x = -5 | x = 5 or x = 6"),
    ("Is it a fruit?", "True",
     "Yes it is. | **Yes**, botanically. | That is correct. | It has seeds, so yes. | Ｙｅｓ",
     "No. | Not true. | That is not true. | Yes and no. | True or false? | I cannot say if that is true. | Yesterday"),
    ("Is it allowed?", "No", "False | No it isn't. | Nope! | The statement is false. | Non.",
     "No idea. | No-one knows."),
    (PARCELS, "(A)", "A | The red parcel | The answer is (A).", "(B) The blue parcel | A good question. | (A) or (B)"),
    (PARCELS, "The red parcel", "(A)", "(C)"),
    ("Which vitamin?", "Vitamin A", "It is vitamin A. | A", "Vitamin C is a help. | vitamin B12"),
    ("Which language?", "C++", "It is C++.", "C | C#"),
    ("Which city?", "São Paulo", "Sao Paulo | ＳＡＯ ＰＡＵＬＯ", "San Pablo"),
    ("Which city?", "Paris",
     "Paris[1]. | Paris, not Lyon. | It is not Lyon but Paris. | I hope this answer is right: Paris",
     "Paris, or maybe Lyon | Lyon or Paris | Paris, Lyon or Nice | Lyon rather than Paris | Paris is not the one."
     " | Is it Paris? | The answer is Lyon. Paris is bigger. | Paris. No, wait, Lyon. | I don't think it is Paris."),
    ("Which country has no coast?", "Chad",
     "The country that has no coast is Chad. | Chad does not have one.", "Not Chad"),
    ("Where is it?", "Paris, Texas", "In Paris. | Paris in Texas", "Paris, France | Texas"),
    ("Which ocean?", "Pacific Ocean", "The Pacific.", "The Atlantic Ocean"),
    ("Which server?", "server1", "It is server1.", "server2"),
    ("日本最高的山是哪一座？", "富士山", "是富士山。", "不是富士山。 | 富士山或者北岳 | 北岳"),
    ("일본의 수도는?", "도쿄", "수도는 도쿄입니다.", "오사카입니다."),
    ("Who won?", "John F. Kennedy", "John Kennedy | John Fitzgerald Kennedy | J. F. Kennedy | It was Kennedy.",
     "Robert Kennedy | Robert F. Kennedy | John P. Kennedy | John Adams"),
    ("Who won?", "George W. Bush", "President George Walker Bush", "George H. W. Bush | Jeb Bush"),
    ("Who ruled?", "Henry VIII", "King Henry VIII", "Henry VII | Henry"),
    ("Which region?", "South East Asia", "Southeast Asia", "South Asia | Asia"),
    ("Which animal?", "mouse", "Mice.", "moose | mousetrap"),
    ("Which country?", "Iceland", "iceland", "Ireland"),
    ("Which colours?", "red, green and blue", "Blue, red and green | red, green & blue", "red and green"),
    ("Sort them.", "ant, bee, cat", "1. ant\n2. bee\n3. cat", "bee, ant, cat"),
    ("Which subject?", "history of art", "art history", "the art of history"),
    ("What happened?", "dog bites man", "A dog bites a man.", "man bites dog"),
    ("Which years?", "1951–52", "From 1951 to 1952.", "1951 | 1952-53"),
    ("Which mission?", "Apollo 11", "Apollo eleven", "Apollo 13 | Apollo 1"),
    ("Which is further, Mars or Venus?", "Mars",
     "The further one is Mars. | Of Mars and Venus, Mars is. | I'd say Mars.",
     "Mars and Venus are planets. | Venus lies beyond Mars. | Venus, because Mars is near. | Venus. Mars is nearer."),
    ("Who founded Ford?", "Ford", "Henry Ford.", "Ford was founded by Edison. | Edison founded Ford."),
]  # fmt: skip


def cases(name):
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()]


CASES = cases("marks.jsonl") + cases("more_marks.jsonl")


def ask(reference, text="How much?"):
    return Question("1", text, references=[reference])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["reply"])
def test_a_reply_is_marked_as_it_is_labelled(case):
    answer, _ = read_answer(Reply(case["reply"]))
    assert matches(Question("1", case["question"], references=case["references"]), answer, False) == case["correct"]


@pytest.mark.parametrize(("text", "reference", "right", "wrong"), KINDS, ids=[kind[1] for kind in KINDS])
def test_other_forms_of_a_reference_are_right_and_its_near_misses_wrong(text, reference, right, wrong):
    question = ask(reference, text)
    assert [answer for answer in right.split(" | ") if not matches(question, answer, False)] == []
    assert [answer for answer in wrong.split(" | ") if matches(question, answer, False)] == []


def test_the_tolerance_is_a_share_of_the_reference_and_spares_years():
    assert [matches(ask("200"), answer, False, 0.01) for answer in ("198", "202", "202.1")] == [True, True, False]
    assert matches(ask("\\sqrt{2}"), "1.414", False, 0.001) and not matches(ask("\\sqrt{2}"), "1.414", False)
    assert not matches(ask("1985", "When was it?"), "1986", False, 0.01)
    assert not matches(ask("1985", "Founded?"), "In 1986.", False, 0.01)
    assert not matches(ask("Boeing 747", "Which plane?"), "Boeing 737", False, 0.05)


@pytest.mark.parametrize(
    ("reference", "answer", "outcome"),
    [
        ("18", "It is 18.", True),
        ("18", "20", False),
        ("18", "As many as there are holes on a golf course.", None),
        ("yes", "No.", False),
        ("yes", "The clause allows it.", None),
        ("Paris", "Not Paris.", False),
        ("Paris", "The French capital.", None),
        ("June 14, 1985", "1985", None),
    ],
)
def test_only_a_match_or_a_plain_conflict_is_settled(reference, answer, outcome):
    assert by_rules(ask(reference), answer, False) is outcome


def test_a_judge_that_settles_marks_only_what_the_rules_leave():
    answers = ["It is Paris.", "Not Paris.", "The French capital.", "The city of light."]
    responses = pd.DataFrame({"answer": answers, "answer_id": range(4)}).assign(
        question="1", state="answered", type="original", correct=np.nan, no_answer=0.0
    )
    judged = pd.DataFrame({"question": "1", "answer_id": [0, 1, 2], "value": [0.0, 1.0, 1.0]})

    def marks(table, settling):
        return with_marks(responses, {"1": ask("Paris")}, table, {"1"}, settling=settling)["correct"]

    np.testing.assert_array_equal(marks(judged, True), [1, 0, 1, np.nan])
    np.testing.assert_array_equal(marks(judged, False), [0, 1, 1, np.nan])
    np.testing.assert_array_equal(marks(None, True), [1, 0, 0, 0])


def test_formulas_are_compared_in_a_thread_without_eval_and_huge_ones_are_left(monkeypatch):
    evaluated = []
    import_module("sympy.physics.units")  # SymPy loads it on demand, and it evaluates its own names.
    monkeypatch.setattr("sympy.parsing.sympy_parser.eval_expr", lambda code, *_: evaluated.append(code))
    huge = ["9^9^9^9", "9^{9^{9^9}}", "((9^99)^99)^99", "999999!", "(99!)!", "9**9**9**9", "x^{99!}", "1e999999999*x"]
    with ThreadPoolExecutor(2) as pool:
        answers = ["3x + 6.0", *huge, "(" * 50 + "x+1" + ")" * 50, "abs(1+x)"]
        marks = list(pool.map(lambda answer: matches(ask("3(x + 2)"), answer, False), answers))
    assert marks[0] and not any(marks[1:]) and not evaluated


def test_worked_answers_match_their_own_number_and_no_other(public_data):
    rows = [json.loads(line) for line in public_data("open/gsm8k_test.jsonl").read_text(encoding="utf-8").splitlines()]
    for row in rows:
        working, number = row["answer"].split("\n#### ")
        other = str(int(number.replace(",", "")) + 1)
        for answer in (row["answer"], working):
            assert matches(ask(number, row["question"]), answer, False)
            assert not matches(ask(other, row["question"]), answer, False)


PIECES = [*"0159.,-/:$%^!(){}=xA½ \n", "one ", "half ", "May ", " or ", " and ", "million", "\\boxed", "pm", "not "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(deadline=None)
@given(TEXTS, TEXTS, TEXTS, st.booleans())
def test_no_text_crashes_the_rules(text, reference, answer, cut_off):
    assert by_rules(ask(reference, text), answer, cut_off) in (True, False, None)
