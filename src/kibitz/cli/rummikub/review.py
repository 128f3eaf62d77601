"""How `kibitz review` shows a game of Rummikub."""

from collections.abc import Collection, Sequence
from typing import cast

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.drawing import Painter
from kibitz.coach.reviews import kept_review, own_folder
from kibitz.core.coaching import Played
from kibitz.core.match import AnyMatch
from kibitz.core.seats import is_person, seat_names
from kibitz.rummikub.explain.analysis import percent
from kibitz.rummikub.explain.review import ReviewJson, TurnJson
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.tiles import counted

BARS = "▁▂▃▄▅▆▇█"
GRAPH_WIDTH = 56


def draw(match: AnyMatch) -> None:
    people = [seat for seat, player in enumerate(match.players) if is_person(player)]
    draw_review(reviewed(Played.of(match)), seat_names(match.players), people)


def reviewed(played: Played) -> ReviewJson:
    """A review takes long, so it is kept, and it is drawn from the JSON that is kept."""
    return cast(ReviewJson, kept_review(played, own_folder()))


def draw_review(
    review: ReviewJson, names: Sequence[str], people: Collection[int], paint: Painter | None = None
) -> None:
    """The chances, and every mistake, the weightiest first: those of the people, if any played."""
    if not review["turns"]:
        show("No turn has been played yet.")
        return
    paint, names = paint or Painter(), [printable(name) for name in names]
    turns = counted(review["chances"][-1]["turn"], "turn")
    show(Text(f"Winning chances over {turns}, estimated", "bold"), _graph(review, names), "")
    show(_totals(review, names), "")
    numbered = {turn["turn"]: turn for turn in review["turns"]}
    costliest = [numbered[number] for number in review["costliest"]]
    listed = [turn for turn in costliest if turn["seat"] in people or not people]
    for turn in listed:
        show(_mistake(turn, names[turn["seat"]], paint), "")
    if not listed:
        whose = f" by {' or '.join(names[seat] for seat in people)}" if people else ""
        show(Text(f"No decision{whose} clearly gave anything away."))
    show(*(Text(note, "dim") for note in review["notes"]))


def _graph(review: ReviewJson, names: Sequence[str]) -> RenderableType:
    history = [point["chances"] for point in review["chances"]]
    width = min(GRAPH_WIDTH, len(history))
    shown = [history[column * (len(history) - 1) // (width - 1)] for column in range(width)]
    rows = table("", ">", "", ">")
    rows.show_header = False
    for seat, name in enumerate(names):
        bars = "".join(BARS[round(chances[seat] * (len(BARS) - 1))] for chances in shown)
        ends = (percent(history[at][seat]) for at in (0, -1))
        rows.add_row(Text(name), next(ends), Text(bars, "cyan"), next(ends))
    return rows


def _totals(review: ReviewJson, names: Sequence[str]) -> RenderableType:
    rows = table("", "Plays like", ">Turns", ">Mistakes", ">Worst, in points", ">Missed wins")
    for name, totals in zip(names, review["seats"], strict=True):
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


def _mistake(turn: TurnJson, name: str, paint: Painter) -> RenderableType:
    better = turn["advised"]
    assert better is not None
    parts: list[RenderableType] = [
        paint.position(Position(**better["position"])),
        Text.assemble(("Better: ", "green"), paint.text(f"{better['title']}. {better['reason']}")),
    ]
    if better["steps"]:
        parts.append(paint.steps([step["text"] for step in better["steps"]]))
    heading = Text.assemble(
        (f"Turn {turn['turn']}: {name}", "bold"), paint.text(f" {turn['text']}")
    )
    return Group(heading, *(Padding(part, (0, 2), expand=False) for part in parts))
