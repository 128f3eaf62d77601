"""`kibitz serve`."""

import threading
from typing import Annotated

import typer

from kibitz.cli import options

app = options.group()


@app.command(epilog=options.examples("serve", "serve --port 9000", "serve --host 0.0.0.0"))
def serve(
    port: Annotated[
        int | None, typer.Option(metavar="P", help="The first free one from 8642, if not given.")
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="0.0.0.0 lets in other devices on your network, with the token in the link.",
        ),
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Play, solve and explore in the browser."""
    import webbrowser

    from kibitz.web.server import Server

    server = Server(host, port)
    here, *elsewhere = server.links()
    print(f"Kibitz is at {here}")
    for link in elsewhere:
        print(f"From another device: {link}")
    print("Ctrl-C stops it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()
    server.serve_until_stopped()
