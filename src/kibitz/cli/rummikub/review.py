"""How `kibitz review` shows a game of Rummikub."""

from collections.abc import Collection, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.drawing import Painter
from kibitz.core.match import AnyMatch
from kibitz.core.seats import is_person, seat_names
from kibitz.rummikub.explain.review import Review, TurnReview
from kibitz.rummikub.rules.tiles import counted, write_tiles

BARS = "▁▂▃▄▅▆▇█"
GRAPH_WIDTH = 56


def draw(match: AnyMatch, review: Review) -> None:
    people = [seat for seat, player in enumerate(match.players) if is_person(player)]
    draw_review(review, seat_names(match.players), people)


def draw_review(
    review: Review, names: Sequence[str], people: Collection[int], paint: Painter | None = None
) -> None:
    """The chances, and the costliest decisions: those of the people, if any played."""
    if not review.turns:
        show("No turn has been played yet.")
        return
    paint, names = paint or Painter(), [printable(name) for name in names]
    turns = counted(review.chances[-1].turn, "turn")
    show(Text(f"Winning chances over {turns}, estimated", "bold"), _graph(review, names), "")
    show(_totals(review, names), "")
    costliest = [turn for seat in people for turn in review.costliest(seat)]
    for turn in sorted(costliest, key=lambda turn: -turn.cost) if people else review.costliest():
        show(_mistake(turn, names[turn.seat], paint), "")
    if not (costliest if people else review.costliest()):
        whose = f" by {' or '.join(names[seat] for seat in people)}" if people else ""
        show(Text(f"No decision{whose} clearly gave anything away."))
    show(*(Text(note, "dim") for note in review.notes))


def _graph(review: Review, names: Sequence[str]) -> RenderableType:
    history = [chances for _, chances in review.chances]
    width = min(GRAPH_WIDTH, len(history))
    shown = [history[column * (len(history) - 1) // (width - 1)] for column in range(width)]
    rows = table("", ">", "", ">")
    rows.show_header = False
    for seat, name in enumerate(names):
        bars = "".join(BARS[round(chances[seat] * (len(BARS) - 1))] for chances in shown)
        ends = (f"{history[at][seat]:.0%}" for at in (0, -1))
        rows.add_row(Text(name), next(ends), Text(bars, "cyan"), next(ends))
    return rows


def _totals(review: Review, names: Sequence[str]) -> RenderableType:
    rows = table("", "Plays like", ">Turns", ">Mistakes", ">Their cost", ">Missed wins")
    for seat, (name, tally) in enumerate(zip(names, review.seats, strict=True)):
        mistakes = review.mistakes(seat)
        cost = sum(turn.cost for turn in mistakes)
        figures = str(tally.turns), str(len(mistakes)), f"{cost:.0%}", str(tally.missed_wins)
        rows.add_row(Text(name), review.styles[seat], *(figures if tally.turns else "––––"))
    return rows


def _mistake(turn: TurnReview, name: str, paint: Painter) -> RenderableType:
    assert turn.advised is not None
    did = f"played {write_tiles(turn.played) or 'nothing'}"
    if turn.move.table is None:
        did = "laid nothing"
    but = ", but could have gone out" if turn.missed_win else ""
    odds = f": {turn.chance:.0%} instead of {turn.advised.chance:.0%}"
    parts: list[RenderableType] = [
        paint.position(turn.position),
        Text.assemble(
            ("Better: ", "green"), paint.text(f"{turn.advised.title}. {turn.advised.reason}")
        ),
    ]
    if steps := turn.advised.solution.steps:
        parts.append(paint.steps(steps))
    heading = Text.assemble(
        (f"Turn {turn.number}: {name}", "bold"), paint.text(f" {did}{but}{odds}")
    )
    return Group(heading, *(Padding(part, (0, 2), expand=False) for part in parts))
