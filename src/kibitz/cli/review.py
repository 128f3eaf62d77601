"""`kibitz review`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from kibitz.catalog import adapter, replay
from kibitz.cli import options
from kibitz.cli.output import print_json

app = options.group()


@app.command(epilog=options.examples("review game.json", "review game.json --json"))
def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved game.")],
    as_json: options.Json = False,
) -> None:
    """Go through a saved game, move by move."""
    from kibitz.core.record import Record

    match = replay(Record.load(file))
    if as_json:
        print_json({"game": match.game.name, "players": match.players, **match.review().to_json()})
    else:
        commands = adapter("kibitz.cli", match.game.name, "in the terminal, but for --json")
        import_module(f"{commands.__name__}.review").draw(match, match.review())
