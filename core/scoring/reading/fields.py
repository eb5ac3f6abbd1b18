"""The named fields of a reply that is written as JSON, even if that is cut off or has Python's quotation marks."""

import json
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...models.json_replies import json_in

_LOOSE_FIELD = re.compile(
    r"""[{,]\s*+["'](?P<key>[\w -]{1,40})["']\s*+:\s*+"""
    r"""(?:"([^"]*+)"|'([^']*+)'|([\w.+-]++)(?=\s*+[,}])|"[^"]*+\Z)"""
)
# Words that make a field something beside the conclusion, as in "answer_confidence".
_ASIDES = re.compile(
    r"reason\w*|rationale|explanation|justification|analysis|thoughts?|why|notes?|confidence|certainty|question"
    r"|wrong|incorrect|rejected|eliminated|alternative|other|initial|first|second|runner|loser|worse|max\w*|min\w*"
    r"|options|choices|steps?|id|count|scale|threshold"
)


class Field(NamedTuple):
    """`words` are those of its key, and `value` is text even where JSON has a number or null."""

    words: frozenset[str]
    value: str


class Fields(NamedTuple):
    """`fields` leave out reasons and other asides. `before` and `after` are the prose around the JSON."""

    fields: list[Field]
    before: str
    after: str

    def named(self, words: Collection[str]) -> list[str]:
        """The values whose keys have one of these words. One that is called final stands for them all."""
        found = [field for field in self.fields if field.words.intersection(words)]
        return [field.value for field in [field for field in found if "final" in field.words] or found]


def fields_in(text: str) -> Fields | None:
    if (found := json_in(text)) and (fields := list(_flattened(found.value, frozenset()))):
        before, after = text[: found.start], text[found.end :]
    elif loose := list(_LOOSE_FIELD.finditer(text)):
        fields = [Field(_words(field["key"]), field[2] or field[3] or field[4] or "") for field in loose]
        before, after = text[: loose[0].start()], text[loose[-1].end() :].partition("}")[2]
    else:
        return None
    return Fields([field for field in fields if not any(map(_ASIDES.fullmatch, field.words))], before, after)


def _flattened(value: object, words: frozenset[str]) -> Iterator[Field]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(inner, words | _words(key))
    elif isinstance(value, list):
        for inner in value:
            yield from _flattened(inner, words)
    elif words:
        yield Field(words, value if isinstance(value, str) else json.dumps(value))


def _words(key: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key[:100]).lower()))
