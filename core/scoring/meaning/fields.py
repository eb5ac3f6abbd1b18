"""Replies in JSON, compared field by field."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..structured import Structured
from .short import SHORT, compare_short
from .text import Agreement, against, wording

# These differ from call to call whatever the answer is.
_BOOKKEEPING = re.compile(
    r"(?:^|_)(?:confidence|timestamp|(?:created|generated|updated)(?:_at)?|latency(?:_ms)?|uuid"
    r"|(?:request|trace|session|response|message|conversation)_id)$"
)
_EXPLANATION = re.compile(r"(?:^|_)(?:reason|reasoning|explanation|rationale|justification|comment|note|thought)s?$")
_ORDERED = re.compile(r"rank|order|step|sequence|priorit|top|sorted|route")

CompareTexts = Callable[[str, str], Agreement]


def compare_fields(first: Structured, second: Structured, texts: CompareTexts, asides: CompareTexts) -> Agreement:
    """`texts` compares two values in prose. `asides` does so more leniently, for explanations and the text around."""
    ours, theirs = dict(_leaves(first.value)), dict(_leaves(second.value))
    paths = list(ours | theirs)
    deciding = [path for path in paths if not _is(_BOOKKEEPING, path) and not _is(_EXPLANATION, path)] or paths
    # A field that a reply lost by being cut off is unknown, and not absent.
    known = [path for path in deciding if (path in ours or first.whole) and (path in theirs or second.whole)]
    if deciding and not known:
        return Agreement(False, "One reply is cut off before the fields that the other has")
    for path in known:
        if not (found := _compare_values(ours.get(path), theirs.get(path), texts)).same:
            return found._replace(reason=f"`{path}` differs: {found.reason}")
    for path in sorted(ours.keys() & theirs.keys() - set(deciding)):
        if _is(_EXPLANATION, path) and not (found := asides(str(ours[path]), str(theirs[path]))).same:
            return found._replace(reason=f"`{path}` differs: {found.reason}")
    if first.prose and second.prose and not (found := asides(first.prose, second.prose)).same:
        return found
    return Agreement(True, "The fields agree" if known == deciding else "The fields agree, as far as both replies go")


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value with its path. A list is sorted, unless it has no name or one that says that its order matters."""
    if isinstance(value, dict):
        for key, inner in value.items():
            name = re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", key).lower()
            yield from _leaves(inner, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        keeps_order = not path or _is(_ORDERED, path)
        items = value if keeps_order else sorted(value, key=lambda item: json.dumps(item, sort_keys=True).lower())
        for at, inner in enumerate(items):
            yield from _leaves(inner, f"{path}[{at}]")
    else:
        yield path, value


def _is(kind: re.Pattern[str], path: str) -> bool:
    return bool(kind.search(path.rpartition(".")[2].partition("[")[0]))


def _compare_values(first: Any, second: Any, texts: CompareTexts) -> Agreement:
    ours, theirs = (value if isinstance(value, str) else json.dumps(value) for value in (first, second))
    if wording(ours.replace("_", " ")) == wording(theirs.replace("_", " ")):
        return Agreement(True, "")
    if isinstance(first, str) and isinstance(second, str) and max(len(ours.split()), len(theirs.split())) > SHORT:
        return texts(ours, theirs) if first and second else Agreement(False, against(ours, theirs))
    return compare_short(ours, theirs) or Agreement(False, against(ours, theirs))
