"""What stands before every request: who may ask, and how much they may send."""

import html
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from typing import TypeVar
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.core.errors import quote
from kibitz.web.access import LOOPBACK, Access
from kibitz.web.reply import refusal
from kibitz.web.visitors import Role, Visitor, digest

LARGEST_BODY = 2 * 2**20
COOKIE_AGE = 400 * 24 * 3600  # seconds, the longest that browsers allow
VISITOR_COOKIE = "kibitz-visitor"
COOKIE = re.compile(r"[\w-]{22}", re.ASCII)  # as we make them
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
NO_TOKEN = (
    "this needs an invitation, or the owner's current link; for that, scan the QR code that "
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
    def __init__(self, app: ASGIApp, access: Access, is_invited: Callable[[Visitor], bool]) -> None:
        self.app, self.access, self.is_invited = app, access, is_invited

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = Request(scope)
        given = request.cookies.get(VISITOR_COOKIE, "")
        cookie = given if COOKIE.fullmatch(given) else secrets.token_urlsafe(16)
        visitor = request.state.visitor = self._identify(request, cookie)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                (headers := MutableHeaders(scope=message)).update(HEADERS)
                if cookie != given and not visitor.by_key:
                    _set_cookie(carrier := Response(), request, VISITOR_COOKIE, cookie)
                    headers.append("set-cookie", carrier.headers["set-cookie"])
            await send(message)

        app = self._check_names(request) or self._check_page(request, visitor) or self.app
        await app(scope, _limited(scope, receive), send_with_headers)

    def _identify(self, request: Request, cookie: str) -> Visitor:
        address = _network(request.client.host if request.client else "")
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        key = key.strip() if scheme.lower() == "bearer" else ""
        if key and not self._is_token(key):
            return Visitor("guest", digest(key), address, by_key=True)
        role: Role = "visitor" if self.access.public else "owner"
        if self.access.token and not self._is_token(key or _token_cookie(request)):
            role = "guest"
        return Visitor(role, digest(cookie), address)

    def _is_token(self, given: str) -> bool:
        token = self.access.token
        return bool(token and given and secrets.compare_digest(digest(given), digest(token.read())))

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

    def _check_page(self, request: Request, visitor: Visitor) -> Response | None:
        """The page's scripts and `/join` are open to all. The API admits people by itself."""
        if self._is_token(token := request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)  # so that it leaves the address bar
            set_token_cookie(response, request, token)
            return response
        path = request.scope["path"]
        if visitor.role != "guest" or path not in ("/", "/index.html", "/openapi.json"):
            return None
        if path == "/" and not visitor.by_key and self.is_invited(visitor):
            return None
        return _refuse(request, 401, NO_TOKEN)


def _network(address: str) -> str:
    """Whoever has one IPv6 address has all that share its first 64 bits."""
    with suppress(ValueError):
        own = IPv6Address(address)
        return str(own.ipv4_mapped or IPv6Network((int(own), 64), strict=False))
    return address


def set_token_cookie(response: Response, request: Request, token: str) -> None:
    _set_cookie(response, request, _token_cookie_name(request), token)


def _token_cookie(request: Request) -> str:
    return request.cookies.get(_token_cookie_name(request), "")


def _token_cookie_name(request: Request) -> str:
    """Browsers share cookies between a host's ports."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"kibitz-{port if port.isdecimal() else None}"


def _set_cookie(response: Response, request: Request, name: str, value: str) -> None:
    secure = request.scope["scheme"] == "https"
    response.set_cookie(name, value, COOKIE_AGE, secure=secure, httponly=True, samesite="lax")


def _refuse(request: Request, status: int, message: str) -> Response:
    """A person who opened a link gets a page that a phone can show."""
    if "text/html" not in request.headers.get("accept", ""):
        return refusal(status, message)
    head = '<!doctype html><meta name="viewport" content="width=device-width"><title>Kibitz</title>'
    text = html.escape(f"{message[0].upper()}{message[1:]}.".replace("`", ""))
    join = '<p><a href="/join">Join a game with a code</a></p>' if status == 401 else ""
    return HTMLResponse(f"{head}<h1>Kibitz</h1><p>{text}</p>{join}", status)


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
