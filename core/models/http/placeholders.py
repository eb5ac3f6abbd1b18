"""Filling in the placeholders of headers, a query or a body."""

import json
from collections.abc import Mapping
from typing import Any

from ...http_settings import PLACEHOLDER


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A text that is one placeholder becomes its value, which may be a list or a number. Among other words, the value
    is written out. Values are not searched in turn, so a question that says "{key}" is sent as it is."""
    if isinstance(template, dict):
        return {name: filled(member, values) for name, member in template.items()}
    if isinstance(template, list):
        return [filled(member, values) for member in template]
    if not isinstance(template, str):
        return template
    if whole := PLACEHOLDER.fullmatch(template):
        return values[whole[1]]
    return PLACEHOLDER.sub(lambda found: as_text(values[found[1]]), template)


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
