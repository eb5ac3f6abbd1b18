"""The endpoint back end: any server that speaks OpenAI's chat completions."""

import json
import os
import queue
import re
import threading
from collections.abc import Sequence
from typing import Any, cast

import openai

from ..errors import InputError, shorten
from ..spec import KEY_PREFIX, ModelSpec, Sampling
from .interface import Batches, Reply, Request

IN_FLIGHT = 8
RETRIES = 3  # The client backs off between tries, and honours Retry-After.
TIMEOUT_SECONDS = 120
# After this many failures in a row, the fault lies with the server and not with the prompts.
MOST_UNREACHED = 2 * IN_FLIGHT
MOST_FAILED = 200
_NO_CONNECTION = "No connection to the endpoint."


class EndpointModel:
    writes_lists = True

    def __init__(self, model: ModelSpec) -> None:
        self.spec = model
        self.key = os.environ.get(model.api_key_env, "").strip() if model.api_key_env else ""
        if model.api_key_env and not re.fullmatch(r"[!-~]+", self.key):
            raise InputError(
                f"{model.endpoint}: the variable {model.api_key_env} is not set, or does not hold a key. "
                "Set it to the key before starting promptsway."
            )
        # Left to itself, the client would send the user's OpenAI credentials to whatever server is named.
        ambient = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        omitted = [name for name in ambient if name.lower() not in ("", "authorization")]
        self.headers: dict[str, Any] = dict.fromkeys([*omitted, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
        self.headers["Authorization"] = f"Bearer {self.key}" if self.key else openai.omit
        self.client = openai.OpenAI(
            base_url=model.endpoint,
            api_key=self.key or "unused",
            max_retries=RETRIES,
            timeout=openai.Timeout(TIMEOUT_SECONDS, connect=5),
        )
        self.failed = self.unreached = 0

    def check(self) -> None:
        """Refuse an endpoint that is unreachable, rejects the key or lacks the model.

        The server's list of models settles it for free. Some servers answer to names that they do not list, so where
        the list gives cause for doubt, one short call decides.
        """
        try:
            listing = self.client.with_options(max_retries=1, timeout=10).models.with_raw_response
            if json.dumps(self.spec.name) in listing.list(extra_headers=self.headers).text:
                return
        except openai.APIConnectionError:
            raise self._unreachable() from None
        except openai.APIStatusError as error:
            if error.status_code in (404, 405, 501):
                return
        if (reply := self._call(Request("Hello"), Sampling(max_new_tokens=16))).error:
            raise self._useless(reply.error)

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        results: queue.SimpleQueue[tuple[int, Reply | Exception]] = queue.SimpleQueue()

        def call(position: int) -> None:
            try:
                results.put((position, self._call(requests[position], sampling)))
            except Exception as error:
                results.put((position, error))

        sent = received = 0
        while received < len(requests):
            # The first call goes alone, so that a wrong key costs one call. Daemon threads let a hung one be left.
            while sent < len(requests) and sent - received < (IN_FLIGHT if received else 1):
                threading.Thread(target=call, args=(sent,), daemon=True).start()
                sent += 1
            try:
                ready = [results.get(timeout=0.5)]
            except queue.Empty:
                ready = []
            ready += [results.get() for _ in range(results.qsize())]
            received += len(ready)
            yield {position: result for position, result in ready if isinstance(result, Reply)}
            for _, result in ready:
                self._give_up_if_hopeless(result)

    def _give_up_if_hopeless(self, result: Reply | Exception) -> None:
        if isinstance(result, Exception):
            raise result
        self.failed = self.failed + 1 if result.error else 0
        self.unreached = self.unreached + 1 if result.error == _NO_CONNECTION else 0
        if self.unreached >= MOST_UNREACHED:
            raise self._unreachable()
        if self.failed >= MOST_FAILED:
            raise self._useless(f"{self.failed} calls in a row failed. {result.error}")

    def _call(self, request: Request, sampling: Sampling) -> Reply:
        try:
            body = self.client.chat.completions.with_raw_response.create(
                model=self.spec.name,
                messages=cast(Any, request.messages),
                temperature=sampling.temperature,
                max_tokens=sampling.max_new_tokens,
                seed=request.seed if sampling.temperature else openai.omit,
                extra_headers=self.headers,
            ).text
        except openai.APIConnectionError:
            return Reply(state="failed", error=_NO_CONNECTION)
        except openai.APIStatusError as error:
            said = f"HTTP {error.status_code}: {self._quote(error.response.text)}"
            if error.status_code == 401:
                raise self._unauthorised() from None
            if error.status_code == 404:
                raise self._useless(said) from None
            return Reply(state="failed", error=said)
        try:
            return _read(json.loads(body)["choices"][0])
        except (ValueError, LookupError, TypeError, AttributeError):
            return Reply(state="failed", error=f"The endpoint's answer is not a chat completion: {self._quote(body)}")

    def _quote(self, text: str) -> str:
        return shorten(text.replace(self.key, "[key]") if self.key else text, 200)

    def _unreachable(self) -> InputError:
        return InputError(f"{self.spec.endpoint} cannot be reached. Start the server, or check the address and port.")

    def _unauthorised(self) -> InputError:
        if self.spec.api_key_env:
            return InputError(
                f"{self.spec.endpoint} refused the key in {self.spec.api_key_env} (HTTP 401). Set it to a valid key."
            )
        return InputError(
            f"{self.spec.endpoint} wants a key (HTTP 401). Put it in an environment variable whose name starts with "
            f"{KEY_PREFIX}, and give that name as the key's variable (api_key_env)."
        )

    def _useless(self, detail: str) -> InputError:
        return InputError(
            f'{self.spec.endpoint} does not answer for the model "{self.spec.name}" ({detail}). '
            "Check the model's name, and the address, which usually ends in /v1."
        )


def _read(choice: dict[str, Any]) -> Reply:
    message, reason = choice["message"], choice.get("finish_reason")
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content)
    text = content.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair, and SQLite cannot.
    if message.get("refusal") or reason == "content_filter":
        return Reply(text, "refused")
    return Reply(text, "truncated" if reason == "length" else "answered")
