"""`kibitz ludo advise`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.ludo.arguments import Figures
from kibitz.cli.output import show, table

if TYPE_CHECKING:
    from rich.table import Table

    from kibitz.ludo.explain.advice import Advice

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
    """Rank the moves of a roll, with the winning chance and the reason of each."""
    from kibitz.ludo.questions import AdviseQuestion

    asked = {"figures": figures, "roll": roll, "mover": mover, "rules": rules, "bot": bot}
    asked |= {"streak": streak, "seed": seed}
    answer(AdviseQuestion, asked, _draw, as_json=as_json, batch=batch)


def advice_table(advice: "Advice") -> "Table":
    from rich.text import Text

    by_figures = advice.position.rules.scoring == "figures"
    rows = table("move", ">figures" if by_figures else ">wins", "why")
    for rank, choice in enumerate(advice.moves):
        score = f"{choice.expected_figures:.2f}" if by_figures else f"{choice.chance:.1%}"
        if (error := choice.standard_error) is not None:
            score += f" ± {error:.3f}" if by_figures else f" ± {error:.2%}"
        style = "" if rank else "bold"
        rows.add_row(Text(choice.move.action, style), Text(score, style), choice.reason)
    return rows


def _draw(advice: "Advice") -> None:
    from rich.text import Text

    from kibitz.cli.ludo.board import colour_name, draw_position
    from kibitz.ludo.rules.notation import write_roll

    position = advice.position
    show(draw_position(position), "")
    if position.winner is not None:
        show(Text.assemble("The game is over: ", colour_name(position, position.winner), " won."))
        return
    rolled = Text.assemble(colour_name(position, advice.mover), f" rolls {write_roll(advice.roll)}")
    show(
        Text.assemble(
            rolled, "" if advice.moves else " and cannot move", (f"  {position.rules}", "dim")
        )
    )
    if advice.moves:
        show(advice_table(advice))
    if any(choice.standard_error is not None for choice in advice.moves):
        show(Text("± is one standard error.", "dim"))
