"""`kibitz shed train`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import given
from kibitz.cli.output import print_json, printable, show
from kibitz.cli.shed.decks import Decks, Positions, read_decks

app = options.group()


@app.command(
    epilog=options.examples(
        "shed train",
        "shed train 8 9 5-4 --steps 3000 --out small.json",
        "arena shed --rules 20 --bots hard:weights=trained,hard",
    )
)
def train(
    decks: Decks = None,
    positions: Positions = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Of gradient descent.")] = None,
    seed: options.Seed = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save here, instead of under KIBITZ_HOME.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Train the bots' network anew, from solved decks."""
    from kibitz.cli.saving import shell_word
    from kibitz.core.files.storage import check_writable
    from kibitz.shed.learned import training
    from kibitz.shed.learned.network import FILE, STORE

    wanted = given(decks=read_decks(decks), positions=positions, steps=steps)
    check_writable(path := out or STORE.trained_path(FILE))
    training.train(seed=seed, **wanted).save(path)
    if as_json:
        print_json({"path": str(path)})
        return
    which = shell_word(out) if out else "trained"
    show(printable(f"Saved the weights in {path}"))
    show(printable(f"To test them: kibitz shed grade --weights {which}"))
    if out is None:
        show("To use them, name a bot such as best:weights=trained.")
