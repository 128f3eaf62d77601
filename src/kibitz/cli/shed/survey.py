"""`kibitz shed survey`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import print_csv, print_json, show, table
from kibitz.cli.shed import decks

if TYPE_CHECKING:
    from kibitz.shed.research.surveys import Summary
    from kibitz.shed.rules.position import Deck

app = options.group()

LEGEND = (
    "threshold: the second player wins by picking up any first card from this one on.\n"
    "draws: of all positions with an empty pile.\n"
    "unique: of the choices on the best line."
)
MOST_LABELS = 60


@app.command(
    epilog=options.examples(
        "shed survey 1..14",
        "shed survey 5..14 --hand 1,N-3..N-1 --opponent rest",
        "shed survey suits:9 suits:8+highjoker --csv",
        "shed survey 4-3-1..3+trump1..2/relaxed --plot trumps.png",
    )
)
def survey(
    families: Annotated[
        list[str],
        typer.Argument(
            metavar="DECK",
            help="Decks or families: A..B stands for each number in turn, and suits:N for each "
            "way to split N cards into suits.",
        ),
    ],
    hand: decks.Hand = None,
    opponent: decks.Opponent = None,
    pile: decks.Pile = None,
    moves: decks.Moves = None,
    outcome_only: decks.OutcomeOnly = False,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    plot: options.Plot = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Many decks: who wins, by which cards, and how drawish it is.

    A position, in which N is the highest card, takes the place of each deck's start.
    """
    from kibitz.cli.saving import check_outputs
    from kibitz.shed.research import surveys

    check_outputs(as_json, as_csv, plot)
    result = surveys.survey(
        _decks(families),
        hand=hand or "",
        opponent=opponent or "",
        pile=pile or "",
        moves=moves or "",
        outcome_only=outcome_only,
        workers=workers,
        scheduler=scheduler,
    )
    if as_json:
        print_json(result.to_json())
    elif as_csv:
        print_csv([summary.to_json() for summary in result.decks])
    else:
        _draw(result.decks)
    if plot:
        _plot(result.decks, plot)


def _decks(families: list[str]) -> "Iterator[Deck]":
    from kibitz.shed.research.families import family

    return (decks.read_deck(name) for text in families for name in family(text))


def _draw(summaries: "Sequence[Summary]") -> None:
    from rich.text import Text

    from kibitz.cli.shed.cards import verdict
    from kibitz.shed import Deck, Value

    if any(row.position for row in summaries):
        rows = table("deck", "position", "for the mover", "wins by", "draws by")
        for row in summaries:
            deck, value = Text(str(Deck.parse(row.deck)), "cyan"), Value(row.result, row.distance)
            rows.add_row(
                deck, row.position, verdict(value), *map(" ".join, (row.winning, row.drawing))
            )
        show(rows)
        return
    rows = table("deck", "first player", "wins by", "draws by", ">threshold", ">draws", ">unique")
    for row in summaries:
        rows.add_row(
            Text(str(Deck.parse(row.deck)), "cyan"),
            verdict(Value(row.result, row.distance)),
            " ".join(row.winning),
            "any card" if 1 < len(row.drawing) == row.cards else " ".join(row.drawing),
            row.threshold or "",
            f"{row.draw_share:.2%}",
            "" if row.unique_share is None else f"{row.unique_share:.0%}",
        )
    show(rows, "", Text(LEGEND, "dim"))


def _plot(summaries: "Sequence[Summary]", path: Path) -> None:
    from kibitz.core.plots import COLOURS, figure
    from kibitz.shed import Deck

    with figure(path, width=min(14, max(7, len(summaries) / 5)), height=5.5) as drawing:
        distances, draws = drawing.subplots(2, sharex=True)
        for result, colour in zip(
            ("win", "loss", "draw"), (*COLOURS[:2], COLOURS[-1]), strict=True
        ):
            if rows := {at: row for at, row in enumerate(summaries) if row.result == result}:
                distances.bar(
                    list(rows), [row.distance or 0 for row in rows.values()], color=colour
                )
                shares = [100 * row.draw_share for row in rows.values()]
                draws.bar(list(rows), shares, color=colour, label=f"player to move: {result}")
        distances.set(title="Distance", ylabel="moves")
        draws.set(title="Drawn positions, of those with an empty pile", ylabel="%")
        shown = range(0, len(summaries), -(-len(summaries) // MOST_LABELS))
        labels = [str(Deck.parse(summaries[at].deck)) for at in shown]
        draws.set_xticks(shown, labels, rotation=90 * (max(map(len, labels)) > 2))
        drawing.legend(loc="outside lower center", ncols=3)
