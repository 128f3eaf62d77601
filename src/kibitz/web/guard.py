"""What stands before every request: who may ask, and how much they may send."""

import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.web.reply import refusal

LARGEST_BODY = 2 * 2**20
LOOPBACK = "127.0.0.1", "localhost", "::1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None  # needed once other machines can connect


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
        response = self._check_names(request) or self._check_token(request)
        body = None if response else await _read_body(receive)
        if body is None:
            too_large = f"a request may hold {LARGEST_BODY >> 20} MiB at most"
            await (response or refusal(413, too_large))(scope, receive, send_with_headers)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, receive_again, send_with_headers)

    def _check_names(self, request: Request) -> Response | None:
        """Another site must not use this one, even by pointing its own name at this address."""
        host = request.headers.get("host", "")
        reached_at = (request.scope.get("server") or (None,))[0]
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        if not name or name not in (*LOOPBACK, self.access.host.lower(), reached_at):
            return refusal(403, "this server does not answer to that host name")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "requests from other sites are refused")
        return None

    def _check_token(self, request: Request) -> Response | None:
        if (token := self.access.token) is None:
            return None
        cookie = f"kibitz-{request.url.port}"  # browsers share cookies between a host's ports

        def is_right(given: str) -> bool:
            return secrets.compare_digest(given.encode(), token.encode())

        if is_right(request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)  # so that it leaves the address bar
            response.set_cookie(cookie, token, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if is_right(request.cookies.get(cookie, "")) or is_right(bearer):
            return None
        return refusal(401, "open the link that `kibitz serve` printed; it holds the access token")


async def _read_body(receive: Receive) -> bytes | None:
    """The body, or None as soon as it is too large."""
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > LARGEST_BODY:
            return None
        if not message.get("more_body"):
            return bytes(body)
