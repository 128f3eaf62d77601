"""Opening the port. This comes before the slow imports, so that browsers wait and do not fail."""

import socket

from kibitz.core.errors import KibitzError, check_range, quote

USUAL_PORTS = range(8642, 8662)
BACKLOG = 2048  # connections, as uvicorn has it


def listen(host: str, port: int | None) -> socket.socket:
    check_range("the port", port or 0, 0, 65_535)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=BACKLOG)
        except (OSError, TypeError) as error:
            reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        else:
            # Connections inherit this. Without it each small answer waits 40 ms for an ACK.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise KibitzError(f"cannot listen on {quote(host)}, port {candidate}: {reason}")
