"""`kibitz serve`."""

import io
import sys
import threading
from typing import Annotated

import typer

from kibitz.cli import options

app = options.group()


@app.command(
    epilog=options.examples(
        "serve",
        "serve --port 9000",
        "serve --host 0.0.0.0",
        "serve --host 0.0.0.0 --allow-host mypc.local",
        "serve --revoke",
    )
)
def serve(
    port: Annotated[
        int | None, typer.Option(metavar="P", help="The first free one from 8642, if not given.")
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="0.0.0.0 lets in a phone on your network, by the QR code or link that it prints.",
        ),
    ] = "127.0.0.1",
    allow_host: Annotated[
        str,
        typer.Option(
            metavar="NAMES",
            help="More names to answer to, between commas: mypc.local, or Docker's HOST:PORT.",
        ),
    ] = "",
    token: Annotated[
        bool, typer.Option("--token", help="Need the link's token even on this machine alone.")
    ] = False,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Make every earlier link stop working, and exit.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Play, solve and explore in the browser."""
    if revoke:
        from kibitz.web.access import AccessToken

        AccessToken().renew()
        print("Earlier links no longer work. `kibitz serve` prints the new one when it starts.")
        return

    import webbrowser

    from kibitz.web.server import Server

    server = Server(host, port, allow_host.replace(",", " ").split(), token)
    here, *elsewhere = map(server.access.link, [server.site, *server.access.sites])
    print(f"Kibitz is at {here}")
    for link in elsewhere:
        print(f"From another device: {link}")
    if elsewhere:
        _print_qr_code(elsewhere[0])
    print("Ctrl-C stops it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()
    server.serve_until_stopped()


def _print_qr_code(link: str) -> None:
    import segno

    print("Or point a phone's camera at this:")
    code = segno.make_qr(link)
    if sys.stdout.encoding.lower() != "utf-8":  # it has no half blocks
        code.terminal(sys.stdout)
        return
    code.terminal(drawing := io.StringIO(), compact=True)
    for line in drawing.getvalue().splitlines():  # on a light theme it would be a negative
        typer.secho(line, fg="bright_white", bg="black")
