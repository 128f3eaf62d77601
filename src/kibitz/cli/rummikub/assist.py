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
    goal: shared.Goal = None,
    against: shared.Against = None,
    aim: shared.Aim = None,
    hold: shared.Hold = None,
    effort: shared.Effort = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    resume: options.Resume = None,
    save: options.Save = None,
) -> None:
    """Follow a real game, typing only what changes."""
    from kibitz.cli.rummikub.dialogue import Dialogue
    from kibitz.cli.rummikub.helping import check_settings
    from kibitz.cli.saving import autosave, refuse_with_resume
    from kibitz.core.errors import pick
    from kibitz.rummikub.explain.assist import Assistant
    from kibitz.rummikub.explain.solving import GOALS
    from kibitz.rummikub.rules.notation import read_notation
    from kibitz.rummikub.rules.presets import PRESETS

    file = autosave(save or resume, "assist")
    if resume:
        refuse_with_resume(rules=rules, players=players)
        assistant = Assistant.load(resume)
    else:
        names = [name.strip() for name in (players or "").split(",") if name.strip()]
        others = (f"P{seat + 1}" for seat in range(1, PRESETS.parse(rules).players))
        assistant = Assistant(names or ["Me", *others], rules)
    settings = given(against=against, aim=aim, hold=hold, effort=effort)
    check_settings(**settings)
    goal = pick("goal", goal or "tiles", GOALS)
    Dialogue(assistant, file, read_notation(notation, colours), goal=goal, **settings).run()
