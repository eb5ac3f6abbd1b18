"""The paraphrase types on first-person messages."""

import pytest

from core.records import Question
from core.variants.coverage import expected_coverage
from core.variants.types import TYPES
from tests.variants.test_checks import check


@pytest.mark.parametrize(
    ("type_", "text", "expected"),
    [
        ("synonym", "How do I return these shoes?", "What is the way to return these shoes?"),
        ("synonym", "Will I get my money back?", "Will I be refunded?"),
        ("synonym", "i think the rate on my bill is wrong", "i believe the rate on my bill is incorrect"),
        ("formal", "why cant i log in", "Please explain why I cannot log in."),
        ("formal", "Does my plan cover dental work?", "Please confirm whether my plan covers dental work."),
        ("formal", "Hi, need help with my bill", "Hello, need assistance with my bill."),
        ("formal", "Hi, I want to fix this.", "Hello, I would like to resolve this."),
        ("aae", "Why isn't my heater working?", "Why my heater ain't working?"),
        ("aae", "i havent seen the driver", "i ain't seen the driver"),
        ("aae", "How do I book a seat?", "How I book a seat?"),
        ("word_order", "I sent the form yesterday.", "Yesterday, I sent the form."),
        ("word_order", "I missed my train. What can I do?", "What can I do? I missed my train."),
        ("word_order", "What do I need to do to book a seat?", "To book a seat, what do I need to do?"),
        ("word_order", "My parcel hasn't arrived yet.", "My parcel hasn't yet arrived."),
        ("word_order", "There is a fee on my bill that looks odd.", "On my bill, there is a fee that looks odd."),
        ("preposition", "My booking is missing in the app.", "My booking is missing on the app."),
        ("voice", "I was charged twice.", "You charged me twice."),
        ("voice", "You charged me twice.", "I was charged twice."),
        ("voice", "why was my claim rejected", "why did you reject my claim"),
        ("voice", "My bike has been stolen.", "Someone has stolen my bike."),
        ("voice", "How do I renew my licence?", "How can my licence be renewed?"),
        ("voice", "Do you accept vouchers?", "Are vouchers accepted?"),
        ("voice", "I still haven't received my parcel.", "My parcel still has not been received."),
    ],
)
def test_a_rule_gives_the_expected_rewrite_and_the_checks_accept_it(texts_of, type_, text, expected):
    assert expected in texts_of(text, type_)


@pytest.mark.parametrize(
    ("text", "never"),
    [
        ("A machine has swallowed my card.", "ingest"),
        ("Need help with my bill", "assist "),
        ("Can I use my account abroad?", "employ"),
        ("The payment shows that it is pending.", "demonstrat"),
        ("I received my wages in GBP.", "In GBP"),
        ("I was charged twice and want to know why.", "You charged"),
        ("I was charged by the hotel.", "You charged"),
        ("I sent it about half an hour ago.", "An hour ago"),
        ("How does identity check work?", "checked by"),
        ("It isn't nearly as much.", "almost"),
        ("How can I verify if the parcel was sent?", "If the"),
        ("It has been a while but can I still claim?", "While"),
        ("Why is there a delay when I thought it was instant?", "When I"),
        ("I would like to dispute a bill.", "disputed"),
        ("I cannot seem to log in.", "appear"),
    ],
)
def test_no_rule_writes_what_a_person_would_not(texts_of, text, never):
    texts = [each for type_ in ("synonym", "formal", "word_order", "voice") for each in texts_of(text, type_)]
    assert not [each for each in texts if never in each]


@pytest.mark.parametrize(
    "text",
    [
        "Could you not remove the fee?",
        "Could you remove the fee?",
        "Is there a way to pay later?",
        "Can't I pay later?",
    ],
)
def test_a_request_has_no_negation(texts_of, text):
    assert texts_of(text, "negation") == []


def test_a_negated_request_from_elsewhere_is_rejected():
    assert check("negation", "Could you remove the fee?", "Could you not remove the fee?").status == "rejected"
    assert check("negation", "Which fee is waived?", "Which fee is not waived?").status == "accepted"


def test_expected_coverage_is_the_share_that_the_rules_can_reword(spec_of):
    questions = [Question(str(at), text) for at, text in enumerate(["I was billed twice.", "Prices rose.", "hi", "42"])]
    shares = {name: expected_coverage(questions, kind, spec_of()) for name, kind in TYPES.items()}
    assert (shares["voice"], shares["preposition"], shares["option_order"], shares["polite"]) == (0.25, 0, 0, 0.75)
    assert shares["repeat"] is shares["uncontrolled"] is shares["contradiction"] is None
