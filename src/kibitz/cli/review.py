"""`kibitz review`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from kibitz.catalog import adapter, adapters, replay
from kibitz.cli import options
from kibitz.cli.output import print_json, printable, show
from kibitz.core.errors import KibitzError

app = options.group()


@app.command(
    epilog=options.examples(
        "review game.json",
        "review game.json --json",
        "review evening.json --round 2",
        "review games/ --player Ada",
    )
)
def review(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE|FOLDER", help="A saved game, several rounds, or a folder."),
    ],
    number: Annotated[
        int | None,
        typer.Option(
            "--round", metavar="N", help="Of several rounds, which; the last if not given."
        ),
    ] = None,
    player: options.Player = None,
    as_json: options.Json = False,
) -> None:
    """Go through a saved game move by move, or sum up a folder."""
    if file.is_dir() and not (file / "table.json").exists():  # a solved table is a folder too
        if number is not None:
            raise KibitzError("--round is for one file, not for a folder")
        _review_folder(file, player, as_json)
    elif player is not None:
        raise KibitzError("--player is for a folder; the review of one file is about everybody")
    else:
        _review_file(file, number, as_json)


def _review_folder(folder: Path, player: str | None, as_json: bool) -> None:
    from kibitz.cli import summary
    from kibitz.coach import review_folder

    progress = review_folder(folder, player)
    summary.tell_skipped(progress)
    if as_json:
        print_json(progress.to_json())
    else:
        summary.draw(progress)


def _review_file(file: Path, number: int | None, as_json: bool) -> None:
    from rich.text import Text

    from kibitz.cli.saving import shell_word
    from kibitz.core.files.formats import load_json

    stored = load_json(file)
    for game in adapters("kibitz.cli"):
        # A game that keeps games in formats of its own names them, and reviews them itself.
        commands = adapter("kibitz.cli", game, "in the terminal")
        if stored.get("format") in getattr(commands, "GAME_FORMATS", ()):
            commands.review_file(stored, number, as_json)
            break
    else:
        _review_game(stored, number, as_json)
    if not as_json:
        show(
            Text(printable(f"To try the mistakes again: kibitz practice {shell_word(file)}"), "dim")
        )


def _review_game(stored: dict[str, object], number: int | None, as_json: bool) -> None:
    from kibitz.coach.reviews import kept_review, own_folder
    from kibitz.core.coaching import Played
    from kibitz.core.record import Record

    match = replay(Record.from_json(stored))
    if number not in (None, 1):
        raise KibitzError(f"this is a single game, so it has no round {number}")
    if as_json:
        review = kept_review(Played.of(match), own_folder())
        print_json({"game": match.game.name, "players": match.players, **review})
        return
    commands = adapter("kibitz.cli", match.game.name, "in the terminal, but for --json")
    import_module(f"{commands.__name__}.review").draw(match)
