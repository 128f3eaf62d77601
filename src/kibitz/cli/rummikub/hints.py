"""`kibitz rummikub hint`, `wanted` and `check`: help that stops short of the move."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import show
from kibitz.cli.rummikub import shared

if TYPE_CHECKING:
    from kibitz.cli.rummikub.drawing import Painter
    from kibitz.rummikub.explain.checking import TableCheck
    from kibitz.rummikub.explain.hints import Hint, Wanted

app = options.group()


@app.command(
    epilog=shared.TILES_HELP
    + options.examples('rummikub hint --rack "k4 b4 r9" --table r1-4 --grade 2')
)
def hint(
    rack: shared.Rack = None,
    table: shared.Table = None,
    grade: Annotated[
        int | None,
        typer.Option(metavar="N", help="1: is there a move? 2: with which tiles? 3: the steps."),
    ] = None,
    rules: options.Rules = None,
    opened: shared.Opened = None,
    goal: shared.Goal = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """A nudge, for those who want to find the move themselves."""
    from kibitz.rummikub.questions import HintQuestion

    fields = {"rack": rack, "table": table, "rules": rules, "opened": opened, "goal": goal}
    asked = {**fields, "grade": grade, "notation": notation, "colours": colours}
    shared.answer_in_kind(HintQuestion, asked, _draw_hint, as_json, batch)


@app.command(
    epilog=shared.TILES_HELP + options.examples('rummikub wanted --rack "r11 r12 k2" --no-opened')
)
def wanted(
    rack: shared.Rack = None,
    table: shared.Table = None,
    rules: options.Rules = None,
    opened: shared.Opened = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """The tiles that would let a stuck rack play, or open."""
    from kibitz.rummikub.questions import WantedQuestion

    fields = {"rack": rack, "table": table, "rules": rules, "opened": opened}
    asked = {**fields, "notation": notation, "colours": colours}
    shared.answer_in_kind(WantedQuestion, asked, _draw_wanted, as_json, batch)


@app.command(
    epilog=shared.TILES_HELP
    + options.examples(
        'rummikub check --table "r1 r2 r4, k9 b9 o9"', 'rummikub check --table "b1-4, j b5 b6 b7"'
    )
)
def check(
    table: shared.Table = None,
    rules: options.Rules = None,
    notation: shared.Notation = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """Whether a table is legal, and whether it hides a joker."""
    from kibitz.rummikub.questions import CheckQuestion

    fields = {"table": table, "rules": rules, "notation": notation, "colours": colours}
    shared.answer_in_kind(CheckQuestion, fields, _draw_check, as_json, batch)


def _draw_hint(paint: "Painter", nudge: "Hint") -> None:
    show(paint.position(nudge.solution.position), "", paint.hint(nudge))
    if nudge.grade < 3 and not nudge.solution.draws:
        more = "says with which tiles" if nudge.grade == 1 else "gives the steps"
        show(paint.text(f"--grade {nudge.grade + 1} {more}.", "dim"))
    shown = nudge.solution if nudge.grade > 1 else None
    show(paint.advise_pointer("kibitz rummikub advise", shown))


def _draw_wanted(paint: "Painter", tiles: "Wanted") -> None:
    show(paint.position(tiles.position), "", paint.wanted(tiles))


def _draw_check(paint: "Painter", verdict: "TableCheck") -> None:
    faulty = [problem.meld for problem in verdict.problems if problem.meld is not None]
    show(paint.rows(verdict.rows, faulty, "!"), *paint.notes(verdict.note), "")
    if verdict.hidden_jokers:
        show(paint.text("The table is legal.", "bold"), paint.hidden(verdict.hidden_jokers))
    else:
        problems = (paint.text(problem.text) for problem in verdict.problems)
        show(paint.text("The table is not legal.", "bold"), *problems)
