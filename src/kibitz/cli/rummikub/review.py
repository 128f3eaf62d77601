"""How `kibitz review` shows a game of Rummikub."""

from collections.abc import Collection, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.drawing import Painter
from kibitz.core.match import AnyMatch
from kibitz.core.seats import is_person, seat_names
from kibitz.rummikub.explain.analysis import percent
from kibitz.rummikub.explain.review import Review, TurnReview
from kibitz.rummikub.rules.tiles import counted

BARS = "▁▂▃▄▅▆▇█"
GRAPH_WIDTH = 56


def draw(match: AnyMatch, review: Review) -> None:
    people = [seat for seat, player in enumerate(match.players) if is_person(player)]
    draw_review(review, seat_names(match.players), people)


def draw_review(
    review: Review, names: Sequence[str], people: Collection[int], paint: Painter | None = None
) -> None:
    """The chances, and every mistake, the weightiest first: those of the people, if any played."""
    if not review.turns:
        show("No turn has been played yet.")
        return
    paint, names = paint or Painter(), [printable(name) for name in names]
    turns = counted(review.chances[-1].turn, "turn")
    show(Text(f"Winning chances over {turns}, estimated", "bold"), _graph(review, names), "")
    show(_totals(review, names), "")
    listed = [turn for turn in review.costliest() if turn.seat in people or not people]
    for turn in listed:
        show(_mistake(turn, names[turn.seat], paint), "")
    if not listed:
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
        ends = (percent(history[at][seat]) for at in (0, -1))
        rows.add_row(Text(name), next(ends), Text(bars, "cyan"), next(ends))
    return rows


def _totals(review: Review, names: Sequence[str]) -> RenderableType:
    rows = table("", "Plays like", ">Turns", ">Mistakes", ">Worst, in points", ">Missed wins")
    for seat, name in enumerate(names):
        totals = review.totals(seat)
        figures = (
            totals["turns"],
            totals["mistakes"],
            round(100 * totals["worst"]),
            totals["missed_wins"],
        )
        rows.add_row(
            Text(name), totals["kind"], *(map(str, figures) if totals["turns"] else "––––")
        )
    return rows


def _mistake(turn: TurnReview, name: str, paint: Painter) -> RenderableType:
    assert turn.advised is not None
    parts: list[RenderableType] = [
        paint.position(turn.position),
        Text.assemble(
            ("Better: ", "green"), paint.text(f"{turn.advised.title}. {turn.advised.reason}")
        ),
    ]
    if steps := turn.advised.solution.steps:
        parts.append(paint.steps(steps))
    heading = Text.assemble((f"Turn {turn.number}: {name}", "bold"), paint.text(f" {turn}"))
    return Group(heading, *(Padding(part, (0, 2), expand=False) for part in parts))
