"""A deck, where its cards are, and the rules of a move.

Cards are numbered from 0 so that each comes after all the cards that it beats, and a set of cards
is a bit mask. That serves for the pile too: under either rule, what may follow depends on which
cards it holds and not on their order.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from html import escape
from os import PathLike
from typing import Any, TypeAlias

from typing_extensions import TypedDict

from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.core.files.formats import load_json
from kibitz.core.files.strict_json import parse_object
from kibitz.core.native.bits import members
from kibitz.core.text import tidy
from kibitz.shed.rules.notation import PICK_UP, notation_of
from kibitz.shed.rules.orders import Rule, read_order
from kibitz.shed.rules.suits import order_of_suits, read_name

Cards: TypeAlias = str | Iterable[str | int]
DeckLike: TypeAlias = "Deck | str | int | Mapping[str, Any] | PathLike[str]"

PLACES = "hand", "opponent", "pile", "talon"


@dataclass(frozen=True, repr=False)
class Deck:
    """The cards, which beats which, the pile's rule and the goal. Make one with `parse`.

    >>> deck = Deck.parse("2 - 1 - (1) / Relaxed")
    >>> deck.spec, deck.names
    ('2-1+low1/relaxed', ('s1', 'a1', 'a2', 'b1'))
    """

    spec: str  # names no file, and `parse` reads it back as this deck
    names: tuple[str, ...] = field(compare=False)
    below: tuple[int, ...] = field(compare=False)  # for each card, the cards that it beats
    rule: Rule = field(compare=False)
    normal_play: bool = field(default=False, compare=False)  # shedding one's last card wins

    @staticmethod
    def parse(deck: DeckLike) -> "Deck":
        """A deck from its name, or from a partial order as a mapping, JSON text or a path.

        Only a `PathLike` is ever opened.
        """
        if isinstance(deck, Deck):
            return deck
        if isinstance(deck, PathLike):
            return Deck(*read_order(load_json(deck)))
        if isinstance(deck, Mapping):
            return Deck(*read_order(deck))
        return _from_text(str(deck))

    @cached_property
    def size(self) -> int:
        """How many cards there are."""
        return len(self.names)

    @cached_property
    def cards(self) -> int:
        """Every card, as a mask."""
        return (1 << self.size) - 1

    @cached_property
    def above(self) -> tuple[int, ...]:
        """For each card, the cards that beat it."""
        return tuple(
            sum(1 << other for other, beaten in enumerate(self.below) if beaten >> card & 1)
            for card in range(self.size)
        )

    @cached_property
    def is_one_suit(self) -> bool:
        """Whether every two cards compare, as in `13` or `6+trump2`. The rules then coincide."""
        return all(beaten == (1 << card) - 1 for card, beaten in enumerate(self.below))

    def name(self, move: int) -> str:
        """A move as text: the card's name, or `X` for `PICK_UP`."""
        return notation_of(self.names).name(move)

    def move(self, name: str) -> int:
        """The move that a text names, legal or not."""
        return notation_of(self.names).move(name)

    def named(self, cards: int) -> list[str]:
        """The names of the cards in a mask, lowest first."""
        return [self.names[card] for card in members(cards)]

    def allowed(self, pile: int) -> int:
        """The cards that may be played on a pile."""
        if pile and self.rule == "strict":
            return self.above[pile.bit_length() - 1]
        barred = pile
        for card in members(pile):
            barred |= self.below[card]
        return self.cards & ~barred

    def start(self) -> "Position":
        """Every card in the talon."""
        return Position(self, 0, 0, 0, self.cards)

    def position(self, hand: Cards = (), opponent: Cards = (), pile: Cards = ()) -> "Position":
        """A position from the names of cards: the pile from the bottom up, the rest in the talon.

        `1..5` is a range, `N-1` the second highest card, and a hand may be the `rest`.

        >>> print(Deck.parse(5).position("2, 5", [1], pile=["3"]))
        hand 2 5 | opponent 1 | pile 3 | talon 4
        >>> print(Deck.parse(7).position("1..3, N-1", "rest"))
        hand 1 2 3 6 | opponent 4 5 7
        """
        places = {"the hand": hand, "the opponent's hand": opponent, "the pile": pile}
        notation, masks, rest = notation_of(self.names), dict.fromkeys(places, 0), None
        for place, given in places.items():
            names = [given] if isinstance(given, str) else list(map(str, given))
            if notation.is_rest(names):
                if rest or place == "the pile":
                    raise KibitzError("only one of the two hands can be the 'rest'")
                rest, names = place, []
            for card in notation.cards(names):
                if first := next((p for p in masks if masks[p] >> card & 1), None):
                    where = f"twice in {place}" if first == place else f"in {first} and in {place}"
                    raise KibitzError(f"the card {quote(self.names[card])} is {where}")
                if place == "the pile" and not self.allowed(masks[place]) >> card & 1:
                    raise KibitzError(
                        f"the {self.rule} rule cannot put {quote(self.names[card])} on that pile: "
                        f"{_why_barred(self, card, masks[place])}; list it from the bottom up"
                    )
                masks[place] |= 1 << card
        if rest:
            masks[rest] = self.cards - sum(masks.values())
        held, opposed, piled = masks.values()
        return Position(self, held, opposed, piled, self.cards & ~(held | opposed | piled))

    def __str__(self) -> str:
        if self.spec[0] != "{":
            return self.spec
        return f"a {self.rule} order of {self.size} cards" + " under normal play" * self.normal_play

    def __repr__(self) -> str:
        return f"Deck.parse({self.spec!r})"


