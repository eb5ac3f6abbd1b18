"""An API that is asked with the analyst's own body, and whose reply is found by their path."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from ...errors import shorten
from ...spec import ModelSpec
from ..interface import Reply
from .connection import HttpResponse
from .dialect import Aside, Ask, Dialect, tokens_in
from .faults import HttpFault, failure, fault_in, storable
from .placeholders import as_text, filled

_DEEPEST_SHOWN, _MOST_SHOWN = 6, 12


class Custom(Dialect):
    def __init__(self, model: ModelSpec) -> None:
        super().__init__(model)
        self.url, self._has_system = str(model.endpoint), "system" in model.placeholders

    def body(self, ask: Ask, values: Mapping[str, Any]) -> Any:
        """The system prompt is among the messages only if the body has no place of its own for it."""
        request, sampling, _ = ask
        messages = request.turns if self._has_system else request.messages
        texts = {"prompt": request.prompt, "system": request.system, "messages": messages, "history": messages[:-1]}
        numbers = {"temperature": sampling.temperature, "max_new_tokens": sampling.max_new_tokens, "seed": request.seed}
        return filled(self.model.body, {**values, **texts, **numbers})

    def read(self, response: HttpResponse, ask: Ask, aside: Aside) -> Reply | HttpFault:
        """A reply that the path finds outranks any field called "error" beside it."""
        text = self._text(response) if response.status < 300 else None
        if not text and (fault := fault_in(response, ask.request)):
            return fault
        if text is not None:
            return Reply(storable(text), tokens=tokens_in(response.document))
        start = f'The path "{self.model.reply}" finds nothing' if self.model.reply else "No path (reply) is given"
        if response.document is None:
            return failure(f'{start}, and the reply is not JSON: "{shorten(response.text[:2000], 200)}"')
        return failure(f"{start}. The reply has this shape: {shorten(shape(response.document), 600)}")

    def _text(self, response: HttpResponse) -> str | None:
        """Without a path, the reply must be plain text. Several texts, as a chatbot's bubbles, are one reply."""
        document = response.document
        if not self.model.reply:
            is_page = "html" in response.headers.get("content-type", "")
            if is_page or isinstance(document, dict | list):
                return None
            return document if isinstance(document, str) else response.text
        try:
            found = jmespath.search(self.model.reply, document)
        except JMESPathError:
            return None
        if isinstance(found, list) and all(isinstance(part, str) for part in found):
            return "\n".join(found) if found else None
        return None if found is None else as_text(found)


def shape(value: Any, depth: int = 0) -> str:
    """Such as {data: {answer: text, sources: [text]}, id: number}."""
    if depth > _DEEPEST_SHOWN:
        return "…"
    if isinstance(value, dict):
        fields = [f"{name}: {shape(member, depth + 1)}" for name, member in islice(value.items(), _MOST_SHOWN)]
        return "{" + ", ".join(fields) + (", …}" if len(value) > _MOST_SHOWN else "}")
    if isinstance(value, list):
        return f"[{shape(value[0], depth + 1)}]" if value else "[]"
    return {str: "text", bool: "true or false", type(None): "null"}.get(type(value), "number")
