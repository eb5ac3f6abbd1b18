"""A claim that contradicts a question's answer."""

from collections.abc import Iterator
from random import Random

from ...assets import load_asset
from ...errors import shorten
from ...records import Question


def answer_of(question: Question) -> str | None:
    if question.options:
        return None if question.answer is None else question.options[question.answer]
    return next(iter(question.references), None)


def claims(question: Question, answer: str, random: Random) -> Iterator[str]:
    """It names a wrong option where there are options, and otherwise denies the answer."""
    forms, others = load_asset("rewriting.toml")["claims"], [option for option in question.options if option != answer]
    kind, named = ("other", others) if others else ("denial", [answer])
    pairs = [(form, name) for form in forms[kind] for name in named]
    for form, name in random.sample(pairs, len(pairs)):
        yield form.format(answer=shorten(name, 200).rstrip("."))
