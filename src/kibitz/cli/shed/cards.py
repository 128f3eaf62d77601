"""Cards, positions and values, drawn for the terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from kibitz.cli.output import table
from kibitz.core.bits import members
from kibitz.shed import PICK_UP, Deck, Estimate, Position, Value

SUIT_INKS = "#b3261e", "#1a4fb4", "#1b6e2e", "#8a2aa5", "#006a72", "#8a4b00"
PAPER, TRUMP_PAPER, LOW_PAPER = "#f4f1e8", "#ffd75f", "#c6c6c6"
RESULT_STYLES = {"win": "green", "draw": "yellow", "loss": "red"}


def face(deck: Deck, move: int) -> Text:
    """A card in its suit's colours, or a pick-up."""
    name = deck.notation.name(move)
    return Text(f" {name} ", "bold white on #585858" if move == PICK_UP else _style(name))


def faces(deck: Deck, cards: Iterable[int], lit: int = -1) -> Text:
    """Cards in a row; those not in the mask `lit` are greyed."""
    row = [
        face(deck, card) if lit >> card & 1 else Text(f" {deck.names[card]} ", "#bcbcbc on #444444")
        for card in cards
    ]
    return Text(" ").join(row) if row else Text(" –", "dim")


def layout(
    position: Position,
    labels: Sequence[str] = ("To move", "Opponent"),
    pile: Sequence[int] | None = None,
    flipped: bool = False,
) -> Table:
    """The four places, the mover's hand nearest unless `flipped`. What cannot be played is grey."""
    deck, playable = position.deck, position.playable
    rows = [
        (labels[1], faces(deck, members(position.opponent))),
        ("Talon", faces(deck, members(position.talon), playable)),
        ("Pile", faces(deck, pile or members(position.pile))),
        (labels[0], faces(deck, members(position.hand), playable)),
    ]
    if flipped:
        rows[0], rows[-1] = rows[-1], rows[0]
    grid = table("", "")
    grid.columns[0].no_wrap = True
    for label, cards in rows:
        grid.add_row(Text(label, "dim"), cards)
    return grid


def verdict(value: Value | Estimate) -> Text:
    """A value in words, in the colour of its result."""
    if isinstance(value, Value):
        return Text(str(value), RESULT_STYLES[value.result])
    leaning = "draw" if abs(value.advantage) < 0.3 else "win" if value.advantage > 0 else "loss"
    return Text(str(value), RESULT_STYLES[leaning])


def ranking(deck: Deck, moves: Sequence[tuple[int, Value | Estimate]], note: str = "") -> Table:
    """Moves with their values, and a note beside the first."""
    grid = table("", "", "")
    for rank, (move, value) in enumerate(moves):
        grid.add_row(face(deck, move), verdict(value), Text("" if rank else note, "bold"))
    return grid


def _style(name: str) -> str:
    suit = re.sub(r"[0-9]+$", "", name)
    if suit in ("t", "hj", "s", "lj"):
        return f"bold #1c1c1c on {TRUMP_PAPER if suit in ('t', 'hj') else LOW_PAPER}"
    lettered = len(suit) == 1 and suit != name
    ink = SUIT_INKS[(ord(suit) - ord("a")) % len(SUIT_INKS)] if lettered else "#1c1c1c"
    return f"bold {ink} on {PAPER}"