class PositionJson(TypedDict):
    hand: list[str]
    opponent: list[str]
    pile: list[str]
    talon: list[str]


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """The four places that a card can be in, as the player to move sees them.

    >>> print(Deck.parse("6").start().after("1 - 4, X - 2"))
    hand 1 4 | pile 2 | talon 3 5 6
    """

    deck: Deck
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
        """Whether the game has been won: by the player to move, unless `is_lost`."""
        if self.talon:
            return False
        return not (
            self.hand and self.opponent if self.deck.normal_play else self.hand or self.pile
        )

    @property
    def is_lost(self) -> bool:
        """Whether the other player has won by shedding their last card, under normal play."""
        return self.deck.normal_play and not (self.opponent or self.talon)

    @property
    def playable(self) -> int:
        """The cards that the mover may play."""
        if self.deck.normal_play and self.is_over:
            return 0
        return (self.hand | self.talon) & self.deck.allowed(self.pile)

    def moves(self) -> list[int]:
        """The legal moves: cards from the lowest up, then `PICK_UP`."""
        if self.deck.normal_play and self.is_over:
            return []
        return [*members(self.playable), *([PICK_UP] if self.pile else [])]

    def play(self, move: int) -> "Position":
        """The position after a move, as the other player sees it."""
        deck, hand, pile, talon = self.deck, self.hand, self.pile, self.talon
        if not hasattr(move, "__index__") or not PICK_UP <= move < deck.size:
            raise IllegalMoveError(f"{quote(move)} is not a move: use a card's number, or PICK_UP")
        if move == PICK_UP and pile and not (deck.normal_play and self.is_over):
            return Position(deck, self.opponent, hand | pile, 0, talon)
        if move != PICK_UP and (card := 1 << int(move)) & self.playable:
            return Position(deck, self.opponent, hand & ~card, pile | card, talon & ~card)
        raise IllegalMoveError(self._why_illegal(int(move)))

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

    def to_json(self) -> PositionJson:
        """The names of the cards in each place, lowest first."""
        hand, opponent, pile, talon = (self.deck.named(getattr(self, place)) for place in PLACES)
        return {"hand": hand, "opponent": opponent, "pile": pile, "talon": talon}

    def __str__(self) -> str:
        places = ((place, self.deck.named(getattr(self, place))) for place in PLACES)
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
            + "".join(card.format(escape(name)) for name in self.deck.named(getattr(self, place)))
            + "</td></tr>"
            for place in ("opponent", "talon", "pile", "hand")
        )
        return f"<table>{''.join(rows)}</table>"

    def _why_illegal(self, move: int) -> str:
        if self.is_over:
            return "the game is over"
        if move == PICK_UP:
            return "an empty pile cannot be picked up"
        name = self.deck.names[move]
        if self.opponent >> move & 1:
            return f"{name} is in the opponent's hand"
        if self.pile >> move & 1:
            return f"{name} is already in the pile"
        return _why_barred(self.deck, move, self.pile)


@lru_cache(maxsize=64)
def allowed_on_each(deck: Deck) -> tuple[int, ...]:
    """For each card, those that may follow it. A pile allows what all its cards do."""
    return tuple(deck.allowed(1 << card) for card in range(deck.size))


def deal_of(deck: Deck, hand: int) -> Position:
    """The deal in which the leader holds `hand`."""
    return Position(deck, hand, deck.cards ^ hand, 0, 0)


def _why_barred(deck: Deck, card: int, pile: int) -> str:
    """Why a pile does not allow a card."""
    if deck.rule == "strict":
        return f"{deck.names[card]} does not beat {deck.names[pile.bit_length() - 1]}"
    return f"{deck.names[card]} is lower than {deck.named(pile & deck.above[card])[-1]}"


@lru_cache(maxsize=64)
def _from_text(text: str) -> Deck:
    if tidy(text).startswith("{"):
        return Deck(*read_order(parse_object(text.lstrip("\ufeff"), "the deck")))
    return Deck(*order_of_suits(read_name(text)))
