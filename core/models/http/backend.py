"""The back ends that call an endpoint: one for OpenAI's chat completions, and one for any other API."""

import re
from typing import ClassVar

from ...errors import InputError
from ...policy import policy
from ...spec import RaySpec
from ..backend import Backend, Conversing, Facts, Report
from ..interface import Model
from . import trying
from .client import replays
from .completions import Completions
from .custom import Custom
from .dialect import Dialect
from .endpoint import EndpointModel
from .keys import is_typed

EXCHANGE_KEYS = ("headers", "query", "extra_body", "body", "reply")  # What is sent, and how the reply is read.
_CONNECTION_KEYS = ("endpoint", "api_key_env", "in_flight", "timeout", "headers", "query")
_REROUTING = re.compile(r"forwarded|x-(?:forwarded|original|rewrite|http-method|method|host|envoy)", re.IGNORECASE)


class HttpBackend(Backend):
    speaks: ClassVar[type[Dialect]]

    @property
    def place(self) -> str:
        return str(self.model.endpoint)

    @property
    def dialect(self) -> Dialect:
        if "key" in self.model.placeholders and not self.model.api_key_env:
            remedy = "Type it under Key, or name its variable in api_key_env."
            raise InputError(f'The model "{self.model.title}" has a place for {{key}}, but no key. {remedy}')
        return self.speaks(self.model)

    def check_allowed(self) -> None:
        """A header can lead past the listed address, and a body can have the model spell out the operator's key."""
        model = self.model
        policy().check_endpoint(self.place)
        for name in filter(_REROUTING.match, model.headers or ()):
            policy().check_unshared(f"the header {name}", "Remove it.")
        if model.api_key_env and not is_typed(model) and "{key}" in str([model.body, model.extra_body]):
            policy().check_unshared("its operator's key in a body", "Put {key} in a header, or type your own key.")

    def check(self, elsewhere: bool, example: str | None) -> None:
        trying.check(self.dialect, example)

    def fetch(self, known: Facts, report: Report) -> Facts:
        return {"endpoint": self.place}

    def identity(self, facts: Facts) -> object:
        """Some servers choose the assistant by the key. Placeholders stand unfilled, so no session is part of it."""
        given = self.model.model_dump(include=set(EXCHANGE_KEYS), exclude_none=True)
        return self.model.name, self.place, self.model.api_key_env, *([given] if given else [])

    def open(self, facts: Facts, ray: RaySpec | None) -> Model:
        return EndpointModel(self.dialect)


class OpenAIBackend(HttpBackend):
    name, title, speaks = "openai", "An endpoint", Completions
    keys = (*_CONNECTION_KEYS, "extra_body")

    def gives_logprobs(self) -> bool:
        return trying.gives_logprobs(self.dialect)


class CustomBackend(HttpBackend):
    name, title, speaks = "custom", "Any other API", Custom
    keys = (*_CONNECTION_KEYS, "body", "reply")

    @property
    def dialect(self) -> Dialect:
        start = f'The model "{self.model.title}"'
        if not self.model.body:
            raise InputError(f'{start} has no body to send. Write one like body = {{ message = "{{prompt}}" }}.')
        if self.model.system and not self.takes_system:
            remedy = 'Write "{system}" in the body where it belongs, or remove the system prompt.'
            raise InputError(f"{start} has a system prompt, which its body would not send. {remedy}")
        return super().dialect

    @property
    def takes_system(self) -> bool:
        return bool(self.model.placeholders & {"system", "messages", "history"})

    @property
    def conversing(self) -> Conversing | None:
        if not replays(self.model):
            return "messages"
        return "session" if "session" in self.model.placeholders else None
