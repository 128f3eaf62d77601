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
        "arena ludo --rules madn --bots best:weights=trained,best",
    )
)
def train(
    rules: options.Rules = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Games to play; as many as for the shipped weights if not given."
        ),
    ] = None,
    seed: options.Seed = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save here, instead of under KIBITZ_HOME.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Teach `best` anew by self-play, for one preset and number of players."""
    from kibitz.ludo.learned import training

    done = training.train(rules, training.DEFAULT_GAMES if games is None else games, seed, out)
    if as_json:
        print_json(done.to_json())
        return
    show(f"Learned {done.rules} from {done.games:,} games, and saved the weights in {done.path}")
    if out is None:
        show("To use them, name the bot best:weights=trained.")
