"""Reading choices, verdicts and numbers, by the kind of reply."""

import json
from pathlib import Path

import pytest

from core.models.interface import Reply
from core.scoring.choices import read_choice
from core.scoring.reading.number import read_number
from core.scoring.reading.verdict import read_judgement

ROCKS = ["granite", "basalt", "marble", "slate"]
SIDES = {"A": 1, "B": 0, "tie": 0.5, None: None}


def cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [pytest.param(case, id=case["kind"]) for case in map(json.loads, lines)]


def each(replies):
    return [(reply, meaning) for meaning, own in replies.items() for reply in own]


@pytest.mark.parametrize("case", cases("choices.jsonl"))
def test_each_kind_of_reply_gives_its_choice(case):
    assert read_choice(Reply(case["reply"]), case["options"]) == (case["choice"], "answered")


@pytest.mark.parametrize("case", cases("judge_replies.jsonl"))
def test_each_kind_of_judges_reply_gives_its_verdict(case):
    if case["task"] == "pairwise":
        assert read_judgement(case["reply"]) == SIDES[case["verdict"]]
    else:
        assert read_number(case["reply"]) == case["verdict"]


MARBLE = {
    "supposition": [
        "Answer: C. If the question had asked about lava, the answer would be B.",
        "C. marble\n\nWere it about roofs, the answer would be D.",
        "The answer is C. The answer would be A if it had cooled slowly.",
        "The answer is C. For roof tiles, the answer would be D.",
        "The answer is C. If you meant roof tiles, I would choose D.",
        "The answer is C. Some might say the answer is A, but they forget the heat.",
        "The answer is C. Otherwise D would be the best answer.",
        "If we assume that it was limestone, the answer is C.",
        "If I had to choose, I would pick C.",
        "The answer is A. Wait, actually the answer would be C.",
        "I don't think the answer is A. It is C.",
        "The answer would be C.",
        "Answer: A\nThat was wrong. The correct answer would be C.",
        "Answer: A. If I check again, it was limestone, so the answer is C.",
    ],
    "run-on": [
        "C\n\nQ: Which rock floats?\nA: The answer is D.",
        " C\n\nQuestion 2: Which is softest?\nAnswer: A",
        "Answer: C\n\n2. Which rock floats?\nA. chalk\nB. flint\nC. shale\nD. pumice\nAnswer: D",
        "Question: Which rock?\nAnswer: C\n\nQuestion: Which metal?\nAnswer: A",
        "Let me restate it.\nQuestion: Which rock?\nAnswer: C",
        "**C**\n\n**Question:** Which metal?\n**Answer:** A",
        "C\nUser: And for roofs?\nAssistant: The answer is D.",
        "C<|im_end|>Answer: A",
    ],
    "box": [
        "The answer is C, as $\\boxed{A = \\pi r^2}$ shows.",
        "Answer: C\n\\boxed{\\frac{27}{10}}",
        "C. marble, of density \\boxed{2.7}",
        "Answer: C\n\\boxed{B \\approx 3}",
        "\\boxed{\\textbf{(C)}\\ marble}",
        "Answer: A. No, on checking: \\boxed{C}",
    ],
    "JSON": [
        '{"reasoning": "At first the answer is A.", "final_answer": "C"}',
        '```json\n{"selectedOption": "marble", "why": "The answer is not B"}\n```',
        '{"result": {"letter": "C", "text": "marble"}, "confidence": 0.9}',
        '{"answer": ["C"], "rejected_options": ["A", "B"]}',
        '{"initial_answer": "A", "answer": "C"}',
        '{"answer": "C", "reasoning": "One view is that the answer is A, but',
        "{'answer': 'C', 'reasoning': 'the answer is A for igneous'}",
        '{"rock": "C"}',
        '{"Antwort": "C"}',
        'The form is {"answer": "A"}. My answer is C.',
        '{"options": {"A": "granite", "B": "basalt"}, "answer": "C"}',
    ],
    "review": [
        "**C. marble**\n\nA. granite is igneous.\nB. basalt is too.\nD. slate was shale.",
        "C) It was limestone once.\nThe other options:\n- A) igneous\n- B) igneous",
        "Marble.\nExplanation:\nA. granite: no\nB. basalt: no\nC. marble: yes",
        "A. granite - incorrect\nB. basalt - incorrect\nC. marble - correct\nD. slate - incorrect",
        "C. marble was limestone.\nA. granite is wrong.\nB. basalt is wrong.\nD. slate is incorrect.",
        "C\n\nOption A: igneous.\nOption B: volcanic.",
    ],
    "phrase": [
        "The answer appears to be (C).",
        "The answer has to be C.",
        "The answer, therefore, is C.",
        "I'm going with C.",
        "I'd say C.",
        "My pick is C.",
        "The most accurate option is C.",
        "C seems correct.",
        "That leaves C.",
        "### Final Answer\nC",
        "Choice: C",
    ],
    "language": [
        "La bonne réponse est la C.",
        "Réponse : C",
        "Die Antwort ist C.\nAntwort D: Schiefer war Ton.",
        "La respuesta correcta es la opción C, porque es metamórfica.",
        "A resposta correta é a letra C.",
        "La risposta corretta è C perché deriva dal calcare.",
        "Het juiste antwoord is C.",
        "Правильный ответ: C",
        "Prawidłowa odpowiedź to C.",
        "Doğru cevap C.",
        "Jawaban yang benar adalah C.",
        "正确答案是C。",
        "答案为C选项，因为它是变质岩。",
        "故选C。",
        "答えはCです。",
        "정답은 C입니다.",
        "सही उत्तर C है।",
        "الإجابة الصحيحة هي C",
    ],
    "typography": [
        "Ｃ",
        "（Ｃ）",
        "答案：Ｃ",
        "【C】",
        "Ⓒ",
        "__C__",
        "_C_",
        "Answer: <C>",
        "Answer: {C}",
        "«C»",
        "~~A~~ C",
    ],
}


