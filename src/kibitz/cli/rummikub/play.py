"""`kibitz play rummikub`."""

from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.rummikub import shared

app = options.group()


@app.command(
    "rummikub",
    epilog=shared.TILES_HELP
    + options.examples(
        "play rummikub",
        "play rummikub --rounds 3",
        "play rummikub --players you,best,greedy --rules mini-rummy",
        "play rummikub --rules cards --notation cards",
    ),
)
def play(
    rules: options.Rules = None,
    players: options.Players = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="Play a match of so many rounds, for points.")
    ] = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    seed: options.FreshSeed = None,
    resume: options.Resume = None,
    save: options.Save = None,
) -> None:
    """Rummikub, for 2 to 6 people or bots."""
    from kibitz.cli.game_loop import GameLoop, open_match, resume_match
    from kibitz.cli.rummikub.rounds import RoundsLoop
    from kibitz.cli.rummikub.screen import RummikubScreen
    from kibitz.cli.saving import refuse_with_resume
    from kibitz.core.files.formats import load_json
    from kibitz.core.seats import split_seats
    from kibitz.rummikub.game import Rummikub
    from kibitz.rummikub.rounds import FORMAT, Rounds
    from kibitz.rummikub.rules.notation import read_notation

    written = read_notation(notation, colours)
    if resume:
        refuse_with_resume(rules=rules, players=players, seed=seed, rounds=rounds)
        if (stored := load_json(resume)).get("format") == FORMAT.name:
            RoundsLoop(Rounds.from_json(stored), written, save or resume).run()
            return
        match, path = resume_match(Rummikub.name, resume), resume
    else:
        seats = split_seats(players) if players else []
        seats = seats or ["you", *["heuristic"] * (Rummikub(rules).players - 1)]
        game = Rummikub(rules, len(seats))
        match, path = open_match(game, seats, seed)
        if rounds is not None:
            RoundsLoop(Rounds(game, seats, match.seed, rounds), written, save or path).run()
            return
    GameLoop(RummikubScreen(match, written), save or path).run()
