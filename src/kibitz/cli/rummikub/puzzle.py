"""`kibitz rummikub puzzle`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.output import show
from kibitz.cli.rummikub import shared

if TYPE_CHECKING:
    from kibitz.rummikub import RackPuzzle
    from kibitz.rummikub.rules.notation import Notation

app = options.group()


@app.command(
    epilog=options.examples(
        "rummikub puzzle",
        "rummikub puzzle --difficulty 4 --clock",
        "rummikub puzzle --seed 7 --reveal",
    )
)
def puzzle(
    difficulty: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many melds must change: 1 to 5; 2 if not given."),
    ] = None,
    seed: options.FreshSeed = None,
    clock: Annotated[bool, typer.Option("--clock", help="Allow one minute.")] = False,
    reveal: options.Reveal = False,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """Lay your whole rack, on a table from a game."""
    from kibitz.rummikub.questions import PuzzleQuestion
    from kibitz.rummikub.rules.notation import read_notation

    pose = partial(_pose, notation=read_notation(notation, colours), reveal=reveal, clock=clock)
    answer(
        PuzzleQuestion, {"difficulty": difficulty, "seed": seed}, pose, as_json=as_json, batch=batch
    )


def _pose(found: "RackPuzzle", notation: "Notation", reveal: bool, clock: bool) -> None:
    from rich.text import Text

    from kibitz.cli.rummikub.screen import RummikubScreen
    from kibitz.cli.solving import Solving
    from kibitz.rummikub.coaching import COACHING
    from kibitz.rummikub.game import Rummikub

    puzzle = COACHING(Rummikub(found.position.rules)).posed(found)
    show(Text(f"Difficulty {found.difficulty}, seed {found.seed}", "dim"))
    Solving(puzzle, partial(RummikubScreen, notation=notation)).pose(found.seed, reveal, clock)
