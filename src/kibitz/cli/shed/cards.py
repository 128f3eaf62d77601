"""Cards, positions and values, drawn for the terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from kibitz.cli.output import console, table
from kibitz.core.native.bits import members
from kibitz.shed import PICK_UP, Deck, Estimate, Position, Value
from kibitz.shed.rules.state import Phase

SUIT_INKS = "#b3261e", "#1a4fb4", "#1b6e2e", "#8a2aa5", "#006a72", "#8a4b00"
PAPER, TRUMP_PAPER, LOW_PAPER = "#e4e4e4", "#ffd75f", "#afd7d7"  # each shows on black and white
GREYED, PICK_UP_STYLE = "#808080", "bold #ffffff on #5f5f87"
HAND_INDENT = 24  # columns left for what stands beside a hand
RESULT_STYLES = {"win": "green", "draw": "yellow", "loss": "red"}


def face(deck: Deck, move: int) -> Text:
    """A card in its suit's colours, or a pick-up."""
    name = deck.name(move)
    return Text.styled(f" {name} ", PICK_UP_STYLE if move == PICK_UP else _style(name))


def faces(deck: Deck, cards: Iterable[int], indent: int, lit: int = -1) -> Text:
    """Cards in rows that fit beside `indent` columns. Those not in the mask `lit` are greyed."""
    room, rows = console().width - indent, [Text()]
    for card in cards:
        drawn = (
            face(deck, card) if lit >> card & 1 else Text.styled(f" {deck.names[card]} ", GREYED)
        )
        if rows[-1] and rows[-1].cell_len + drawn.cell_len >= room:
            rows.append(Text())
        rows[-1].append_text(drawn).append(" ")
    return Text("\n").join(rows) if rows[0] else Text(" –", "dim")


def move_face(deck: Deck, phase: Phase | None, move: int) -> Text:
    """A move, which in split and choose is a whole hand."""
    return faces(deck, members(move), HAND_INDENT) if phase else face(deck, move)


def layout(
    position: Position,
    labels: Sequence[str] = ("To move", "Opponent"),
    pile: Sequence[int] | None = None,
    flipped: bool = False,
) -> Table:
    """The four places, the mover's hand nearest unless `flipped`. Barred cards are faint."""
    deck, playable = position.deck, position.playable
    indent = 2 + max(map(cell_len, ("Talon", *labels)))
    rows = [
        (labels[1], faces(deck, members(position.opponent), indent)),
        ("Talon", faces(deck, members(position.talon), indent, playable)),
        ("Pile", faces(deck, pile or members(position.pile), indent)),
        (labels[0], faces(deck, members(position.hand), indent, playable)),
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


def ranking(
    deck: Deck,
    moves: Sequence[tuple[int, Value | Estimate]],
    note: str = "",
    phase: Phase | None = None,
) -> Table:
    """Moves with their values, and a note beside the first."""
    grid = table("", "", "")
    for rank, (move, value) in enumerate(moves):
        grid.add_row(
            move_face(deck, phase, move), verdict(value), Text("" if rank else note, "bold")
        )
    return grid


def _style(name: str) -> str:
    suit = re.sub(r"[0-9]+$", "", name)
    if suit in ("t", "hj", "s", "lj"):
        return f"bold #1c1c1c on {TRUMP_PAPER if suit in ('t', 'hj') else LOW_PAPER}"
    lettered = len(suit) == 1 and suit != name
    ink = SUIT_INKS[(ord(suit) - ord("a")) % len(SUIT_INKS)] if lettered else "#1c1c1c"
    return f"bold {ink} on {PAPER}"
