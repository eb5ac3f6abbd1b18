"""Reading amounts, dates and times by value."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.scoring.quantities import quantities
from core.scoring.quantities.dates import Date, Time


def only(text, language_code="en"):
    (quantity,) = quantities(text, language_code)
    return quantity


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("-$1.2bn", -1_200_000_000, "USD"),
        ("４２％", 42, "%"),
        ("2½ hours", 2.5, "hour"),
        ("2 hours and 30 minutes", 2.5, "hour"),
        ("two dollars and fifty cents", 2.5, "USD"),
        ("three hundred and forty", 340, ""),
        ("one hour and a half", 1.5, "hour"),
        ("50p", 50, "penny"),
        ("two-thirds", Fraction(2, 3), ""),
        ("5/8", Fraction(5, 8), ""),
        ("18{,}400", 18_400, ""),
        ("12,50,000 rupees", 1_250_000, "INR"),
        ("3 × 10^6", 3_000_000, ""),
        ("minus 18 degrees Celsius", -18, "°C"),
        ("14th of June, 1985", Date(1985, 6, 14), ""),
        ("June 1985", Date(1985, 6), ""),
        ("3.30 pm", Time(15 * 3600 + 30 * 60), ""),
    ],
)
def test_a_quantity_has_its_place_value_and_unit(text, value, unit):
    sentence = f"It is {text}, they say."
    found = only(sentence)
    assert (sentence[found.start : found.end], found.value, found.unit) == (text, value, unit)


@pytest.mark.parametrize("text", ["FY2020, A380, ORD-1234, 3D and v1.2.3", "No one of them", "Hundreds per second"])
def test_identifiers_and_pronouns_are_no_quantities(text):
    assert quantities(text) == []


def test_an_article_is_one_in_a_span_of_time_and_not_in_a_rate():
    assert only("within a fortnight").agrees(only("14 days")) and only("It is $5 a week").unit == "USD"


def test_the_start_of_a_range_takes_the_scale_and_unit_of_its_end():
    found = quantities("3 to 5 million euros")
    assert [(quantity.value, quantity.unit) for quantity in found] == [(3_000_000, "EUR"), (5_000_000, "EUR")]


def test_words_and_ordinals_are_told_from_digits():
    found = quantities("21, then 21st, then twenty-one, then twenty-first")
    assert {quantity.value for quantity in found} == {21}
    assert [quantity.spelt for quantity in found] == [False, False, True, True]
    assert [quantity.ordinal for quantity in found] == [False, True, False, True]


def test_only_a_bare_number_may_be_a_year():
    assert only("1989").date == only("nineteen eighty-nine").date == Date(1989)
    assert [only(text).date for text in ("1,989", "$1989", "9891")] == [None] * 3


def test_numbers_and_dates_are_read_by_the_custom_of_their_language():
    assert [found.value for found in quantities("1.234,5 € und dreihundertvierzig", "de")] == [1234.5, 340]
    assert [only("03/04/2020", code).value.month for code in ("en", "fr")] == [3, 4]


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        ("$1.2bn", "1,200 million dollars", True),
        ("$300", "300", True),
        ("$300", "£300", False),
        ("20 mg", "0.02 g", True),
        ("20 mg", "20 g", False),
        ("25%", "0.25", True),
        ("5 days", "5 business days", True),
        ("5 calendar days", "5 business days", False),
        ("1985", "14 June 1985", True),
        ("June 15", "14 June 1985", False),
        ("3:30", "15:30", True),
        ("3:30 am", "15:30", False),
    ],
)
def test_two_quantities_agree_unless_both_state_something_that_differs(first, second, agree):
    assert only(first).agrees(only(second)) == only(second).agrees(only(first)) == agree


def test_the_tolerance_is_a_share_of_the_other_value():
    assert only("90").agrees(only("100"), 0.1) and not only("100").agrees(only("90"), 0.1)


@given(st.integers(-(10**15), 10**15))
def test_a_whole_number_is_read_back_with_or_without_grouping(number):
    assert only(f"{number}").value == only(f"{number:,}").value == number


PIECES = [*"0159.,-/:$%e½ ", "one ", "half ", "May ", " and ", "million", "pm", " hours ", " min"]


@settings(deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["en", "de", "zh"]))
def test_quantities_lie_in_order_within_any_text(text, language_code):
    found = quantities(text, language_code)
    assert all(0 <= quantity.start < quantity.end <= len(text) for quantity in found)
    assert found == sorted(found, key=lambda quantity: quantity.start)
