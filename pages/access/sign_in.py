"""The password. It is asked for in front of Streamlit, so it guards every page, download, upload and socket."""

import asyncio
import os
import secrets
from dataclasses import replace
from html import escape
from urllib.parse import parse_qs

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from core.policy import PASSWORD_VARIABLE, is_loopback, policy

COOKIE = f"promptsway-{secrets.token_hex(4)}"  # Dashboards on two ports of one host share their cookies.
_SIGNER = URLSafeTimedSerializer(secrets.token_bytes(32))  # A restart signs everyone out.
SIGN_OUT, WHO = "sign-out", "signed-in-as"  # Each is the whole query of an address.
_SECONDS, _LONGEST_FORM = 12 * 3600, 4096
_UNCACHED = {"Cache-Control": "no-store"}
_FORM = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>Sign in to promptsway</title><style>body {{font: 16px system-ui; max-width: 20rem; margin: 20vh auto}}
input, button {{font: inherit; display: block; box-sizing: border-box; width: 100%;
padding: .5rem; margin: .3rem 0 1rem}}
</style><h1>promptsway</h1><p role="alert">{message}</p><form method="post">
<label>Your name, for the review log<input name="name" value="{name}" maxlength="60" required autofocus></label>
<label>Password<input name="password" type="password" required></label><button>Sign in</button></form>
<small>A sign-in ends after 12 hours, or when the dashboard restarts. Your work is kept.</small></html>"""


def guards(address: str | None) -> list[Middleware]:
    """However Streamlit was started, it does not serve other machines without a password."""
    if password := os.environ.get(PASSWORD_VARIABLE, "").strip():
        replace(policy(), shared=True).adopt()
        return [Middleware(SignIn, password=password)]
    if not is_loopback(address):
        message = f"The dashboard would be open to other machines, so it needs a password. Set {PASSWORD_VARIABLE}."
        raise SystemExit(message)
    return []


def name_in(cookie: str | None) -> str | None:
    try:
        return str(_SIGNER.loads(cookie or "", max_age=_SECONDS))
    except BadData:
        return None


class SignIn:
    def __init__(self, app: ASGIApp, password: str) -> None:
        self.app, self.password, self.one_at_a_time = app, password.encode(), asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == "/_stcore/health":
            await self.app(scope, receive, send)
            return
        name, query = name_in(HTTPConnection(scope).cookies.get(COOKIE)), scope["query_string"].decode("latin-1")
        if scope["type"] == "websocket":
            await (self.app(scope, receive, send) if name else send({"type": "websocket.close", "code": 1008}))
        elif query == SIGN_OUT:
            await _sign_out(scope, receive, send)
        elif not name:
            await (await self._answer(Request(scope, receive)))(scope, receive, send)
        elif query == WHO:
            await PlainTextResponse(name.encode().hex(), headers=_UNCACHED)(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        length = request.headers.get("content-length", "")
        short = length.isdecimal() and len(length) < 9 and int(length) <= _LONGEST_FORM
        if request.method != "POST" or not short or "transfer-encoding" in request.headers:
            return _form("", "")
        body = (await request.body()).decode(errors="replace")
        given = {key: values[0].strip() for key, values in parse_qs(body).items()}
        name = " ".join(given.get("name", "").split())[:60]
        async with self.one_at_a_time:  # So that guesses come at one a second, however many are sent.
            if not secrets.compare_digest(given.get("password", "").encode(), self.password):
                await asyncio.sleep(1)
                return _form("That is not the password.", name)
        if not name:
            return _form("Give your name.", "")
        response = RedirectResponse(f"?{request.url.query}", 303)
        secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
        response.set_cookie(COOKIE, _SIGNER.dumps(name), _SECONDS, secure=secure, httponly=True, samesite="lax")
        return response


async def _sign_out(scope: Scope, receive: Receive, send: Send) -> None:
    response = RedirectResponse("?", 303, _UNCACHED)
    response.delete_cookie(COOKIE)
    await response(scope, receive, send)


def _form(message: str, name: str) -> Response:
    return HTMLResponse(_FORM.format(message=message, name=escape(name)), 401, _UNCACHED)
