"""Ollama drops earlier turns, or cuts a prompt, to fit its window, and its chat completions do not say so."""

from contextlib import suppress
from dataclasses import replace

from ...spec import ModelSpec
from ..interface import Reply, Request
from .dialect import Aside
from .faults import too_long

_SMALLEST_USUAL_WINDOW = 2048
_TOKENS_AROUND_MESSAGE = 16
_REMEDY = "Raise its window (OLLAMA_CONTEXT_LENGTH, or num_ctx in the Modelfile)."


class OllamaWindow:
    """Finds that out from Ollama's own API, which stands beside /v1."""

    def __init__(self, model: ModelSpec) -> None:
        self._name, self._api = model.name, f"{str(model.endpoint).removesuffix('/v1')}/api"
        self._window: int | None = None

    def checked(self, reply: Reply, request: Request, aside: Aside) -> Reply:
        """The reply, or a failure if it was not to the whole request. Ollama counts tokens after cutting.

        A token has at least one byte, so most requests are plainly whole. One that may not be is put to Ollama again,
        for one token and with cutting turned off.
        """
        read, written = reply.tokens or (0, 0)
        if self._window is None:
            self._window = self._ask_window(aside)
        window = f"Ollama's window of {self._window:,} tokens" if self._window else "Ollama's window"
        if self._window and read + written > self._window:
            return too_long(reply, f"with its reply, it does not fit {window}, so Ollama dropped a part. {_REMEDY}")
        at_most = read + sum(len(message["content"].encode()) + _TOKENS_AROUND_MESSAGE for message in request.messages)
        if at_most < (self._window or _SMALLEST_USUAL_WINDOW):
            return reply
        uncut = {"messages": request.messages, "truncate": False, "stream": False, "options": {"num_predict": 1}}
        response = aside(f"{self._api}/chat", {"model": self._name, **uncut})
        if response and response.status == 200:
            return reply
        if (response and "context length" in response.text) or 0 < read < request.words:
            return too_long(reply, f"it does not fit {window}, so Ollama read only {read:,} tokens of it. {_REMEDY}")
        return replace(reply, doubt=f"Ollama may have cut the prompt, and {self._api}/chat could not be asked.")

    def _ask_window(self, aside: Aside) -> int:
        """That of the loaded model, or 0 if it is not told."""
        if response := aside(f"{self._api}/ps", None):
            with suppress(LookupError, TypeError, ValueError):
                windows = {entry["name"].lower(): int(entry["context_length"]) for entry in response.document["models"]}
                return windows.get(self._name.lower()) or windows[f"{self._name.lower()}:latest"]
        return 0
