"""`kibitz shed graph`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import printable, show
from kibitz.cli.shed import decks
from kibitz.core.errors import KibitzError, quote

app = options.group()


@app.command(
    epilog=options.examples(
        "shed graph 5 --hand 1,3,4 --opponent rest --out win.svg",
        "shed graph 10 --hand 1,2,6..8 --opponent rest --out draw.dot",
        "shed graph 9 --tricks 3",
        "shed graph 26 --hand 1..5,11..17,23,24,26 --opponent rest --outcome-only --tricks 4",
    )
)
def graph(
    deck: decks.DeckArgument,
    hand: decks.Hand = None,
    opponent: decks.Opponent = None,
    pile: decks.Pile = None,
    moves: decks.Moves = None,
    tricks: Annotated[int | None, typer.Option(metavar="N", help="Stop after so many.")] = None,
    outcome_only: decks.OutcomeOnly = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .dot or .svg file; else print DOT.")
    ] = None,
) -> None:
    """Draw the winning strategy, or the cycles of a draw, as a graph."""
    from kibitz.core.files.storage import check_writable, replacing
    from kibitz.shed.research import graphs

    if out:
        if out.suffix.lower() not in (".dot", ".gv", ".svg"):
            raise KibitzError(f"the file to write must end in .dot or .svg, not {quote(out.name)}")
        check_writable(out)
    start = decks.read_deck(deck).position(hand or "", opponent or "", pile or "")
    found = graphs.graph(start.after(moves or ""), tricks, outcome_only=outcome_only)
    if out is None:
        sys.stdout.write(found.to_dot())
        return
    with replacing(out) as file:
        file.write((found.to_svg() if out.suffix.lower() == ".svg" else found.to_dot()).encode())
    size = f"{len(found.nodes):,} positions and {len(found.edges):,} tricks"
    show(f"Wrote {size} to {printable(str(out))}.")
