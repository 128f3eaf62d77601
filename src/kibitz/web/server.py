"""Listening, and the addresses that reach the app."""

import gc
import ipaddress
import os
import re
import socket
import sys
import threading
from collections.abc import Sequence
from types import FrameType

import psutil
import uvicorn

from kibitz.catalog import compiling_ahead
from kibitz.core.errors import KibitzError, quote
from kibitz.core.runtime import machine
from kibitz.web import games, limits
from kibitz.web.access import Access, AccessToken, remember_sites
from kibitz.web.app import create_app

# A move gives up the GIL some fifty times, and while advice runs it waits this long to get it back.
SWITCH_INTERVAL = 0.0005  # seconds; Python's own is ten times that
# The open games' states are many objects and hold no cycles, so collecting often only stalls moves.
RARE_COLLECTIONS = 50_000, 20, 100
GRACE = 3.0  # seconds for jobs to stop
HOST = re.compile(r"(?:(https?)://)?([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")


class Server(uvicorn.Server):
    """The app, on a socket that is already listening."""

    def __init__(
        self,
        host: str,
        listener: socket.socket,
        allowed: Sequence[str] = (),
        token: bool = False,
        public: bool = False,
        colours: str | None = None,
    ) -> None:
        self._socket = listener
        address, port = self._socket.getsockname()[:2]
        self.access = plan_access(host, address, port, allowed, token, public)
        if self.access.token:
            remember_sites(self.access)
        if public:
            machine.ration = limits.LARGEST_SOLVE
        self._app = create_app(self.access, colours)
        # Uvicorn believes what a proxy says of the client only if the proxy is on this machine.
        behind_proxy = public or bool(allowed)
        super().__init__(uvicorn.Config(self._app, log_level="warning", proxy_headers=behind_proxy))

    def serve_until_stopped(self) -> None:
        gc.freeze()  # a full collection would walk all that was imported, and hold up a move
        gc.set_threshold(*RARE_COLLECTIONS)
        sys.setswitchinterval(SWITCH_INTERVAL)
        with compiling_ahead(*games.names()):
            self.run([self._socket])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._app.state.jobs.cancel_all()
        self._app.state.store.stop()
        super().handle_exit(sig, frame)
        # A job that is compiling cannot be cancelled. Files are replaced whole, so none is lost.
        last_resort = threading.Timer(GRACE, os._exit, [128 + sig])
        last_resort.daemon = True
        last_resort.start()


def plan_access(
    host: str,
    address: str,
    port: int,
    allowed: Sequence[str] = (),
    token: bool = False,
    public: bool = False,
) -> Access:
    """Where a server that listens on `address` is found, and who gets in.

    An allowed name needs the token even on loopback, since a proxy or a tunnel may lead there.
    """
    bound = ipaddress.ip_address(address)
    here, others = address, [] if bound.is_loopback else [address]
    if bound.is_unspecified:
        here, others = "127.0.0.1" if bound.version == 4 else "::1", _own_addresses(bound.version)
    named = [_read_host(text, port) for text in allowed]
    sites = [*(site for _, site in named), *(_site(other, port) for other in others)]
    names = [host.lower(), *(name for name, _ in named)]
    needs_token = not public and (token or named or not bound.is_loopback)
    return Access(names, AccessToken() if needs_token else None, sites, _site(here, port), public)


def _site(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _read_host(text: str, port: int) -> tuple[str, str]:
    """A host's name, and the app's address by that name."""
    if not (found := HOST.fullmatch(text.strip().lower())):
        raise KibitzError(f"{quote(text)} is not a host name such as mypc.local or mypc.local:9000")
    scheme, name, own_port = found.groups()
    suffix = f":{own_port or port}" if own_port or not scheme else ""
    return name.strip("[]"), f"{scheme or 'http'}://{name}{suffix}"


def _own_addresses(version: int) -> list[str]:
    """Those of a home network come first: the others often belong to Docker or a VPN."""
    family = socket.AF_INET if version == 4 else socket.AF_INET6
    cards = psutil.net_if_addrs().values()
    own = {ipaddress.ip_address(e.address) for card in cards for e in card if e.family == family}
    usable = [str(each) for each in own if not each.is_loopback and not each.is_link_local]
    return sorted(usable, key=lambda each: (not each.startswith("192.168."), each))
