"""`kibitz play rummikub`."""

from kibitz.cli import options
from kibitz.cli.rummikub import shared

app = options.group()


@app.command(
    "rummikub",
    epilog=shared.TILES_HELP
    + options.examples(
        "play rummikub",
        "play rummikub --players you,best,human --rules mini-rummy",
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
    """Play Rummikub."""
    from kibitz.cli.rummikub.screen import RummikubScreen
    from kibitz.cli.sitting import Sitting, open_match, resume_match
    from kibitz.core.seats import split_seats
    from kibitz.rummikub import Rummikub
    from kibitz.rummikub.tiles import read_notation

    written = read_notation(notation or "tiles")
    if resume:
        match, path = resume_match("rummikub", resume), resume
    else:
        seats = (
            split_seats(players)
            if players
            else ["you", *["heuristic"] * (Rummikub(rules).players - 1)]
        )
        match, path = open_match(Rummikub(rules, len(seats)), seats, seed)
    Sitting(RummikubScreen(match, written), save or path).run()
