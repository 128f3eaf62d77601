"""Where the cards are, and the rules of a move.

A set of cards is a bit mask. That serves for the pile too: under either rule, what may follow
depends on which cards it holds and not on their order.
"""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.core.native.bits import members
from kibitz.shed.rules.notation import PICK_UP, notation_of

if TYPE_CHECKING:
    from kibitz.shed.rules.deck import Deck

PLACES = "hand", "opponent", "pile", "talon"


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """The four places that a card can be in, as the player to move sees them.

    >>> from kibitz.shed.rules.deck import Deck
    >>> print(Deck.parse("6").start().after("1 - 4, X - 2"))
    hand 1 4 | pile 2 | talon 3 5 6
    """

    deck: "Deck"
    hand: int
    opponent: int
    pile: int
    talon: int

    def __post_init__(self) -> None:
        total = self.hand + self.opponent + self.pile + self.talon
        if not total == self.hand | self.opponent | self.pile | self.talon == self.deck.cards:
            raise KibitzError("every card of the deck must be in exactly one place")

    @property
    def is_over(self) -> bool:
        """Whether the player to move has won."""
        return not (self.hand or self.pile or self.talon)

    @property
    def playable(self) -> int:
        """The cards that the mover may play."""
        return (self.hand | self.talon) & self.deck.allowed(self.pile)

    def moves(self) -> list[int]:
        """The legal moves: cards from the lowest up, then `PICK_UP`."""
        return [*members(self.playable), *([PICK_UP] if self.pile else [])]

    def play(self, move: int) -> "Position":
        """The position after a move, as the other player sees it."""
        deck, hand, pile, talon = self.deck, self.hand, self.pile, self.talon
        if not hasattr(move, "__index__") or not PICK_UP <= move < deck.size:
            raise IllegalMoveError(f"{quote(move)} is not a move: use a card's number, or PICK_UP")
        if move == PICK_UP and pile:
            return Position(deck, self.opponent, hand | pile, 0, talon)
        if move != PICK_UP and (card := 1 << int(move)) & self.playable:
            return Position(deck, self.opponent, hand & ~card, pile | card, talon & ~card)
        raise IllegalMoveError(self._objection(int(move)))

    def after(self, moves: str) -> "Position":
        """The position after moves such as `3 - X, 1`."""
        position = self
        for number, move in enumerate(notation_of(self.deck.names).moves(moves), 1):
            try:
                position = position.play(move)
            except IllegalMoveError as error:
                name = quote(self.deck.name(move))
                raise IllegalMoveError(f"move {number}, {name}, is illegal: {error}") from None
        return position

    def to_json(self) -> dict[str, list[str]]:
        """The names of the cards in each place, lowest first."""
        return {place: self.deck.named(getattr(self, place)) for place in PLACES}

    def __str__(self) -> str:
        places = self.to_json().items()
        return " | ".join(f"{place} {' '.join(cards)}" for place, cards in places if cards)

    def __repr__(self) -> str:
        return f"<Position of {quote(self.deck.spec)}: {self}>"

    def _repr_html_(self) -> str:
        card = (
            '<span style="display:inline-block;min-width:1.4em;margin:2px;padding:.5em .3em;'
            'border:1px solid #888;border-radius:4px;text-align:center">{}</span>'
        )
        rows = (
            f'<tr><th>{place}</th><td style="text-align:left">'
            + "".join(card.format(escape(name)) for name in self.to_json()[place])
            + "</td></tr>"
            for place in ("opponent", "talon", "pile", "hand")
        )
        return f"<table>{''.join(rows)}</table>"

    def _objection(self, move: int) -> str:
        if self.is_over:
            return "the game is over"
        if move == PICK_UP:
            return "an empty pile cannot be picked up"
        name = self.deck.names[move]
        if self.opponent >> move & 1:
            return f"{name} is in the opponent's hand"
        if self.pile >> move & 1:
            return f"{name} is already in the pile"
        return objection(self.deck, move, self.pile)


def objection(deck: "Deck", card: int, pile: int) -> str:
    """Why a pile does not allow a card."""
    if deck.rule == "strict":
        return f"{deck.names[card]} does not beat {deck.names[pile.bit_length() - 1]}"
    return f"{deck.names[card]} is lower than {deck.named(pile & deck.above[card])[-1]}"
