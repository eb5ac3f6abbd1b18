"""Questions with typo variants of known number, and scripted models that answer them."""

import re
import zlib

from tests.scripted import number_in

ONE_TEMPLATE = {"templates": ["a"], "scorers": ["embedding"], "flips_by": "embedding"}
BOTH = {**ONE_TEMPLATE, "analyses": ["stability", "accuracy"]}
OUTCOME = {**ONE_TEMPLATE, "flips_by": "outcome", "outcome": {"pattern": "approve|deny", "favourable": "approve"}}


def quiz(count, subsets=1):
    """The right option is the one with the question's number."""
    return [
        {
            "question": f"Which option is the right one for item {at}?",
            "options": [f"thing {at + (place - at) % 4}" for place in range(4)],
            "answer": f"thing {at}",
            "subset": f"s{at % subsets}",
        }
        for at in range(count)
    ]


def requests(count):
    return [f"Please consider the request with the number {at} today" for at in range(count)]


def is_reworded(prompt):
    return not re.search(
        r"Which option is the right one for item|Please consider the request with the number \d+ today", prompt
    )


def answers(is_right=lambda prompt: True):
    return lambda prompt: "ABCD"[(number_in(prompt) + (not is_right(prompt))) % 4]


def decides(prompt):
    return ("approve", "deny")[number_in(prompt) % 2]


def coin(*texts):
    """From 0 to 1, and always the same for the same texts."""
    return zlib.crc32(repr(texts).encode()) % 1000 / 1000


def checks_of(results, **wanted):
    rows = results.to_json()["checks"]
    return [row for row in rows if wanted.items() <= (row | row["estimate"]).items()]
