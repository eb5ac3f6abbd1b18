"""HTTP to one endpoint. The `openai` client spends longer on a call than 64 calls in flight leave room for."""

import json
import ssl
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
import urllib3

from ... import __version__
from ...policy import is_loopback

_JSON = "application/json"
_LONGEST_BODY = 20_000_000


class HttpResponse(NamedTuple):
    status: int
    text: str
    headers: Mapping[str, str]


class Connection:
    """Follows no redirect, which would send the questions to an address that nobody named."""

    def __init__(self, address: str, key: str, size: int) -> None:
        self.address, self.key = address, key
        self.headers = {"Content-Type": _JSON, "Accept": _JSON, "User-Agent": f"promptsway/{__version__}"}
        if key:
            self.headers["Authorization"] = f"Bearer {key}"
        parts = urlsplit(address)
        # The system's own certificates, among which a company keeps its own.
        options: dict[str, Any] = {"maxsize": size, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}
        proxy = None if is_loopback(parts.hostname) or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)
        if proxy and (login := urllib3.util.parse_url(proxy).auth):
            options["proxy_headers"] = urllib3.make_headers(proxy_basic_auth=unquote(login))
        if proxy and "//" not in proxy:
            proxy = f"http://{proxy}"
        self.pool = urllib3.ProxyManager(proxy, **options) if proxy else urllib3.PoolManager(**options)

    def ask(self, path: str, body: Mapping[str, Any] | None, seconds: float) -> HttpResponse:
        """A POST, or without a body a GET. Raises `TimeoutError` if the server is slow, and else `ConnectionError`."""
        try:
            response = self.pool.urlopen(
                "POST" if body else "GET",
                self.address + path,
                body=json.dumps(body).encode() if body else None,
                headers=self.headers,
                timeout=urllib3.Timeout(connect=5, read=seconds),
                redirect=False,
                retries=False,
                preload_content=False,
            )
            text = response.read(_LONGEST_BODY).decode(errors="replace")
            if not response.closed:
                response.close()
            response.release_conn()
        except urllib3.exceptions.ReadTimeoutError:
            raise TimeoutError from None
        except urllib3.exceptions.HTTPError:
            raise ConnectionError from None
        if len(self.key) > 7:  # A key of a few letters is no secret, and would be found inside ordinary words.
            text = text.replace(self.key, "[key]")
        return HttpResponse(response.status, text, response.headers)
