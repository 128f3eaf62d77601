"""`kibitz serve`."""

import io
import sys
import threading
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.core.errors import KibitzError

if TYPE_CHECKING:
    from kibitz.web.access import Access

app = options.group()


@app.command(
    epilog=options.examples(
        "serve",
        "serve --port 9000",
        "serve --host 0.0.0.0",
        "serve --host 0.0.0.0 --allow-host mypc.local",
        "serve --public --allow-host https://kibitz.example",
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
    public: Annotated[
        bool,
        typer.Option("--public", help="Let anybody in, each to their own games, within limits."),
    ] = False,
    colours: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="Your Rummikub set's own: green,blue,yellow,red."),
    ] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Replace your link by a new one, and exit.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Play, solve and explore in the browser."""
    if revoke:
        _revoke()
        return
    if public and token:
        raise KibitzError("give either --public, which lets anybody in, or --token")
    if colours:
        from kibitz.rummikub.rules.notation import read_notation

        colours = ",".join(read_notation(None, colours).colours)

    import webbrowser

    from kibitz.web.listening import listen

    listener = listen(host, port)

    from kibitz.web.server import Server

    server = Server(host, listener, allow_host.replace(",", " ").split(), token, public, colours)
    _print_links(server.access)
    print("Ctrl-C stops it.", flush=True)
    if browser and not public:
        here = server.access.link(server.access.here)
        threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()
    server.serve_until_stopped()


def _revoke() -> None:
    from kibitz.web.access import Access, AccessToken, last_access

    (token := AccessToken()).renew()
    print("Earlier links no longer work. Guests keep their seats.")
    _print_links(last_access() or Access(token=token, here="http://127.0.0.1:8642"))


def _print_links(access: "Access") -> None:
    here, *elsewhere = map(access.link, [access.here, *access.sites])
    print(f"Kibitz is at {here}")
    for link in elsewhere:
        print(f"From another device: {link}")
    if elsewhere:
        _print_qr_code(elsewhere[0])
    if elsewhere and access.token:
        print("That link is for your own devices. Friends get an invitation to each game.")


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
