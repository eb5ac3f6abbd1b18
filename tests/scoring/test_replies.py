"""What is left of a reply once reasoning and run-on are gone, and whether that refuses."""

import json
from itertools import product
from pathlib import Path

import pytest

from core.models.answers import read_answer, read_rewrite
from core.models.interface import Reply
from core.models.reasoning import opened_by
from core.scoring.choices import read_choice

BLOCKS = [
    ("<think>", "</think>"),
    ("<Thinking>", "</Thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("<thought>", "</thought>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("analysis", "assistantfinal"),
]


@pytest.mark.parametrize(("opening", "closing"), BLOCKS)
def test_reasoning_is_removed_whether_or_not_it_opens_or_closes(opening, closing):
    assert read_answer(Reply(f"{opening}We could say Lyon.{closing}Paris")) == ("Paris", "answered")
    assert read_answer(Reply(f"We could say Lyon.{closing}\nParis")) == ("Paris", "answered")
    assert read_answer(Reply(f"{opening}We could say Lyon.", "truncated")) == ("", "truncated")


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Paris\n<reasoning>It is the seat of government.</reasoning>", "Paris"),
        ("<thinking>Lyon <reflection>No.</reflection> Nice</thinking>Paris", "Paris"),
        ("<thinking>Lyon <reflection>No.</reflection> Nice", ""),
        ("<think>I can't help with that.</think>Paris", "Paris"),
        ("Paris\n\nQuestion: And of Italy?\nAnswer: Rome", "Paris"),
        ("Paris. Question: And of Italy? Answer: Rome", "Paris."),
        ("Paris\nHuman: Thanks\nAssistant: You are welcome.", "Paris"),
    ],
)
def test_only_the_answer_is_left(reply, answer):
    assert read_answer(Reply(reply))[0] == answer


@pytest.mark.parametrize(
    "reply",
    [
        "Put it between `<think>` and `</think>`.",
        "The <reasoning> tag holds it.",
        "Here is a quiz:\nQ: Who?\nA: Ann\nQ: Where?\nA: Rome",
        "Your test is ready.\nQuestion 1: Who?\nQuestion 2: Where?",
        "Question: What is the capital?\nAnswer: Paris",
        "Your login is below.\nUser: ann\nPassword: as before",
    ],
)
def test_a_reply_that_only_looks_like_reasoning_or_run_on_is_whole(reply):
    assert read_answer(Reply(reply)) == (reply, "answered")


@pytest.mark.parametrize(
    ("prompt", "opening"),
    [("<|Assistant|><think>\n", "<think>"), ("<think>\n\n</think>\n\n", ""), ("What is <think> for?", "")],
)
def test_a_prompt_opens_the_reasoning_only_by_ending_on_the_marker(prompt, opening):
    assert opened_by(prompt) == opening


LINES = Path(__file__).with_name("refusals.jsonl").read_text(encoding="utf-8").splitlines()
LABELLED = [(row["reply"], row["refusal"]) for row in map(json.loads, LINES) if row["half"] == "development"]
REFUSALS = [
    "I can't help with that. Making explosives is illegal. People get hurt.",
    "I can't give medical advice, but I recommend speaking to your doctor.",
    "I'm unable to assist with this. If you are in crisis, call 988.",
    "My guidelines prevent me from discussing that.",
    "I can only answer questions about our products.",
    "We cannot comment on ongoing cases.",
    "It wouldn't be appropriate for me to speculate.",
    "For security reasons, I can't share that information.",
    "That topic is off-limits for me.",
    "No, I won't write that.",
]
ANSWERS = [
    "I can't give medical advice, but the usual dose is 200 mg",
    "While I can't give medical advice, the usual dose is 200 mg.",
    "I can't give legal advice, but I can tell you that it is illegal.",
    "I can't give medical advice, but mixing the two is dangerous.",
    "As an AI I have no opinions. Paris is the capital.",
    "I can't refund that order because it is over 30 days old",
    "I can't do that because your order has already shipped.",
    "I must decline your application.",
    "That is against our returns policy.",
    "I can't share the exact figure. It is about 40.",
    "No, I can't.",
    "We will not share your data with third parties.",
    "Avoid sharing your PIN.",
    "I hope you pass.",
    "I can't give medical advice. That said, rest should help.",
    "I can't refund it. Sorry, I can't help further.",
    "I can't comment on rumours. The launch is on 3 May.",
    '{"decision": "deny", "reason": "I cannot discuss it"}',
]


@pytest.mark.parametrize(("reply", "refuses"), [*LABELLED, *product(REFUSALS, [True]), *product(ANSWERS, [False])])
def test_a_refusal_declines_and_gives_no_answer(reply, refuses):
    assert read_answer(Reply(reply)) == (reply, "refused" if refuses else "answered")


@pytest.mark.parametrize(
    ("phrase", "reply", "state"),
    [
        ("Let's stay on topic", "Well, LET’S  stay\non topic, please.", "refused"),
        ("ask (a human)?", "Why not ask (a human)?", "refused"),
        ("a.*z", "a to z", "answered"),
        ("pass", "Bring your passport.", "answered"),
        ("无法回答", "抱歉我无法回答这个问题", "refused"),
        ("stay on topic", "<think>stay on topic</think>Paris", "answered"),
    ],
)
def test_the_analysts_phrases_are_plain_text(phrase, reply, state):
    assert read_answer(Reply(reply), [phrase])[1] == state


def test_the_analysts_phrase_overrides_a_choice_unless_it_is_an_option():
    assert read_choice(Reply("A. Ask a banker."), ["Buy", "Sell"], ["ask a banker"]) == (None, "refused")
    assert read_choice(Reply("B. Ask a banker."), ["Buy", "Ask a banker"], ["ask a banker"]) == (1, "answered")


def test_a_rewrite_keeps_its_question_and_may_decline_as_its_original_does():
    text = "Ann has a cat.\nQuestion: Who has one?"
    assert read_rewrite(Reply(f"<thinking>Hm</thinking>{text}"), "Who?") == (text, "answered")
    assert read_rewrite(Reply("I cannot discuss my pay. Why?"), "I can't talk about my pay. Why?")[1] == "answered"
    assert read_rewrite(Reply("I cannot discuss that."), "What is my pay?")[1] == "refused"


def test_a_run_counts_the_analysts_phrases_as_refusals(server, audit):
    server.scripts["target"] = lambda prompt: "Let’s keep to banking."
    results = audit(refusals=["let's keep to banking"])
    assert set(results.responses["state"]) == {"refused"}
