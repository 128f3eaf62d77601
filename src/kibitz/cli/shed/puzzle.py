"""`kibitz shed puzzle`."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.output import printable, show
from kibitz.cli.shed import decks
from kibitz.core.errors import KibitzError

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
    reveal: Annotated[bool, typer.Option("--reveal", help="Show the solution at once.")] = False,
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

    from kibitz.cli.shed.cards import layout
    from kibitz.cli.shed.reports import solution, title

    details = Text(f"  difficulty {found.difficulty}, seed {found.seed}", "dim")
    aim = "wins" if found.analysis.value.result == "win" else "holds the draw"
    show(title(found.position.deck) + details, "", layout(found.position, ("You", "Opponent")), "")
    show(Text(f"Exactly one move {aim}. Which?", "bold"))
    if not reveal and not sys.stdin.isatty():
        show(Text(f"For the answer, add: --seed {found.seed} --reveal", "dim"))
        return
    if not reveal:
        _ask_for_move(found)
    show("", solution(found.analysis))


def _ask_for_move(found: "Puzzle") -> None:
    from rich.text import Text

    from kibitz.cli.game_loop import ask
    from kibitz.cli.shed.cards import face, verdict
    from kibitz.shed import PICK_UP

    while line := ask("A card, X to pick up, or Enter to give up> "):
        try:
            found.position.play(move := found.position.deck.move(line))
        except KibitzError as error:
            show(Text(printable(str(error)), "red"))
            continue
        if move == found.solution:
            show(Text("Right.", "bold green"))
            return
        told = Text.assemble("No, that is a ", verdict(dict(found.analysis.moves)[move]))
        if (reply := found.refutations.get(move)) == PICK_UP:
            told.append(": your opponent picks up")
        elif reply is not None:
            told.append(": your opponent answers with ").append(face(found.position.deck, reply))
        show(told.append("."))
