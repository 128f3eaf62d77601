"""`kibitz shed train` and `kibitz shed grade`: the evaluation for decks too large to solve."""

from pathlib import Path
from typing import Annotated, Any

import typer

from kibitz.cli import options
from kibitz.cli.output import print_json, show, table
from kibitz.cli.shed.decks import Effort, read_deck
from kibitz.core.errors import StorageError, quote

app = options.group()

Decks = Annotated[
    list[str] | None,
    typer.Argument(metavar="[DECK]...", help="Decks to solve and use; a usual set if none."),
]
Positions = Annotated[int | None, typer.Option(metavar="N", help="How many from each deck.")]


@app.command(
    epilog=options.examples(
        "shed train --out network.json", "shed train 8 9 5-4 --steps 3000 --out small.json"
    )
)
def train(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the weights.")],
    decks: Decks = None,
    positions: Positions = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Of gradient descent.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Teach a small network to evaluate positions, from solved decks."""
    from kibitz import shed
    from kibitz.cli.saving import shell_word

    if out.is_dir() or not out.parent.is_dir():  # better said now than after the training
        raise StorageError(f"cannot write {quote(str(out))}: name a file in an existing folder")
    shed.train(seed=seed, **_given(decks, positions=positions, steps=steps)).save(out)
    show(f"Saved. To test it: kibitz shed grade --network {shell_word(out)}")


@app.command(
    epilog=options.examples(
        "shed grade", "shed grade 10 5-4 --positions 50", "shed grade --uniform --json"
    )
)
def grade(
    decks: Decks = None,
    positions: Positions = None,
    uniform: Annotated[
        bool, typer.Option("--uniform", help="Draw from all positions, not from well-played games.")
    ] = False,
    network: Annotated[
        Path | None, typer.Option(metavar="FILE", help="From `train`; the bots' own if not given.")
    ] = None,
    effort: Effort = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """How often the network, and simpler players, keep the exact result."""
    from kibitz import shed

    grades = shed.grade(
        sample="uniform" if uniform else "played",
        seed=seed,
        network=shed.Network.load(network) if network else None,
        **_given(decks, positions=positions, effort=effort),
    ).to_json()
    if as_json:
        print_json(grades)
    else:
        _draw(grades)


def _given(decks: list[str] | None, **numbers: int | None) -> dict[str, Any]:
    given = {"decks": [read_deck(deck) for deck in decks] if decks else None, **numbers}
    return {key: value for key, value in given.items() if value is not None}


def _draw(grades: dict[str, Any]) -> None:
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
