"""A deck on the command line: its name, or a file that holds a partial order."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.core.errors import KibitzError

if TYPE_CHECKING:
    from kibitz.shed.deck import Deck

HELP = "13, 5-3-2, 4-3+trump2/relaxed, tarot, or a JSON file with a partial order."

DeckArgument = Annotated[str, typer.Argument(metavar="DECK", help=HELP)]
OptionalDeck = Annotated[str | None, typer.Argument(metavar="[DECK]", help=HELP)]


def read_deck(text: str) -> "Deck":
    """A deck's name wins over a file of the same name; `./13` is the file."""
    from kibitz.shed.deck import Deck

    try:
        return Deck.parse(text)
    except KibitzError:
        if not os.path.exists(text) and not re.search(r"^[.~/]|\.[a-zA-Z]+$", text):  # noqa: PTH110
            raise
    return Deck.parse(Path(os.path.expanduser(text)))  # noqa: PTH111
