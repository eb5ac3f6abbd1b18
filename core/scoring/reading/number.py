"""The number that a judge states."""

import re

from ...models.reasoning import without_reasoning
from ...models.run_on import without_run_on
from .fields import Fields, fields_in
from .plain import plain

_KEYS = ("score", "similarity", "rating", "grade", "mark", "option", "choice", "label", "verdict", "agreement")
_LABEL = rf"(?:(?:the|my|final|overall|similarity|agreement) ){{0,3}}(?:{'|'.join(_KEYS)}|final answer|result)"
_NUMBER = r"-?(?:\d++(?:[.,]\d++)?|\.\d++)"
# What follows may show that the number is on another scale, or is one of two.
_VALUE = (
    rf"(?P<number>{_NUMBER})(?: ?(?:/|out of) ?1(?:\.0)?(?![.,]?\d))?(?P<doubt> ?(?:%|/|\(?out of|to \d|or \d|-\d)|\w)?"
)
_FLAGS = re.IGNORECASE | re.MULTILINE
_WRAPPED = re.compile(
    rf"<(?:final_)?(?:{_LABEL}|answer)>\s*+([^<]{{1,30}})</\w++>|\[\[([^\[\]]{{1,30}})\]\]"
    r"|\\boxed\{([^{}]{1,30})\}"
    r"|\[RESULT\]",
    _FLAGS,
)
_LABELLED = re.compile(
    rf"(?:^[#> -]{{0,6}}|(?<=[.!;,] )){_LABEL}(?: \([^()\n]{{1,20}}\))? ?[:=]\s*+[(\[\"]?{_VALUE}"
    r"(?! (?:would|means|requires))",
    _FLAGS,
)
_BARE = re.compile(
    rf"(?:^[#>(\[\" ]{{0,6}}|(?<=[a-z]{{4}}[.!] )|^answer: (?=.{{1,6}}\Z)){_VALUE}[^\w\n]*+$"
    rf"|\A(?P<first>{_NUMBER})(?= [-–—(]|[,;:] )",
    _FLAGS,
)
_IN_PASSING = re.compile(
    rf"(?:\b(?:score|similarity|rating)(?::| is| of| =)|\b(?:rate|score|give) (?:it|this|them)(?: an?)?) ?{_VALUE}",
    _FLAGS,
)
_NOT_GIVEN = re.compile(
    r"\b(?:confidence|not|cannot|if|unless|too|max\w*|means|requires?|needs?|would (?!give|rate|score|assign|say))\b"
    r"|n't\b",
    _FLAGS,
)


def read_number(reply: str, highest: float = 1.0) -> float | None:
    """The number from 0 to `highest` that a judge stated.

    That is a JSON field; else the last one that is labelled, as in "Score: 0.9" or "Option: 2"; else one that stands
    alone; else one that a sentence gives as the score.
    """
    text = without_run_on(without_reasoning(reply), one_answer=True)
    record = fields_in(text)
    values = set(_in_record(record) if record else _in_prose(text))
    value = values.pop() if len(values) == 1 else None
    return value if value is not None and 0 <= value <= highest else None


def _in_record(record: Fields) -> list[float | None]:
    if later := _labelled(plain(record.after)):
        return later
    if values := record.named(_KEYS[:1]) or record.named(_KEYS):
        return [_value(re.fullmatch(_VALUE, value.strip())) for value in values]
    if prose := _in_prose(f"{record.before}\n{record.after}"):
        return prose
    # Beside a verdict of true or false, a number under some other name measures something else.
    if any(field.value.lower() in ("true", "false", "yes", "no") for field in record.fields):
        return []
    return [_value(found) for field in record.fields if (found := re.fullmatch(_VALUE, field.value))]


def _in_prose(text: str) -> list[float | None]:
    text = _WRAPPED.sub(lambda found: f"\nScore: {found[1] or found[2] or found[3] or ''}", plain(text))
    return _labelled(text) or [_value(found) for found in _BARE.finditer(text)] or _in_passing(text)


def _labelled(text: str) -> list[float | None]:
    """The last labelled number, and any that stand alone after it and so must agree with it."""
    labelled = list(_LABELLED.finditer(text))
    return [_value(found) for found in (labelled[-1], *_BARE.finditer(text, labelled[-1].end()))] if labelled else []


def _in_passing(text: str) -> list[float | None]:
    clauses = re.split(r"[.!;] |\n|,? (?:so|but|because|since|as) ", text)
    return [
        _value(found) for clause in clauses if not _NOT_GIVEN.search(clause) for found in _IN_PASSING.finditer(clause)
    ]


def _value(found: re.Match[str] | None) -> float | None:
    if found is None or found["doubt"]:
        return None
    return float((found["number"] or found["first"]).replace(",", "."))
