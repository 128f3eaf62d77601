"""Decks and positions on the command line. A deck is a name, or a file with a partial order."""

import os
import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kibitz.core.errors import KibitzError

if TYPE_CHECKING:
    from kibitz.shed.rules.position import Deck

HELP = "13, 5-3-2, 4-3+trump2/relaxed, 9/normal, tarot, or a JSON file with a partial order."

DeckArgument = Annotated[str, typer.Argument(metavar="DECK", help=HELP)]
OptionalDeck = Annotated[str | None, typer.Argument(metavar="DECK", help=HELP)]
Hand = Annotated[
    str | None, typer.Option(metavar="CARDS", help="The mover's cards, such as 1,3 or 1..5,N-1.")
]
Opponent = Annotated[
    str | None, typer.Option(metavar="CARDS", help="The other player's cards, or `rest`.")
]
Pile = Annotated[
    str | None,
    typer.Option(metavar="CARDS", help="From the bottom up. Cards not named are in the talon."),
]
Effort = Annotated[
    int | None, typer.Option(metavar="N", help="How long to search, 1 to 100; 10 if not given.")
]
Moves = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Moves to play first; X is a pick-up.")
]
Decks = Annotated[
    list[str] | None,
    typer.Argument(metavar="DECK", help="Decks to solve and use; a usual set if none."),
]
Positions = Annotated[int | None, typer.Option(metavar="N", help="How many from each deck.")]
OutcomeOnly = Annotated[
    bool, typer.Option("--outcome-only", help="No distances; reaches larger decks.")
]


def read_deck(text: str) -> "Deck":
    """A deck's name wins over a file of the same name; `./13` is the file."""
    from kibitz.core.files.storage import from_home
    from kibitz.shed.rules.position import Deck

    try:
        return Deck.parse(text)
    except KibitzError:
        if not os.path.exists(text) and not re.search(r"^[.~/]|\.[a-zA-Z]+$", text):  # noqa: PTH110
            raise
    return Deck.parse(from_home(text))


def read_decks(texts: list[str] | None) -> "list[Deck] | None":
    return [read_deck(text) for text in texts] if texts else None


def open_deck(fields: dict[str, Any]) -> dict[str, Any]:
    """A question's fields, with the content of a deck's file in place of its name."""
    deck = fields.get("deck")
    return fields | {"deck": read_deck(deck).spec} if isinstance(deck, str) else fields
