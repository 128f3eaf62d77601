"""`kibitz rummikub assist`."""

from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import given
from kibitz.cli.rummikub import shared

app = options.group()


@app.command(
    epilog=shared.TILES_HELP
    + options.examples(
        "rummikub assist",
        "rummikub assist --players Me,North,East --rules standard,locked_jokers=true",
        "rummikub assist --resume evening.json",
    )
)
def assist(
    rules: options.Rules = None,
    players: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="In turn order, parted by commas; you come first."),
    ] = None,
    winner: Annotated[
        str | None,
        typer.Option(metavar="total|rounds", help="Who wins the match; the total if not given."),
    ] = None,
    goal: shared.Goal = None,
    me: shared.Me = None,
    against: shared.Against = None,
    aim: shared.Aim = None,
    hold: shared.Hold = None,
    max_steps: shared.MaxSteps = None,
    effort: shared.Effort = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    resume: options.Resume = None,
    save: options.Save = None,
) -> None:
    """Follow a real game, typing only what changes."""
    from kibitz.cli.rummikub.dialogue import Dialogue
    from kibitz.cli.rummikub.helping import check_settings
    from kibitz.cli.rummikub.telling import read_names
    from kibitz.cli.saving import autosave, refuse_with_resume
    from kibitz.core.errors import pick
    from kibitz.rummikub.explain.solving import GOALS
    from kibitz.rummikub.following.corrections import set_winner
    from kibitz.rummikub.following.game import FollowedGame
    from kibitz.rummikub.rules.notation import read_notation

    file = autosave(save or resume, "assist")
    if resume:
        refuse_with_resume(rules=rules, players=players)
        game = FollowedGame.load(resume)
    else:
        game = FollowedGame.new(read_names(players or ""), rules or "")
    if winner:
        by_rounds = pick("winner", winner, ("total", "rounds")) == "rounds"
        game = game.after(set_winner, "rounds" if by_rounds else "total")
    settings = given(me=me or "aided", against=against, aim=aim, hold=hold)
    settings |= given(max_steps=max_steps, effort=effort)
    check_settings(game.now.rules.players - 1, **settings)
    goal = pick("goal", goal or "tiles", GOALS)
    Dialogue(game, file, read_notation(notation, colours), goal=goal, **settings).run()
