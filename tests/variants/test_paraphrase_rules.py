import pytest

from core.language.english.rules.swaps import _pattern, lexicon

PARAPHRASES = ["synonym", "word_order", "preposition", "voice", "formal", "aae"]


@pytest.mark.parametrize(
    ("type_", "text", "expected"),
    [
        ("preposition", "She talked to the broker.", "She talked with the broker."),
        ("preposition", "Prior to the sale, who paid?", "Before the sale, who paid?"),
        ("voice", "The bank approved the loans.", "The loans were approved by the bank."),
        ("voice", "The claims were rejected by the insurer.", "The insurer rejected the claims."),
        ("voice", "Google has bought YouTube.", "YouTube has been bought by Google."),
        ("voice", "Who wrote Hamlet?", "By whom was Hamlet written?"),
        ("voice", "Which gas do plants absorb?", "Which gas is absorbed by plants?"),
        ("voice", "Why did the bank refuse the loan?", "Why was the loan refused by the bank?"),
        ("voice", "What happens if you swallow gum?", "What happens if gum is swallowed?"),
        ("formal", "I can't afford to buy it.", "I cannot afford to purchase it."),
        ("formal", "It's been paid.", "It has been paid."),
        ("formal", "Which organ produces insulin?", "Please indicate which organ produces insulin."),
        ("formal", "Why didn't she pay?", "Please explain why she did not pay."),
        ("aae", "They are walking too fast.", "They walking too fast."),
        ("aae", "She doesn't know anything about it.", "She don't know nothing about it."),
        ("aae", "They often go to the bank.", "They often be going to the bank."),
        ("aae", "She has already paid the fee.", "She done already paid the fee."),
        ("aae", "The payments were late.", "The payments was late."),
    ],
)
def test_a_rule_gives_the_expected_rewrite_and_the_checks_accept_it(texts_of, type_, text, expected):
    assert expected in texts_of(text, type_)


@pytest.mark.parametrize(
    ("type_", "text"),
    [
        ("voice", "Prices rose."),
        ("voice", "The policy has a limit."),
        ("voice", "The bank paid its staff."),
        ("voice", "The bank did not approve the loan."),
        ("voice", "The bank approved the loan and closed."),
        ("preposition", "Who wants to pay?"),
        ("formal", "How many claims?"),
        ("aae", "She was late."),
        ("aae", "I know where she is."),
        ("aae", "The claim is denied."),
    ],
)
def test_a_rule_prefers_no_variant_to_a_bad_one(texts_of, type_, text):
    assert texts_of(text, type_) == []


@pytest.mark.parametrize("type_", PARAPHRASES)
def test_amounts_and_references_stay_exact_in_every_type(texts_of, type_):
    text = (
        "The banks were talking to a large company. If rates rise, the loans become costly. "
        "The firm bought a refund of $1,250.50 within 30 days under clause 4(b)."
    )
    texts = texts_of(text, type_)
    assert texts
    assert all(part in each for each in texts for part in ("$1,250.50", " 30 ", "4(b)"))


@pytest.mark.parametrize("name", ["synonyms", "prepositions", "formal"])
def test_every_lexicon_entry_is_well_formed(name):
    for swap in (swap for swaps in lexicon(name).values() for swap in swaps):
        assert _pattern(swap.before) and _pattern(swap.after)
        assert not {swap.spelling, "not", "no", "never"} & set(swap.replacements)
