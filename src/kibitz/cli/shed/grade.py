"""`kibitz shed grade`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import given
from kibitz.cli.output import print_json, show, table
from kibitz.cli.shed.decks import Decks, Effort, Positions, read_decks

if TYPE_CHECKING:
    from kibitz.shed.learned.network import Network
    from kibitz.shed.research.grading import GradesJson

app = options.group()


@app.command(
    epilog=options.examples(
        "shed grade", "shed grade 10 5-4 --positions 50", "shed grade --weights trained --json"
    )
)
def grade(
    decks: Decks = None,
    positions: Positions = None,
    uniform: Annotated[
        bool, typer.Option("--uniform", help="Draw from all positions, not from well-played games.")
    ] = False,
    weights: Annotated[
        str, typer.Option(metavar="WHICH", help="shipped, trained, or a file from `train --out`.")
    ] = "shipped",
    effort: Effort = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """How often the network and other players keep the result."""
    from kibitz.shed.research import grading

    grades = grading.grade(
        sample="uniform" if uniform else "played",
        seed=seed,
        network=_network(weights),
        **given(decks=read_decks(decks), positions=positions, effort=effort),
    ).to_json()
    if as_json:
        print_json(grades)
    else:
        _draw(grades)


def _network(weights: str) -> "Network":
    from kibitz.shed.learned.network import Network, network_from

    match weights:
        case "shipped" | "trained":
            return network_from(weights)
    return Network.load(weights)


def _draw(grades: "GradesJson") -> None:
    from rich.text import Text

    players = grades["players"]
    source = {
        "played": "from well-played games, where some move would lose it",
        "uniform": "drawn uniformly",
    }[grades["sample"]]
    rows = table("player", ">kept", ">95% interval", ">worst deck", "")
    for player in players:
        deck, worst = min(player["decks"].items(), key=lambda item: item[1])
        interval = Text(f"{player['low']:.1%} to {player['high']:.1%}", "dim")
        rate = Text(f"{player['rate']:.1%}", "bold")
        rows.add_row(player["player"], rate, interval, f"{worst:.1%}", Text(deck[:30], "dim"))
    show(
        f"How often the result is kept, in {players[0]['positions']:,} positions {source}", "", rows
    )
