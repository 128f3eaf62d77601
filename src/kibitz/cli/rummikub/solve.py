"""`kibitz rummikub solve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import show
from kibitz.cli.rummikub import shared

if TYPE_CHECKING:
    from kibitz.cli.rummikub.drawing import Painter
    from kibitz.rummikub.explain.solving import Solution

app = options.group()


@app.command(
    epilog=shared.TILES_HELP
    + options.examples(
        'rummikub solve --rack "r4 b9 j" --table "r1 r2 r3, k9 o9 r9"',
        'rummikub solve --rack "k13 b13 o13 r2" --no-opened',
        'rummikub solve --rack "r4 b9 j" --table "r1 r2 r3 k9 o9 r9" --keep j',
        'rummikub solve --rack "9G 2R" --table "6G 7G 8G" --colours green,blue,yellow,red',
        'rummikub solve --rack "Q♠ 2h AS" --table "KH AH j, 9s-Js" --rules cards --goal points',
        "rummikub solve --rack rack.jpg --table table.jpg",
        "rummikub solve --batch positions.jsonl --no-least-change",
    )
)
def solve(
    rack: shared.Rack = None,
    table: shared.Table = None,
    rules: options.Rules = None,
    opened: shared.Opened = None,
    goal: shared.Goal = None,
    keep: Annotated[
        str | None, typer.Option(metavar="TILES", help="Hold these back; name each copy.")
    ] = None,
    least_change: Annotated[
        bool | None,
        typer.Option(
            "--least-change/--no-least-change",
            help="Among equal moves, keep the most melds as they are; yes if not given.",
        ),
    ] = None,
    steps: Annotated[
        bool | None,
        typer.Option("--steps/--no-steps", help="Give the steps; they come with least change."),
    ] = None,
    max_steps: shared.MaxSteps = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="exact (the default), exhaustive or human.")
    ] = None,
    hidden_jokers: Annotated[
        bool | None, typer.Option("--hidden-jokers", help="The human method looks for them too.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="NODES", help="Where exhaustive or human gives up.")
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="When to give up; 10 if not given.")
    ] = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """The most you can play this turn, and the steps that make it."""
    from kibitz.rummikub.questions import SolveQuestion

    fields = {"rack": rack, "table": table, "rules": rules, "opened": opened, "goal": goal}
    fields |= {"least_change": least_change, "steps": steps, "keep": keep}
    fields |= {"notation": notation, "colours": colours}
    search = {"method": method, "hidden_jokers": hidden_jokers}
    limits = {"limit": limit, "time_limit": time_limit, "max_steps": max_steps}
    shared.answer_in_kind(SolveQuestion, {**fields, **search, **limits}, _draw, as_json, batch)


def _draw(paint: "Painter", solution: "Solution") -> None:
    show(paint.position(solution.position), "", paint.solution(solution))
    if solution.nodes is not None:
        show("", paint.text(f"Nodes searched: {solution.nodes:,}", "dim"))
    show("", paint.advise_pointer("kibitz rummikub advise", solution))
