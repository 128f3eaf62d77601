"""How `kibitz review` shows a game of Rummikub."""

from rich.padding import Padding
from rich.text import Text

from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.drawing import Painter
from kibitz.core.match import AnyMatch
from kibitz.core.seats import is_person, seat_names
from kibitz.rummikub.explain.review import Review
from kibitz.rummikub.rules.tiles import write_tiles


def draw(match: AnyMatch, verdict: Review) -> None:
    """The plays that were missed: in full for people, and in a line for bots that face people."""
    paint, names = Painter(), [printable(name) for name in seat_names(match.players)]
    people = [seat for seat, player in enumerate(match.players) if is_person(player)]
    for turn in verdict.turns:
        if turn.better is None:
            continue
        did = (
            "drew" if turn.move.table is None else f"played {write_tiles(turn.played) or 'nothing'}"
        )
        out = " and gone out" if turn.missed_win else ""
        could = f" {did}, but could have played {write_tiles(turn.better.played)}{out}"
        show(Text.assemble((f"Turn {turn.number}: {names[turn.seat]}", "bold"), paint.text(could)))
        if turn.seat in people or not people:
            parts = paint.position(turn.position), paint.steps(turn.better.steps or ())
            show(*(Padding(part, (0, 2), expand=False) for part in parts), "")
    totals = table("", ">Turns", ">Missed plays", ">Missed wins")
    for name, tally in zip(names, verdict.seats, strict=True):
        totals.add_row(name, *map(str, tally))
    show("", totals, Text("A missed play may have been held back on purpose.", "dim"))
