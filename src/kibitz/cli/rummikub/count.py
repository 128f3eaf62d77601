"""`kibitz rummikub count`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options, output
from kibitz.cli.rummikub import shared

if TYPE_CHECKING:
    from kibitz.cli.rummikub.drawing import Painter
    from kibitz.rummikub.questions import Counts

app = options.group()


@app.command(
    epilog=options.examples(
        "rummikub count",
        "rummikub count 9 --holds 7",
        'rummikub count --rack "r1-5" --table "kob9"',
    )
)
def count(
    size: Annotated[
        int | None, typer.Argument(metavar="SIZE", help="The largest rack; 14 if not given.")
    ] = None,
    rules: options.Rules = None,
    holds: Annotated[
        int | None, typer.Option(metavar="N", help="The opponent's rack size; 5 if not given.")
    ] = None,
    unseen: Annotated[
        int | None,
        typer.Option(metavar="N", help="Tiles you cannot see; 74, or as rack and table imply."),
    ] = None,
    rack: shared.Rack = None,
    table: shared.Table = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """How many racks split into melds, or an opponent could hold."""
    from kibitz.rummikub.questions import CountQuestion

    fields = {"size": size, "rules": rules, "holds": holds, "unseen": unseen}
    asked = {**fields, "rack": rack, "table": table, "colours": colours}
    shared.answer_in_kind(CountQuestion, asked, _draw, as_json, batch)


def _draw(_: "Painter", counts: "Counts") -> None:
    from rich.text import Text

    sizes = output.table(">Size", ">Split into melds", ">Distinct racks", ">One in")
    for row in counts.sizes:
        sizes.add_row(
            *(f"{n:,}" for n in (row.size, row.melded, row.racks, row.racks // row.melded))
        )
    opponent = counts.opponent
    distinct = f"{opponent.most:,}"
    if opponent.fewest != opponent.most:
        distinct = f"{opponent.fewest:,} to {distinct}, by which tiles are unseen"
    racks = output.table("", "")
    racks.add_row("Naive count", f"{opponent.naive:,}")
    racks.add_row("Distinct racks", distinct)
    output.show(
        Text(f"Racks without jokers or wrapping, from {counts.copies} copies of each tile", "bold"),
        sizes,
        "",
        Text(f"An opponent's {opponent.size} tiles, out of {opponent.unseen} unseen", "bold"),
        racks,
    )
