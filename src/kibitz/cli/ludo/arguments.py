"""The options that Ludo's commands share."""

from typing import Annotated

import typer

Figures = Annotated[
    str | None,
    typer.Option(
        metavar="PLACES",
        help="Each player's figures in turn order, parted by /. A place is the progress from "
        "that player's start square, 0; the yard is -1 or y.",
    ),
]
