"""HTTP to one endpoint. The `openai` client spends longer on a call than 64 calls in flight leave room for."""

import json
import queue
import ssl
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, unquote, urlencode, urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
import urllib3

from ... import __version__
from ...errors import shorten
from ...policy import is_loopback
from ...spec import ModelSpec
from .keys import key_of
from .placeholders import filled

_JSON = "application/json"
_LONGEST_BODY = 20_000_000
_HIDDEN = "[key]"


class HttpRequest(NamedTuple):
    """A POST, or without a body a GET."""

    url: str
    headers: dict[str, str]
    body: Any = None


@dataclass(frozen=True)
class HttpResponse:
    status: int
    text: str
    headers: Mapping[str, str]

    @cached_property
    def document(self) -> Any:
        """None if it is not JSON."""
        with suppress(ValueError, RecursionError):
            return json.loads(self.text)
        return None


class UnreachableError(ConnectionError):
    """Its message gives the cause and the remedy. A `lasting` one is not worth another try."""

    def __init__(self, cause: str, remedy: str, lasting: bool = False) -> None:
        super().__init__(f"{cause}. {remedy}")
        self.lasting = lasting


class Connection:
    """Follows no redirect, which would send the questions to an address that nobody named."""

    def __init__(self, model: ModelSpec, size: int) -> None:
        self.key, self._query = key_of(model), model.query or {}
        usual = {"Content-Type": _JSON, "Accept": _JSON, "User-Agent": f"promptsway/{__version__}"}
        if self.key and "key" not in model.placeholders:
            usual["Authorization"] = "Bearer {key}"
        replaced = set(map(str.lower, model.headers or ()))
        self._headers = {name: value for name, value in usual.items() if name.lower() not in replaced}
        self._headers |= model.headers or {}
        parts = urlsplit(str(model.endpoint))
        # The system's own certificates, among which a company keeps its own.
        options: dict[str, Any] = {"maxsize": size, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}
        proxy = None if is_loopback(parts.hostname) or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)
        if proxy and (login := urllib3.util.parse_url(proxy).auth):
            options["proxy_headers"] = urllib3.make_headers(proxy_basic_auth=unquote(login))
        if proxy and "//" not in proxy:
            proxy = f"http://{proxy}"
        self._pool = urllib3.ProxyManager(proxy, **options) if proxy else urllib3.PoolManager(**options)

    def request(self, url: str, body: Any, values: Mapping[str, Any]) -> HttpRequest:
        """With the model's headers and query, whose placeholders the `values` fill."""
        query = urlencode(filled(self._query, values))
        return HttpRequest(f"{url}?{query}" if query else url, filled(self._headers, values), body)

    def send(self, request: HttpRequest, seconds: float) -> HttpResponse:
        """Raises `TimeoutError` or `UnreachableError`.

        A socket's timeout starts anew with each byte, so the waiting is done in a thread that can be left.
        """
        result: queue.SimpleQueue[HttpResponse | Exception] = queue.SimpleQueue()

        def exchange() -> None:
            try:
                result.put(self._exchange(request, seconds))
            except Exception as error:
                result.put(error)

        threading.Thread(target=exchange, daemon=True).start()
        try:
            outcome = result.get(timeout=seconds)
        except queue.Empty:
            raise TimeoutError from None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def hidden(self, text: str) -> str:
        """Without the key, as text, JSON or an address would spell it."""
        if len(self.key) < 8:  # A key of a few letters is no secret, and would be found inside ordinary words.
            return text
        in_json = json.dumps(self.key)[1:-1]
        for spelling in {self.key, in_json, in_json.replace("/", "\\/"), quote_plus(self.key), quote(self.key)}:
            text = text.replace(spelling, _HIDDEN)
        return text

    def _exchange(self, request: HttpRequest, seconds: float) -> HttpResponse:
        try:
            response = self._pool.urlopen(
                "GET" if request.body is None else "POST",
                request.url,
                body=None if request.body is None else json.dumps(request.body).encode(),
                headers=request.headers,
                timeout=urllib3.Timeout(connect=5, read=seconds),
                redirect=False,
                retries=False,
                preload_content=False,
            )
            text = response.read(_LONGEST_BODY).decode("utf-8-sig", "replace")
            if not response.closed:
                response.close()
            response.release_conn()
        except urllib3.exceptions.ReadTimeoutError:
            raise TimeoutError from None
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None
        return HttpResponse(response.status, self.hidden(text), response.headers)

    def _unreachable(self, error: urllib3.exceptions.HTTPError) -> UnreachableError:
        cause = shorten(self.hidden(str(error.__cause__ or error.__context__ or error)), 160)
        if isinstance(error, urllib3.exceptions.ProxyError):
            remedy = "Check the variables HTTPS_PROXY, HTTP_PROXY and NO_PROXY."
            return UnreachableError(f"the proxy failed ({cause})", remedy)
        if "certificate" in cause.lower():
            remedy = "Add its authority (CA) to this machine's trusted ones, or name its file in SSL_CERT_FILE."
            return UnreachableError(f"its certificate is not trusted ({cause})", remedy, lasting=True)
        if isinstance(error, urllib3.exceptions.SSLError):
            return UnreachableError(
                f"TLS failed ({cause})", "If the server has no TLS, start the address with http://."
            )
        if isinstance(error, urllib3.exceptions.NameResolutionError):
            return UnreachableError(f"its host is unknown ({cause})", "Check the address, and the network or VPN.")
        return UnreachableError(cause, "Start the server, or check the address and port.")
