"""`kibitz review`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import print_json

app = options.group()


@app.command(epilog=options.examples("review game.json", "review game.json --json"))
def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved game.")],
    as_json: options.Json = False,
) -> None:
    """Go through a saved game, move by move."""
    from kibitz.catalog import replay
    from kibitz.core.record import Record

    match = replay(Record.load(file))
    verdict = match.review()
    if as_json:
        print_json({"game": match.game.name, "players": match.players, **verdict.to_json()})
    else:
        import_module(f"kibitz.cli.{match.game.name}.review").draw(match, verdict)
