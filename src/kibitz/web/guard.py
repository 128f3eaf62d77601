"""What stands before every request: who may ask, and how much they may send."""

import html
import secrets
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.core.errors import quote
from kibitz.web.access import Access
from kibitz.web.reply import refusal

LARGEST_BODY = 2 * 2**20
COOKIE_AGE = 400 * 24 * 3600  # seconds, the longest that browsers allow
LOOPBACK = "127.0.0.1", "localhost", "::1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
NO_TOKEN = (
    "this needs the current link, which holds the access token; scan the QR code that "
    "`kibitz serve` printed, or the one on the front page where it runs"
)

Endpoint = TypeVar("Endpoint")
_body_limits: dict[object, int] = {}


def takes_up_to(size: int) -> Callable[[Endpoint], Endpoint]:
    """Let one route take a body of so many bytes. It goes below the route's own decorator."""

    def register(endpoint: Endpoint) -> Endpoint:
        _body_limits[endpoint] = size
        return endpoint

    return register


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        request = Request(scope)
        app = self._check_names(request) or self._check_token(request) or self.app
        await app(scope, _limited(scope, receive), send_with_headers)

    def _check_names(self, request: Request) -> Response | None:
        """Another site must not use this one, even by pointing its own name at this address."""
        host = request.headers.get("host", "")
        reached_at = (request.scope.get("server") or (None,))[0]
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        if not name or name not in (*LOOPBACK, *self.access.names, reached_at):
            message = f"this server does not answer to the name {quote(name or host)}"
            return _refuse(request, 403, f"{message}; see `kibitz serve --allow-host`")
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return refusal(403, "requests from other sites are refused")
        return None

    def _check_token(self, request: Request) -> Response | None:
        if not self.access.token:
            return None
        token = self.access.token.read()

        def is_right(given: str) -> bool:
            return secrets.compare_digest(given.encode(), token.encode())

        if is_right(request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)  # so that it leaves the address bar
            set_token_cookie(response, request, token)
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if is_right(request.cookies.get(_cookie_name(request), "")) or is_right(bearer):
            return None
        return _refuse(request, 401, NO_TOKEN)


def set_token_cookie(response: Response, request: Request, token: str) -> None:
    response.set_cookie(_cookie_name(request), token, COOKIE_AGE, httponly=True, samesite="lax")


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between a host's ports."""
    return f"kibitz-{request.url.port}"


def _refuse(request: Request, status: int, message: str) -> Response:
    """A person who opened a link gets a page that a phone can show."""
    if "text/html" not in request.headers.get("accept", ""):
        return refusal(status, message)
    head = '<!doctype html><meta name="viewport" content="width=device-width"><title>Kibitz</title>'
    text = html.escape(f"{message[0].upper()}{message[1:]}.".replace("`", ""))
    return HTMLResponse(f"{head}<h1>Kibitz</h1><p>{text}</p>", status)


def _limited(scope: Scope, receive: Receive) -> Receive:
    """Refuses a body as soon as it is known to be too large. By then the route is known, too."""
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        limit = _body_limits.get(scope.get("endpoint"), LARGEST_BODY)
        stated = Headers(scope=scope).get("content-length", "")
        if received > limit or (stated.isdecimal() and int(stated) > limit):
            raise HTTPException(413, f"that is too large: send {limit / 2**20:.3g} MiB at most")
        return message

    return receive_within_limit
