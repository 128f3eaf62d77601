"""`kibitz ludo train`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import print_json, show

app = options.group()


@app.command(
    epilog=options.examples(
        "ludo train --rules madn,players=2 --games 20000 --seed 7",
        "ludo train --rules english,teams --start shipped --games 5000",
        "arena ludo --rules madn --bots best:weights=trained,best",
    )
)
def train(
    rules: options.Rules = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Games to play; 50,000 if not given.")
    ] = None,
    start: Annotated[
        str, typer.Option(metavar="WEIGHTS", help="Start from nothing, shipped or trained.")
    ] = "nothing",
    seed: options.Seed = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save here, instead of under KIBITZ_HOME.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Teach `best` by self-play. Each run is for one preset and number of players, or for teams,
    or for places.
    """
    from kibitz.ludo.learned import training

    games = training.DEFAULT_GAMES if games is None else games
    done = training.train(rules, games, seed, out, start)
    if as_json:
        print_json(done.to_json())
        return
    show(f"Learned {done.rules} from {done.games:,} games, and saved the weights in {done.path}")
    if out is None:
        show("To use them, name the bot best:weights=trained.")
