"""`kibitz ludo advise`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.ludo.arguments import Figures
from kibitz.cli.output import show, table

if TYPE_CHECKING:
    from collections.abc import Mapping

    from rich.console import Group

    from kibitz.ludo.explain.advice import Advice
    from kibitz.ludo.rules.notation import Move

app = options.group()


@app.command(
    epilog=options.examples(
        'ludo advise --figures "3 17 -1 -1 / 0 30 57 -1" --mover 0 --roll 3,4',
        'ludo advise --rules madn --figures "5 20 y y / 1 3 y y" --roll 3',
        'ludo advise --rules madn --figures "5 20 y y / 1 3 y y" --roll 3 --bot best:rollouts=200',
    )
)
def advise(
    figures: Figures = None,
    roll: Annotated[str | None, typer.Option(metavar="DICE", help="As in 3,4, or 6.")] = None,
    mover: Annotated[
        int | None, typer.Option(metavar="N", help="Who rolled, from 0; 0 if not given.")
    ] = None,
    rules: options.Rules = None,
    bot: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Who ranks the moves; best if not given.")
    ] = None,
    streak: Annotated[
        int | None,
        typer.Option(metavar="N", help="Earlier this turn: tries that failed, or sixes in a row."),
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """Rank the moves of a roll, each with its winning chance and reason."""
    from kibitz.ludo.questions.advice import AdviseQuestion

    asked = {"figures": figures, "roll": roll, "mover": mover, "rules": rules, "bot": bot}
    asked |= {"streak": streak, "seed": seed}
    answer(AdviseQuestion, asked, _draw, as_json=as_json, batch=batch)


def advice_table(advice: "Advice", letters: "Mapping[Move, str] | None" = None) -> "Group":
    """The moves, and where their chances come from. In a game, each has a letter to type."""
    from rich.console import Group
    from rich.text import Text

    from kibitz.ludo.explain.evaluator import SOURCE_WORDS
    from kibitz.ludo.explain.units import amount, equity, units

    position, rules = advice.position, advice.position.rules
    scored = {"win": [">wins"], "figures": [">figures"], "places": [">place", ">wins"]}[
        rules.scoring
    ]
    what = units(rules)
    if rules.teams:
        team = " and ".join(map(position.colour, (advice.mover, advice.mover ^ 2)))
        scored, what = [">team wins"], f"Winning chances of {team} together"
    rows = table(*[""] * bool(letters), "move", *scored, "why")
    for rank, choice in enumerate(advice.moves):
        score, style = equity(choice.expected_score, rules), "" if rank else "bold"
        if (error := choice.standard_error) is not None:
            score += f" ± {amount(error, rules, digits=1)}"
        rows.add_row(
            *([Text(letters[choice.move], "bold cyan")] if letters else []),
            Text(choice.move.action, style),
            *[Text(score, style), Text(f"{choice.chance:.1%}")][: len(scored)],
            choice.reason,
        )
    errors = " ± is one standard error." if advice.source == "rollouts" else ""
    return Group(rows, Text(f"{what}, {SOURCE_WORDS[advice.source]}.{errors}", "dim"))


def _draw(advice: "Advice") -> None:
    from rich.text import Text

    from kibitz.cli.ludo.board import colour_name, draw_position, game_over
    from kibitz.ludo.rules.notation import write_roll

    position = advice.position
    show(draw_position(position), "")
    if position.over:
        show(game_over(position))
        return
    if advice.mover in position.finished:
        show(Text.assemble(colour_name(position, advice.mover), " has finished, and is skipped."))
        return
    rolled = Text.assemble(colour_name(position, advice.mover), f" rolls {write_roll(advice.roll)}")
    stuck = "" if advice.moves else f" and cannot move: {advice.why_no_move}"
    show(Text.assemble(rolled, stuck, (f"  {position.rules}", "dim")))
    if advice.moves:
        show(advice_table(advice))
