"""`kibitz practice` and `kibitz progress`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.catalog import GAMES
from kibitz.cli import options
from kibitz.cli.output import complain, print_json, printable, show
from kibitz.core.errors import KibitzError, pick, quote

if TYPE_CHECKING:
    from kibitz.coach import Journal, Puzzle

app = options.group()


@app.command(epilog=options.examples("practice", "practice --game ludo", "practice game.json"))
def practice(
    source: Annotated[
        Path | None,
        typer.Argument(metavar="FILE|FOLDER", help="Try again the mistakes of these games."),
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Only this game.")] = None,
    player: options.Player = None,
) -> None:
    """Try your mistakes again. Those that you get wrong come back, at growing intervals."""
    from rich.text import Text

    from kibitz.cli.solving import Solving, in_time
    from kibitz.coach.journal import SITTING, Journal

    journal, game = Journal(), game and pick("game", game, GAMES)
    if source:
        puzzles = [each for each in _mistakes(journal, source, player) if game in (None, each.game)]
    else:
        _catch_up(journal, until=lambda: len(journal.due(game, player)) >= SITTING)
        puzzles = journal.due(game, player)[:SITTING]
    for number, puzzle in enumerate(puzzles, 1):
        show("", Text(f"{GAMES[puzzle.game]}, {number} of {len(puzzles)}", "bold"))
        if not Solving(puzzle).run():
            return
    if source and not puzzles:
        show("No move there clearly gave anything away.")
    elif due := len(journal.due(game, player)):
        show("", f"Run `kibitz practice` for more: {due} can be practised now.")
    elif cards := journal.cards(game, player):
        done = "That is all for now." if puzzles else "Nothing is due."
        show("", f"{done} Of {len(cards)} in your queue, the next comes {in_time(cards[0].due)}.")
    else:
        show(
            "There is nothing to practise yet. The mistakes of the games that you finish come here."
        )


@app.command(
    epilog=options.examples("progress", "progress --player Ada", "progress --export copy.json")
)
def progress(
    player: options.Player = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write all that is stored to this file.")
    ] = None,
    delete: Annotated[
        bool, typer.Option("--delete", help="Forget everybody's progress and practice queue.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """How you are doing, over the games on this computer."""
    import json

    from kibitz.cli.summary import draw
    from kibitz.coach import Journal
    from kibitz.coach.progress import progress_in
    from kibitz.core.files.storage import write_text

    journal = Journal()
    if player and (export or delete):
        raise KibitzError("--export and --delete are for all players, so leave out --player")
    if export:
        write_text(export, json.dumps(journal.export(), indent=1) + "\n", private=True)
        show(printable(f"Wrote {export}."))
    if delete:
        journal.delete()
        show("The progress and the practice queue are deleted. Your saved games are untouched.")
    if export or delete:
        return
    _catch_up(journal)
    found = progress_in(journal.entries(), player)
    if as_json:
        print_json(found.to_json())
        return
    draw(found)
    if due := len(journal.due(player=found.player)):
        show("", f"`kibitz practice` has {due} for you to try again.")


def _catch_up(journal: "Journal", until: Callable[[], bool] = lambda: False) -> None:
    """Take in the games that were played since the last time, the newest first."""
    from kibitz.coach.reviews import own_games
    from kibitz.core.runtime import progress

    unseen = journal.unseen(own_games())
    with progress.task("Reviewing your new games", len(unseen)) as advance:
        for path in unseen:
            with progress.listening(progress.Listener()):  # one bar is enough
                if problem := journal.catch_up(path):
                    complain(f"skipped {path}: {problem}")
            advance(1)
            if until():
                return


def _mistakes(journal: "Journal", source: Path, player: str | None) -> "list[Puzzle]":
    from kibitz.coach.journal import names_in, people_in
    from kibitz.coach.reviews import games_in, read_folder

    games, skipped = read_folder(source) if source.is_dir() else (games_in(source), [])
    for path, problem in skipped:
        complain(f"skipped {path}: {problem}")
    names = {name: None for played in games for name in names_in(played)}
    player = player and pick("player", player, names)
    seats = [
        [seat for seat, name in enumerate(names_in(played)) if name == player]
        if player
        else people_in(played.players)
        for played in games
    ]
    if games and not any(seats):
        raise KibitzError(
            f"no person at this computer plays in {quote(str(source))}; "
            f"name one of {', '.join(names)} with --player"
        )
    return [
        each
        for played, own in zip(games, seats, strict=True)
        for each in journal.take_in(played, own)
    ]
