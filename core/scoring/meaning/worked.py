"""The result of a reply that works its way to one."""

import re
from functools import lru_cache

from ..matching.answer import read
from .text import amounts, sentences

_SUM = re.compile(r"= ?\W?\d")


@lru_cache(maxsize=8192)
def conclusion(question: str, reply: str) -> list[str]:
    """The sentences from "the answer is" on; or the last amount of a calculation; or else all the sentences."""
    stated = read(reply, question, cut_off=False)
    if stated.stated:
        return sentences(stated.final)
    said, given = sentences(reply), [amount for amount in amounts(question) if not amount.date]
    with_amounts = [sentence for sentence in said if amounts(sentence)]
    if not (given and with_amounts and _SUM.search(reply)):
        return said
    last = with_amounts[-1].rpartition("=")[2]
    new = [amount for amount in amounts(last) if not any(amount.agrees(other) for other in given)]
    return [last[amount.start : amount.end] for amount in (new or amounts(last))[:1]] or said
