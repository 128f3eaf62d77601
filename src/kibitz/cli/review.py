"""`kibitz review`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from kibitz.catalog import adapter, adapters, replay
from kibitz.cli import options
from kibitz.cli.output import print_json
from kibitz.core.errors import KibitzError

app = options.group()


@app.command(
    epilog=options.examples(
        "review game.json", "review game.json --json", "review evening.json --round 2"
    )
)
def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved game, or several rounds.")],
    number: Annotated[
        int | None,
        typer.Option(
            "--round", metavar="N", help="Of several rounds, which; the last if not given."
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Go through a saved game, move by move."""
    from kibitz.core.files.formats import load_json
    from kibitz.core.record import Record

    stored = load_json(file)
    for game in adapters("kibitz.cli"):
        # A game that keeps games in formats of its own names them, and reviews them itself.
        commands = adapter("kibitz.cli", game, "in the terminal")
        if stored.get("format") in getattr(commands, "GAME_FORMATS", ()):
            commands.review_file(stored, number, as_json)
            return
    match = replay(Record.from_json(stored))
    if number not in (None, 1):
        raise KibitzError(f"this is a single game, so it has no round {number}")
    if as_json:
        print_json({"game": match.game.name, "players": match.players, **match.review().to_json()})
    else:
        commands = adapter("kibitz.cli", match.game.name, "in the terminal, but for --json")
        import_module(f"{commands.__name__}.review").draw(match, match.review())
