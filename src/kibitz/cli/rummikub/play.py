"""`kibitz play rummikub`."""

from kibitz.cli import options
from kibitz.cli.rummikub import shared

app = options.group()


@app.command(
    "rummikub",
    epilog=shared.TILES_HELP
    + options.examples(
        "play rummikub",
        "play rummikub --players you,best,greedy --rules mini-rummy",
        "play rummikub --rules cards --notation cards",
    ),
)
def play(
    rules: options.Rules = None,
    players: options.Players = None,
    notation: shared.Notation = None,
    seed: options.FreshSeed = None,
    resume: options.Resume = None,
    save: options.Save = None,
) -> None:
    """Rummikub, for 2 to 6 people or bots: random, greedy, heuristic, human or best."""
    from kibitz.cli.game_loop import GameLoop, open_match, resume_match
    from kibitz.cli.rummikub.screen import RummikubScreen
    from kibitz.cli.saving import refuse_with_resume
    from kibitz.core.seats import split_seats
    from kibitz.rummikub import Rummikub
    from kibitz.rummikub.rules.tiles import read_notation

    written = read_notation(notation or "tiles")
    if resume:
        refuse_with_resume(rules=rules, players=players, seed=seed)
        match, path = resume_match(Rummikub.name, resume), resume
    else:
        seats = split_seats(players) if players else []
        seats = seats or ["you", *["heuristic"] * (Rummikub(rules).players - 1)]
        match, path = open_match(Rummikub(rules, len(seats)), seats, seed)
    GameLoop(RummikubScreen(match, written), save or path).run()
