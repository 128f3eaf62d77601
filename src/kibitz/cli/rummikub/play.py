"""`kibitz play rummikub`."""

from typing import Annotated, cast, get_args

import typer

from kibitz.cli import options
from kibitz.cli.output import show
from kibitz.cli.rummikub import shared
from kibitz.core.errors import KibitzError, check_range, pick

app = options.group()

DEFAULT_LEVEL = "3"


@app.command(
    "rummikub",
    epilog=shared.TILES_HELP
    + options.examples(
        "play rummikub",
        "play rummikub --level 4 --rounds 3",
        "play rummikub --players you,best,greedy --rules mini-rummy",
        "play rummikub --rules cards --notation cards",
    ),
)
def play(
    rules: options.Rules = None,
    players: options.Players = None,
    level: Annotated[
        str | None,
        typer.Option(
            metavar="1..5",
            help="Your opponents: 1 beginner, 2 casual, 3 sharp, 4 club, 5 expert; or the engine.",
        ),
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="Play a match of so many rounds.")
    ] = None,
    winner: Annotated[
        str | None,
        typer.Option(
            metavar="total|rounds",
            help="Who wins a match: the highest total (the default), or the most rounds won.",
        ),
    ] = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    seed: options.FreshSeed = None,
    tutor: options.Tutor = False,
    resume: options.Resume = None,
    save: options.Save = None,
) -> None:
    """Rummikub, for 2 to 6 people or bots."""
    from kibitz.cli.game_loop import GameLoop, open_match, resume_match
    from kibitz.cli.rummikub.rounds import RoundsLoop
    from kibitz.cli.rummikub.screen import RummikubScreen
    from kibitz.cli.saving import autosave, refuse_with_resume
    from kibitz.core.files.formats import load_json
    from kibitz.core.seats import split_seats
    from kibitz.rummikub.game import Rummikub
    from kibitz.rummikub.rounds import FORMAT, Rounds
    from kibitz.rummikub.rules.notation import read_notation
    from kibitz.rummikub.rules.scorepad import MOST_ROUNDS, Winner

    written = read_notation(notation, colours)
    if rounds is not None:
        check_range("rounds", rounds, 1, MOST_ROUNDS)
    elif winner and not resume:
        raise KibitzError("--winner is for a match; say how many --rounds it has")
    wins = cast(Winner, pick("winner", winner or "total", get_args(Winner)))
    file = autosave(save or resume, Rummikub.name)
    if resume:
        refuse_with_resume(
            rules=rules, players=players, level=level, seed=seed, rounds=rounds, winner=winner
        )
        if (stored := load_json(resume)).get("format") == FORMAT.name:
            RoundsLoop(Rounds.from_json(stored), written, file, tutor).run()
            return
        match = resume_match(Rummikub.name, resume)
    else:
        if players and level:
            raise KibitzError("give either --players or --level, which seats the opponents itself")
        seats = split_seats(players) if players else ["you"]
        if not players:
            seats += (Rummikub(rules).players - 1) * [_opponent(level)]
        game = Rummikub(rules, len(seats))
        match = open_match(game, seats, seed)
        if rounds is not None:
            first = Rounds(game, tuple(seats), rounds, wins).deal(match.seed)
            RoundsLoop(first, written, file, tutor).run()
            return
    GameLoop(RummikubScreen(match, written), file, tutor).run()


def _opponent(level: str | None) -> str:
    """The bot at a level of the ladder, by its number or its name."""
    from rich.text import Text

    from kibitz.rummikub.bots import ENGINE, LADDER

    numbered = {str(number): rung for number, rung in enumerate(LADDER, 1)}
    if level is None:
        ladder = ", ".join(f"{number} {rung.title}" for number, rung in numbered.items())
        show(Text(f"--level picks the opponent: {ladder}, or the engine.", "dim"))
    named = {name.lower(): rung for rung in (*LADDER, ENGINE) for name in (rung.bot, rung.title)}
    if (level or "").lower() == "greedy":  # a bot of the arena, which finds every play
        return "greedy"
    rung = (numbered | named)[pick("level", level or DEFAULT_LEVEL, numbered | named)]
    place = f"Level {LADDER.index(rung) + 1} of {len(LADDER)}, " if rung in LADDER else ""
    show(Text(f"{place}{rung.title}. {rung.blurb}."))
    return rung.bot
