"""A reply that is JSON, read as far as it goes."""

import re
from typing import Any, NamedTuple

from pydantic_core import from_json

from ..models.json_replies import json_in

_OPENING = re.compile(r'(?:\[\s*)?\{\s*"')


class Structured(NamedTuple):
    """`prose` is the text around the JSON. One that is not `whole` was cut off, and lacks its last fields."""

    value: dict[str, Any] | list[Any]
    prose: str
    whole: bool


def structured(reply: str) -> Structured | None:
    if found := json_in(reply):
        prose = f"{reply[: found.start]}\n{reply[found.end :]}"
        return Structured(found.value, re.sub(r"```\w*", "", prose).strip(), True)
    if not (opening := _OPENING.search(reply)):
        return None
    try:
        # A number at the very end may have lost digits.
        value = from_json(reply[opening.start() :].rstrip("0123456789.-"), allow_partial=True)
    except ValueError:
        return None
    return Structured(value, "", False) if value else None
