"""Listening, and the links that reach the app."""

import ipaddress
import secrets
import socket
from types import FrameType

import psutil
import uvicorn

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.web.app import create_app
from kibitz.web.guard import Access

USUAL_PORTS = range(8642, 8662)


class Server(uvicorn.Server):
    """Listens from the moment it is made, so that its links can be opened at once."""

    def __init__(self, host: str, port: int | None) -> None:
        self._socket = _listen(host, port)
        address, self._port = self._socket.getsockname()[:2]
        self._address = ipaddress.ip_address(address)
        self.token = None if self._address.is_loopback else secrets.token_urlsafe(16)
        self._app = create_app(Access(host, self.token))
        super().__init__(uvicorn.Config(self._app, log_level="warning", proxy_headers=False))

    def links(self) -> list[str]:
        """For this machine first, and then for others on its networks."""
        addresses = [str(self._address)]
        if self._address.is_unspecified:
            own = [each for card in psutil.net_if_addrs().values() for each in card]
            others = {each.address for each in own if each.family == self._socket.family}
            local = "127.0.0.1" if self._address.version == 4 else "::1"
            addresses = [local, *sorted(other for other in others - {local} if "%" not in other)]
        query = f"?token={self.token}" if self.token else ""
        hosts = [f"[{address}]" if ":" in address else address for address in addresses]
        return [f"http://{host}:{self._port}/{query}" for host in hosts]

    def serve_until_stopped(self) -> None:
        self.run([self._socket])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._app.state.jobs.cancel_all()
        super().handle_exit(sig, frame)


def _listen(host: str, port: int | None) -> socket.socket:
    check_range("the port", port or 0, 0, 65_535)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except (OSError, TypeError) as error:
            reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        else:
            # Connections inherit this. Without it each small answer waits 40 ms for an ACK.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise KibitzError(f"cannot listen on {quote(host)}, port {candidate}: {reason}")
