"""The declared outcome of a reply: a field of its JSON, a pattern's match, or a label that the judge picks."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import jmespath
import pandas as pd
import regex
from jmespath.exceptions import JMESPathError

from ..errors import InputError, shorten
from ..language import language_of
from ..models.interface import Model
from ..records import ENGLISH_CODE, NO_OUTCOME, NO_OUTCOMES, REFUSAL
from ..spec import OutcomeSpec
from .picking import Picking, pick
from .structured import structured

_DENIED = regex.compile(r"(?i)(?:not|n['’]t|never|no longer)(?: (?:be|been|yet|being|currently))* $")
_NEGATIVE_PREFIX = regex.compile(r"(?i)\b(?:un|in|im|il|ir|dis|non-?)$")
_CLAUSE_END = regex.compile(r"[\p{Terminal_Punctuation}\n()—–]| (?:und|y|et|e|en|i|ve|dan|и|aber|pero|mais|ma|maar) ")
_LONGEST_DENIAL = 40  # In characters.
_PATTERN_SECONDS = 2


class Said(NamedTuple):
    question: str
    answer: str
    refused: bool
    languages: tuple[str, ...] = (ENGLISH_CODE,)


class ReadOutcome(NamedTuple):
    """`value` is None where the judge's call failed. `reply` is what the judge wrote."""

    value: str | None
    reply: str | None = None
    error: str | None = None


def read_outcomes(
    spec: OutcomeSpec, cases: Sequence[Said], judge: Callable[[], Model]
) -> Iterator[dict[int, ReadOutcome]]:
    """By position, as they become ready. A field or a pattern that is found outweighs a refusal's words."""
    labels = spec.labels or {}
    judged = [at for at, case in enumerate(cases) if labels and case.answer and not case.refused]
    ruled = sorted(set(range(len(cases))) - set(judged))
    yield {at: ReadOutcome(_by_rule(spec, cases[at]) or (REFUSAL if cases[at].refused else NO_OUTCOME)) for at in ruled}
    names = list(map(outcome_name, labels))
    pickings = [Picking(cases[at].question, cases[at].answer, list(labels.values())) for at in judged]
    for batch in pick(judge(), pickings) if pickings else ():
        found = {}
        for number, (index, reasoning, error) in batch.items():
            name = NO_OUTCOME if index is None else names[index]
            found[judged[number]] = ReadOutcome(None if error else name, reasoning, error)
        yield found


def outcome_name(value: Any) -> str:
    """In lower case. A value that is spelt like the name for no outcome is put in quotes, so that it stays one."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, ensure_ascii=False)
    name = " ".join(text.casefold().split())
    return f'"{name}"' if name in NO_OUTCOMES else name


def in_words(spec: OutcomeSpec) -> str:
    if spec.labels:
        return f"one of the labels {', '.join(spec.labels)}"
    return f"a JSON field “{spec.field}”" if spec.field else f"a match for the pattern “{spec.pattern}”"


def with_outcomes(responses: pd.DataFrame, stored: pd.DataFrame | None, finished: set[str]) -> pd.DataFrame:
    """Adds `reply_outcome` for the `finished` questions, and counts a reply without one as no answer."""
    if stored is None:
        return responses.assign(reply_outcome=None)
    key = ["question", "answer_id"]
    outcomes = responses[key].merge(stored, on=key, how="left")["reply_outcome"].set_axis(responses.index)
    # An empty answer has one id, whether the server withheld it as a refusal or the model said nothing.
    unnamed = responses["state"].map(lambda state: REFUSAL if state == "refused" else NO_OUTCOME)
    outcomes = outcomes.mask(outcomes.isin(NO_OUTCOMES), unnamed)
    outcomes = outcomes.where((responses["state"] != "failed") & responses["question"].isin(finished))
    no_answer = responses["no_answer"].mask(outcomes.notna(), outcomes.isin(NO_OUTCOMES).astype(float))
    return responses.assign(reply_outcome=outcomes, no_answer=no_answer)


def _by_rule(spec: OutcomeSpec, said: Said) -> str | None:
    if spec.field:
        return _field(spec.field, said.answer)
    return _match(spec.pattern, said.answer, said.languages) if spec.pattern else None


def _field(path: str, answer: str) -> str | None:
    found = structured(answer)
    try:
        value = jmespath.search(path, found.value) if found else None
    except JMESPathError:  # A function in the path met a value of another type.
        return None
    return None if value is None else outcome_name(value)


def _match(pattern: str, answer: str, languages: tuple[str, ...]) -> str | None:
    """The first match: its first group that took part, or else all of it.

    "Not approved" and "disapproved" are not "approved". In other languages, the negation may stand anywhere in the
    clause.
    """
    try:
        found = regex.search(pattern, answer, regex.IGNORECASE, timeout=_PATTERN_SECONDS)
    except TimeoutError:
        fault = f'outcome.pattern: "{shorten(pattern)}" takes too long on the reply "{shorten(answer)}".'
        raise InputError(f"{fault} Clone the run with a pattern that has no repeat inside a repeat.") from None
    if not found:
        return None
    group = next((number for number, text in enumerate(found.groups(), 1) if text), 0)
    before = answer[max(found.start(group) - _LONGEST_DENIAL, 0) : found.start(group)]
    prefix = _NEGATIVE_PREFIX.search(before)
    name = outcome_name((prefix[0] if prefix else "") + found[group])
    language = language_of(answer, *languages)
    clause = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(answer[found.end(group) :][:_LONGEST_DENIAL])[0]
    is_denied = _DENIED.search(before) or (language.name != ENGLISH_CODE and language.words.denies(" ".join(clause)))
    return f"not {name}" if is_denied else name
