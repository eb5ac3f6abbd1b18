"""OpenAI's chat completions, as the hosted providers, vLLM, Ollama and llama.cpp each speak them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...errors import InputError, shorten
from ...spec import HelperSampling, ModelSpec
from ..interface import Reply
from .connection import HttpResponse
from .dialect import Aside, Ask, Dialect, tokens_in
from .faults import HttpFault, failure, fault_in, storable, too_long
from .ollama import OllamaWindow
from .placeholders import filled

NO_LOGPROBS = "The endpoint gives no logprobs."
_BLOCKED = re.compile(r"content_filter|refusal|safety|prohibited_content|blocklist|recitation|spii", re.IGNORECASE)
_LIKELIEST_TOKENS = 20  # The most that OpenAI, vLLM and Ollama give.
_SMALLEST_WINDOW = 1000


class Completions(Dialect):
    def __init__(self, model: ModelSpec) -> None:
        super().__init__(model)
        self.url, self._ollama = f"{model.endpoint}/chat/completions", OllamaWindow(model)
        is_given = "max_completion_tokens" in (model.extra_body or ())
        self._length_field = "max_completion_tokens" if is_given else "max_tokens"
        self._takes_seed = self._takes_temperature = True

    def body(self, ask: Ask, values: Mapping[str, Any]) -> dict[str, Any]:
        request, sampling, letters = ask
        body = {"model": self.model.name, "messages": request.messages, self._length_field: sampling.max_new_tokens}
        if self._takes_temperature or not _may_drop_temperature(ask):
            body["temperature"] = sampling.temperature
        if sampling.temperature and self._takes_seed:
            body["seed"] = request.seed
        if letters:
            body |= {"logprobs": True, "top_logprobs": _LIKELIEST_TOKENS}
        return {**body, **filled(self.model.extra_body or {}, values)}

    def read(self, response: HttpResponse, ask: Ask, aside: Aside) -> Reply | HttpFault:
        if fault := fault_in(response, ask.request):
            return failure(f"{NO_LOGPROBS} {fault}") if ask.letters and fault.names(r"(top_)?logprobs") else fault
        document = response.document
        try:
            reply = _reply(document["choices"][0], ask.letters)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            return failure(f"The endpoint's answer is not a chat completion: {shorten(response.text[:2000], 200)}")
        reply = replace(reply, served=storable(shorten(document.get("model") or "", 200)), tokens=tokens_in(document))
        if document.get("system_fingerprint") == "fp_ollama":
            return self._ollama.checked(reply, ask.request, aside)
        # No text has fewer tokens than words. A count under any real window is a stand-in, and is not believed.
        if reply.tokens and _SMALLEST_WINDOW <= (read := reply.tokens[0]) < (words := ask.request.words):
            return too_long(reply, f"{words:,} words, of which the server read only {read:,} tokens. Raise its window.")
        return reply

    def adapt(self, fault: HttpFault, body: Any, ask: Ask) -> bool:
        """Reasoning models take neither `max_tokens` nor a temperature, and some servers no seed."""
        sent = body.keys() - (self.model.extra_body or {}).keys()
        if "max_tokens" in sent and fault.names("max_completion_tokens") and "unsupported" in fault.said.lower():
            self._length_field = "max_completion_tokens"
        elif "seed" in sent and fault.names("seed"):
            self._takes_seed = False
        elif "temperature" in sent and fault.names("temperature") and _may_drop_temperature(ask):
            self._takes_temperature = False
        elif "temperature" in body and fault.names("temperature"):
            remedy = "Set Temperature (temperature) to 1, which leaves it to the model, or choose another model."
            raise InputError(f'"{self.model.name}" does not take this temperature ({fault}). {remedy}')
        else:
            return False
        return True


def _may_drop_temperature(ask: Ask) -> bool:
    """1 is what a model that takes none uses."""
    return isinstance(ask.sampling, HelperSampling) or ask.sampling.temperature == 1


def _reply(choice: dict[str, Any], letters: Sequence[str]) -> Reply:
    """Reasoning in a field of its own is no answer, and is passed over."""
    reason = str(choice.get("finish_reason"))
    message = choice.get("message") or {} if _BLOCKED.match(reason) or reason == "length" else choice["message"]
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if part.get("type", "text") == "text")
    text = storable(content)
    if reason in ("abort", "error"):
        return failure(f'The server broke off its reply (finish_reason "{reason}").')
    if message.get("refusal") or _BLOCKED.match(reason):
        return Reply(text, "refused")
    if letters:
        return _letter_likelihoods(choice, letters, text)
    return Reply(text, "truncated" if reason == "length" else "answered")


def _letter_likelihoods(choice: dict[str, Any], letters: Sequence[str], text: str) -> Reply:
    """Of the reply's first token. A letter that is not among the likeliest tokens counts as impossible, and if none
    is, there is no choice to read."""
    if not (positions := (choice.get("logprobs") or {}).get("content")) or not positions[0].get("top_logprobs"):
        return failure(NO_LOGPROBS) if text else Reply(likelihoods=(math.nan,) * len(letters))
    odds = dict.fromkeys(letters, 0.0)
    for candidate in positions[0]["top_logprobs"]:
        if (token := candidate["token"].strip(" (*")) in odds:
            odds[token] += math.exp(candidate["logprob"])
    absent = -math.inf if any(odds.values()) else math.nan
    return Reply(text, likelihoods=tuple(math.log(own) if own else absent for own in odds.values()))
