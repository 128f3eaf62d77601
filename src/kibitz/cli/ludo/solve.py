"""`kibitz ludo solve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.ludo.arguments import Figures
from kibitz.cli.output import show, table

if TYPE_CHECKING:
    from kibitz.ludo.exact.costs import Cost
    from kibitz.ludo.questions.solving import Solution
    from kibitz.ludo.research.simulation import Simulation

app = options.group()


@app.command(
    epilog=options.examples(
        "ludo solve --rules madn,figures_each=2",
        'ludo solve --rules madn,figures_each=2 --figures "5 20 / 3 y" --roll 3',
        "ludo solve --rules english,figures_each=2 --simulate 10000 --against best,random",
        "ludo solve --rules madn,figures_each=3 --cost",
    )
)
def solve(
    rules: options.Rules = None,
    figures: Figures = None,
    mover: Annotated[
        int | None, typer.Option(metavar="N", help="Who is to roll, 0 or 1; 0 if not given.")
    ] = None,
    roll: Annotated[
        str | None, typer.Option(metavar="DICE", help="Also rank the moves of this roll.")
    ] = None,
    streak: Annotated[
        int | None,
        typer.Option(metavar="N", help="Earlier this turn: tries that failed, or sixes in a row."),
    ] = None,
    simulate: Annotated[
        int | None,
        typer.Option(metavar="GAMES", help="Also play the table against itself."),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="BOTS", help="And as many games against each of these.")
    ] = None,
    seed: options.Seed = 0,
    cost: Annotated[bool, typer.Option("--cost", help="Only say what solving takes.")] = False,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """Solve a two-player game: every position's exact winning chance.

    Set figures_each in the rules: 1 or 2 take seconds, and 3 about a minute. All 4 of madn take
    an hour or two, 14 GB of memory and 50 GB of disk. The table is stored, so later questions are
    answered at once.
    """
    from kibitz.ludo.questions.solving import SolveQuestion

    asked = {"rules": rules, "figures": figures, "mover": mover, "roll": roll, "streak": streak}
    asked |= {"simulate": simulate, "against": against, "seed": seed, "cost": cost}
    answer(SolveQuestion, asked, _draw, as_json=as_json, batch=batch)


def _draw(found: "Solution | Cost") -> None:
    from rich.text import Text

    from kibitz.cli.ludo.board import colour_name, draw_position, game_over
    from kibitz.ludo import Position
    from kibitz.ludo.exact.costs import Cost
    from kibitz.ludo.rules.notation import write_roll

    if isinstance(found, Cost):
        show(f"Solving its {found.entries:,} entries takes {found}.")
        return
    solved, view, chance = found.table, found.view, (f"{found.chance:.3%}", "bold")
    show(
        Text(f"Ludo: {solved.rules}", "bold"),
        Text(
            f"{solved.positions:,} positions, each within {solved.tolerance:.1e} of the truth",
            "dim",
        ),
        "",
    )
    position, name = view.position, colour_name(view.position, view.roller)
    if position == Position.start(solved.rules) and not view.streak:
        show(Text.assemble("Under perfect play the first player wins ", chance, "."))
    elif position.over:
        show(draw_position(position), "", game_over(position))
    else:
        show(draw_position(position), "", Text.assemble(name, ", about to roll, wins ", chance))
    if view.roll and found.moves:
        rows = table("move", ">wins")
        for rank, (move, after) in enumerate(found.moves):
            rows.add_row(move.action, f"{after:.3%}", style="" if rank else "bold")
        show("", Text.assemble(name, f" rolls {write_roll(view.roll)}"), rows)
    if found.simulation:
        _draw_simulation(found.simulation)


def _draw_simulation(found: "Simulation") -> None:
    rate, low, high = found.first_player
    show(f"In {found.games:,} such games they won {rate:.2%} ({low:.2%} to {high:.2%}).")
    rows = table("against the table", ">wins", "95% interval", ">gives away", "95% interval")
    for matchup in found.duels:
        wins, loss = matchup.wins, matchup.loss
        rows.add_row(
            matchup.bot,
            *(f"{wins.value:.2%}", f"{wins.low:.2%} to {wins.high:.2%}"),
            *(f"{loss.value:.3%}", f"{loss.low:.3%} to {loss.high:.3%}"),
        )
    if found.duels:
        show("", rows)
