"""The option that a reply names."""

import re
from collections.abc import Sequence

from ...models.run_on import without_run_on
from ...records import LETTERS
from .fields import Fields, fields_in
from .options import mentioned, opening, opens_with_two, text_at
from .phrases import ANSWER_KEYS, SUFFIXES
from .plain import plain
from .statements import statements_in

_LEAD_IN = re.compile(r"(?i)(?:(?:sure|well|okay|so|hmm)[,!.] )?(?:i (?:think|believe) )?(?:it(?: is|'s) )?")
_LABELLED = re.compile(r"(?:[-•] )?(?:Option )?\(?([A-Z])(?:[.):](?: |$)|$)")
_LISTED_QUESTION = re.compile(r"^.*+(?<=[?:])\n+\(?A[.)] (.*+)\n+\(?B[.)] ", re.MULTILINE)
_THE_OTHERS = re.compile(
    r"(?i)\b(?:others|the rest|alternatives|distractors|why not"
    r"|(?:other|remaining|wrong|incorrect) (?:option|choice|answer|one)s)\b"
)
_REJECTED = re.compile(r"(?i)\b(?:wrong|incorrect|not (?:correct|right))\b|[✗✘❌]")
_ACCEPTED = re.compile(r"(?i)(?:[-–—:(.,]|\bis) ?(?:correct|right)(?: answer)?(?:[.,:;)!]|$)|[✓✔✅]")


def extract_choice(text: str, options: Sequence[str], strictly: bool = False) -> int | None:
    """A JSON answer field; else the last firm statement; else how the reply opens or ends; else its one mention.

    `strictly` is for a reply that refuses or was cut off, where a mention proves nothing.
    """
    if text.strip() in options and not _is_own_letter(text.strip(), options):
        return options.index(text.strip())
    text = without_run_on(text, one_answer=True)
    options = [_plain(option) or option for option in options]
    if (record := fields_in(text)) and text_at(_plain(text), options) is None:
        return _in_record(record, options, strictly)
    return _in_prose(_before_new_question(_plain(text), options), options, strictly)


def _plain(text: str) -> str:
    return SUFFIXES.sub("", plain(text))


def _is_own_letter(text: str, options: Sequence[str]) -> bool:
    """Where the options are themselves letters, such as blood groups, a bare letter is the label."""
    return len(text) == 1 and text in LETTERS[: len(options)]


def _in_record(record: Fields, options: Sequence[str], strictly: bool) -> int | None:
    """A number is read as an option's text and never as its place, which might count from 0 or from 1."""
    after = _plain(record.after)
    if any(statement.stance == "firm" for statement in statements_in(after, options)):
        return _in_prose(after, options, strictly)
    if values := record.named(ANSWER_KEYS):
        choices = {_in_prose(_plain(value), options, strictly) for value in values if not value.isdigit()}
        choices = choices or {opening(value, options, whole=True) for value in values}
    elif re.search(r"\w", prose := _plain(record.before + "\n" + record.after)):
        return _in_prose(prose, options, strictly=True)
    else:
        choices = {_in_prose(_plain(field.value), options, strictly=True) for field in record.fields} - {None}
    return choices.pop() if len(choices) == 1 else None


def _before_new_question(text: str, options: Sequence[str]) -> str:
    """An invented question that has no label gives itself away by listing options of its own."""
    for found in _LISTED_QUESTION.finditer(text):
        if text_at(found[1], options) is None:
            before = text[: found.start()].strip()
            is_new = found[0].partition("\n")[0].endswith("?") or len(found[1].split()) <= 3
            return before if is_new and _in_prose(before, options, strictly=True) is not None else text
    return text


def _in_prose(text: str, options: Sequence[str], strictly: bool) -> int | None:
    statements = statements_in(text, options)
    if firm := [statement for statement in statements if statement.stance == "firm"]:
        last_line = text.rpartition("\n")[2]
        signs_off = opening(last_line, options, whole=True) if len(last_line) < 5 else None
        return firm[-1].choice if signs_off in (None, firm[-1].choice) else None
    if (choice := _by_layout(text, options, strictly or bool(statements))) is not None:
        return choice
    conditional = {statement.choice for statement in statements if statement.stance == "conditional"}
    return conditional.pop() if len(conditional) == 1 else None


def _by_layout(text: str, options: Sequence[str], strictly: bool) -> int | None:
    lines = [line.strip(" #>") for line in text.split("\n") if line.strip()]
    labels = {found[1] for line in lines if (found := _LABELLED.match(line))}
    if len(labels) > 1:
        return _in_review(lines, options)
    alone = {choice for line in lines if (choice := opening(line, options, whole=True)) is not None}
    lead = _LEAD_IN.match(text)
    if (choice := opening(text[lead.end() if lead else 0 :], options, letters_only=True)) is not None:
        return choice if alone <= {choice} else None
    if len(alone) == 1 and (not strictly or opening(lines[0], options, whole=True) is not None):
        return alone.pop()
    return None if strictly or opens_with_two(text) else mentioned(text, options)


def _in_review(lines: list[str], options: Sequence[str]) -> int | None:
    """Where a reply goes through the options: the one that it ends on, puts before the review, or calls correct."""
    labelled = [(found[1], line) for line in lines if (found := _LABELLED.match(line))]
    if len(lines[-1]) < 5 and len(dict(labelled)) < len(lines):
        return opening(lines[-1], options, whole=True)
    accepted = {LETTERS.index(label) for label, line in labelled if _ACCEPTED.search(line)}
    first = _answer_before_review(lines, options)
    choices = accepted if first is None else accepted | {first}
    return choices.pop() if len(choices) == 1 and max(choices) < len(options) else None


def _answer_before_review(lines: list[str], options: Sequence[str]) -> int | None:
    start = next(at for at, line in enumerate(lines) if at and _LABELLED.match(line))
    between = " ".join(lines[1:start])
    reviewed = [line for line in lines[start:] if _LABELLED.match(line)]
    rejects_rest = all(map(_REJECTED.search, reviewed)) and len(reviewed) >= len(options) - 1
    if (_THE_OTHERS.search(between) or rejects_rest) and not _REJECTED.search(lines[0]):
        alone = opening(lines[0], options, whole=True)
        return opening(lines[0], options, letters_only=True) if alone is None else alone
    # Otherwise the first line may be the first of a list, or one of several answers.
    starts_afresh = reviewed[0].lstrip("-• (").removeprefix("Option ").startswith("A")
    has_remarks = all(opening(line, options, whole=True) is None for line in reviewed)
    return opening(lines[0], options, whole=True) if starts_afresh and (between or has_remarks) else None
