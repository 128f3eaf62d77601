"""`kibitz shed solve`."""

from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.shed import decks

app = options.group()


@app.command(
    epilog=options.examples(
        "shed solve 13",
        'shed solve 6 --moves "1-4, X"',
        "shed solve 5 --hand 2,5 --opponent 1,4 --pile 3",
        "shed solve 4-3-2+trump3/relaxed --json",
    )
)
def solve(
    deck: decks.OptionalDeck = None,
    hand: decks.Hand = None,
    opponent: decks.Opponent = None,
    pile: decks.Pile = None,
    moves: decks.Moves = None,
    outcome_only: decks.OutcomeOnly = False,
    line: Annotated[
        bool | None,
        typer.Option("--line/--no-line", help="Give the best line; by default, unless in a batch."),
    ] = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """The exact result of each move, and the best line."""
    from kibitz.cli.shed.reports import draw_analysis
    from kibitz.shed.questions import SolveQuestion

    given = {"deck": deck, "hand": hand, "opponent": opponent, "pile": pile, "moves": moves}
    wanted = {"outcome_only": outcome_only, "line": batch is None if line is None else line}
    answer(
        SolveQuestion,
        given | wanted,
        draw_analysis,
        as_json=as_json,
        batch=batch,
        prepare=decks.open_deck,
    )
