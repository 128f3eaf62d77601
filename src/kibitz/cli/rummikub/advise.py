"""`kibitz rummikub advise`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import show
from kibitz.cli.rummikub import shared

if TYPE_CHECKING:
    from kibitz.cli.rummikub.drawing import Painter
    from kibitz.rummikub.explain.advice import Advice

app = options.group()


@app.command(
    epilog=shared.TILES_HELP
    + options.examples(
        'rummikub advise --rack "r2 j k5 k9 b13 o1" --table r3-5 --others 9,12',
        'rummikub advise --rack "r2 r6 j k5" --table r3-5 --others "4, 15 not opened" --propose r6',
        'rummikub advise --rack "k10-13 b2 r7" --no-opened --against expert --aim score',
        "rummikub advise --rack rack.jpg --table table.jpg --others 9,12",
    )
)
def advise(
    rack: shared.Rack = None,
    table: shared.Table = None,
    rules: options.Rules = None,
    opened: shared.Opened = None,
    others: Annotated[
        str | None,
        typer.Option(
            metavar="SIZES",
            help="The opponents' numbers of tiles in turn order, as in '9, 14 not opened'; as "
            "dealt if not given. Unless you say, they have opened if there is a table.",
        ),
    ] = None,
    passes: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Passes in a row; under last_round, turns since the pool ran out."
        ),
    ] = None,
    propose: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MOVE",
            help="Also weigh this: draw, the tiles to lay, or the table afterwards. Repeatable.",
        ),
    ] = None,
    me: shared.Me = None,
    against: shared.Against = None,
    aim: shared.Aim = None,
    hold: shared.Hold = None,
    max_steps: shared.MaxSteps = None,
    effort: shared.Effort = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Decides the playouts.")] = None,
    steps: Annotated[
        bool | None, typer.Option("--steps/--no-steps", help="Give the steps; yes if not given.")
    ] = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """What you should play: moves ranked by their chances."""
    from kibitz.rummikub.questions import AdviseQuestion

    fields = {"rack": rack, "table": table, "rules": rules, "opened": opened}
    known = {"others": others, "passes": passes, "propose": propose or None}
    plan = {"me": me, "against": against, "aim": aim, "hold": hold, "max_steps": max_steps}
    written = {
        "effort": effort,
        "seed": seed,
        "steps": steps,
        "notation": notation,
        "colours": colours,
    }
    asked = {**fields, **known, **plan, **written}
    shared.answer_in_kind(AdviseQuestion, asked, _draw, as_json, batch)


def _draw(paint: "Painter", advice: "Advice") -> None:
    racks = (f"{o.tiles}{'' if o.opened else ' (not opened)'}" for o in advice.others)
    show(
        paint.text(f"Other racks: {', '.join(racks)} · pool: {advice.pool}", "dim"),
        paint.position(advice.moves[0].solution.position),
        "",
        paint.advice(advice),
    )