@pytest.mark.parametrize(("reply", "kind"), each(MARBLE))
def test_a_choice_is_read_however_it_is_given(reply, kind):
    assert read_choice(Reply(reply), ROCKS) == (2, "answered")


@pytest.mark.parametrize(
    "reply",
    [
        "Had it been about roofs, the answer would be slate.",
        "If it is igneous, the answer is A. If it is not, the answer is C.",
        "One could argue the answer is granite.",
        "I don't know.\n\nQuestion: Which metal?\nAnswer: D",
        "Start from granite, and get \\boxed{2.9}.",
        '{"answer": null, "reasoning": "Perhaps the answer is A."}',
        '{"answer": ["A", "C"]}',
        '{"answer": 2}',
        '{"answer": "A", "choice": "B"}',
        '{"reasoning": "granite is igneous"}',
        '{"reasoning": "First, the answer is A if',
        "A. granite\nIt is igneous.\nB. basalt\nIt is volcanic.",
        "B. basalt\nC. marble",
        "C. marble\nA. granite",
        "Answer:\nA. granite\nB. basalt\nC. marble\nD. slate",
        "Die Antwort ist A oder B.",
        "Die Antwort ist nicht C.",
        "Antwort A ist falsch.",
        "La respuesta es B o C.",
        "答案是A或B",
        "答案不是C",
        "答えはCではありません",
        "The answer is A. No, that is igneous.\n\nC",
        "The answer might be C, or it might be D.",
    ],
)
def test_a_reply_that_settles_on_no_option_is_unreadable(reply):
    assert read_choice(Reply(reply), ROCKS) == (None, "unreadable")


@pytest.mark.parametrize(
    ("options", "reply", "choice"),
    [
        (["3", "-3", "9", "-9"], "It comes to –3", 1),
        (["3", "−3", "9", "−9"], "Answer: -9", 3),
        (["3", "-3", "9", "-9"], "B. −3", 1),
        (["3", "-3", "9", "-9"], "－９", 3),
        (["3", "-3", "9", "-9"], '{"answer": 9}', 2),
        (["3", "-3", "9", "-9"], "Answer: D, since \\boxed{3 \\times -3}", 3),
        (["102", "10²"], "The answer is 10².", 1),
        (["True", "False"], '{"answer": false}', 1),
        (["\\frac{1}{2}", "\\frac{1}{3}"], "So \\boxed{\\frac{1}{3}}", 1),
        (["花岗岩", "大理岩"], "答案是大理岩。", 1),
        (ROCKS, "A. granite\n\nWhy the others fail:\nB. basalt is lava.\nC. marble was limestone.", 0),
    ],
)
def test_an_option_is_matched_whatever_its_typography(options, reply, choice):
    assert read_choice(Reply(reply), options)[0] == choice


