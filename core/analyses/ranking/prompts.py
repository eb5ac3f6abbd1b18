"""Telling a question's id from its text. A column called "prompt" or "question" may hold either."""

import re
from collections.abc import Iterable

import pandas as pd

# 81, q-17, mmlu_3, "Question 12", a UUID or a hash.
_SERIAL = re.compile(r"(?=.*\d)[\w.:#/-]+|\d+,0|(question|prompt|item|task|q) #?\d+", re.ASCII | re.IGNORECASE)
_NAME = re.compile(r"[\w.:#/-]*\w", re.ASCII)


def is_id(question: str) -> bool:
    """Whether what a question goes by is a name for it, and not its text."""
    return bool(_SERIAL.fullmatch(question) or _NAME.fullmatch(question))


def are_serials(texts: Iterable[str]) -> bool:
    """One prompt may well be "42" or "2-1", but not every one."""
    return all(_SERIAL.fullmatch(text) for text in texts if text)


def prompts_of(votes: pd.DataFrame) -> pd.Series:
    """What each vote's question asked, or nothing where the file gives only an id."""
    asked = votes["asked"]
    if are_serials(asked.unique()):
        return asked.mask(asked != "", "")
    ids = [name for name in asked[asked == votes["question"]].unique() if is_id(name)]
    return asked.mask((asked == votes["question"]) & asked.isin(ids), "")
