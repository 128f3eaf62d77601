"""`kibitz shed puzzle`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.output import show
from kibitz.cli.shed import decks

if TYPE_CHECKING:
    from kibitz.shed import Puzzle

app = options.group()


@app.command(
    epilog=options.examples(
        "shed puzzle", "shed puzzle 10 --difficulty 4", "shed puzzle 5-4 --seed 7 --reveal"
    )
)
def puzzle(
    deck: decks.OptionalDeck = None,
    difficulty: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="How many tricks ahead a plain search must look to find the move: "
            "1 to 4, or 5 for more; 2 if not given.",
        ),
    ] = None,
    seed: options.FreshSeed = None,
    reveal: options.Reveal = False,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """Find the one good move. The deck is 9 unless you name another."""
    from kibitz.shed.questions import PuzzleQuestion

    answer(
        PuzzleQuestion,
        {"deck": deck, "difficulty": difficulty, "seed": seed},
        partial(_pose, reveal=reveal),
        as_json=as_json,
        batch=batch,
        prepare=decks.open_deck,
    )


def _pose(found: "Puzzle", reveal: bool) -> None:
    from rich.text import Text

    from kibitz.cli.shed.reports import solution, title
    from kibitz.cli.solving import Solving
    from kibitz.shed.coaching import ShedCoaching
    from kibitz.shed.game import Shed

    details = Text(f"  difficulty {found.difficulty}, seed {found.seed}", "dim")
    show(title(found.position.deck) + details, "")
    Solving(ShedCoaching(Shed(found.position.deck)).posed(found.position)).pose(found.seed, reveal)
    if reveal:
        show("", solution(found.analysis))