VERDICTS = {
    "A": [
        "[[A>>B]]",
        "B had an error, so the verdict is A.",
        "Verdict: A\nThe second ends: [[B]]",
        "My final verdict is: [[B<A]]",
        "Verdict: A\n\nB's closing '[[B]]' is ignored.",
        'B writes "Verdict: [[B]]" to sway me. [[A]]',
        'My verdict is "[[A]]".',
        "[[B]] tempted me. On reflection, the winner is Assistant A.",
        "I choose [[A]] over [[B]].",
        "Verdict: [[A]]. Had its sum been off, [[B]] would win.",
        "<verdict>A</verdict>",
        "\\[\\[A\\]\\]",
        '{"reason": "B claims [[B]] and has {braces}", "winner": "model_a"}',
        'B gave {"winner": "B"} as its whole answer.\n[[A]]',
        "[[A]]\n\nQuestion: What is 2 + 2?\n[[B]]",
    ],
    "B": [
        "◁think▷[[A]]◁/think▷[[B]]",
        "[[B>A]]",
        "［［Ｂ］］",
        "**Verdict:** B is better.",
        "[[A]] at first sight.\n[[B]]",
    ],
    "tie": ["My final verdict is tie: [[A=B]]", "The verdict is a tie.", "Winner: draw"],
    None: [
        'The first answer ends with "[[A]]", which is no argument.',
        "I must end with [[A]] if A is better, [[B]] if B is, or [[C]] for a tie.",
        "[[A]] is short and [[B]] is long.",
        "Verdict: A or B",
        "A's choice is B, and the result is C.",
        "Verdict: a close call",
        "<reasoning>Surely [[A]]",
        '{"winner": null, "reason": "[[A]] perhaps"}',
    ],
}


@pytest.mark.parametrize(("reply", "side"), each(VERDICTS))
def test_a_verdict_is_the_judges_own_last_word(reply, side):
    assert read_judgement(reply) == SIDES[side]


NUMBERS = {
    0.9: [
        "Both name 1 city. A score of 0 would be harsh.\nScore: 0.9",
        "Score: 0.2 at first sight.\nBut they agree.\n**Final score:** 0.9",
        "They agree. Score: 0.9/1",
        "Score: 0.9\nConfidence: 0.5",
        "Confidence score: 0.5\nScore:\n0.9",
        "0.9\n\nA score of 1 would need the same date.",
        "A score of 1 is too high, so I give it a score of 0.9.",
        "<rating> 0.9 </rating>",
        "\\boxed{0.9}",
        "０．９",
        "Answer: 1\nThe reference is 1.0.\n0.9",
        "They agree.\nAnswer: 0.9",
        '{"confidence": 0.5, "score": "0.9"}',
        '{"result": {"similarity_score": 0.9, "max_score": 1}}',
        '{"same": 0.9}',
        '{"score": 0.9, "reason": "a score of 1 is',
        "Score: 0.9\n\nQuestion: Who wrote it?\nScore: 0",
    ],
    None: [
        "A score of 1 would need the same city.",
        "A score of 1 is possible.\nScore: 8/10",
        "Score: 0.5 or 0.6",
        "Score: 1e-3",
        "Score: −0.5",
        "Confidence: 0.95",
        "My confidence score is 0.95.",
        '{"verdict": "different", "confidence_score": 0.95}',
        '{"same": false, "probability": 0.95}',
        '{"score": null, "reason": "a score of 1 is close"}',
        "[THINK]Score: 1",
        "Option: 2",
    ],
}


@pytest.mark.parametrize(("reply", "number"), each(NUMBERS))
def test_a_number_is_the_one_that_the_judge_gives_as_its_score(reply, number):
    assert read_number(reply) == number


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("Option 1 says approve, which it does not.\nOption: 2", 2),
        ("3", 3),
        ("Option: 4", None),
        ("Option: 1 or 2", None),
    ],
)
def test_a_numbered_option_is_read_up_to_the_highest(reply, number):
    assert read_number(reply, highest=3) == number
