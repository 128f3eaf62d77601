"""A game in progress: a position, and as much of the past as the rules for a draw need.

Under **split and choose**, two phases come before the first card. In both a move is a hand, as a
mask: seat 0 names the hand that will lead, and seat 1 then names the hand that it takes.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from kibitz.core.errors import IllegalMoveError, quote
from kibitz.core.native.bits import members
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Deck, Position, deal_of

MOST_MOVES = 1000  # for each player
REPETITIONS = 3

Phase = Literal["split", "choose"]


@dataclass(frozen=True, slots=True)
class State:
    """All there is to know of a game. Nothing is hidden, so it is also each player's view."""

    position: Position
    pile: tuple[int, ...]  # from the bottom up
    ply: int = 0
    # Oldest first, since the talon last shrank: nothing before that can come up again.
    earlier: tuple[Position, ...] = ()
    occurrence: int = 1  # how often this position has come up with this seat to move
    leader: int = 0  # the seat that moves at ply 0
    phase: Phase | None = None

    @classmethod
    def first(cls, position: Position) -> "State":
        """A game that starts from a position, with seat 0 to move."""
        return cls(position, tuple(members(position.pile)))

    @property
    def seat(self) -> int:
        """Whose turn it is, or would be."""
        return 1 if self.phase == "choose" else (self.leader + self.ply) % 2

    @property
    def winner(self) -> int | None:
        """The seat that has won, if one has."""
        return self.seat ^ self.position.is_lost if self.position.is_over else None

    @property
    def draw(self) -> str | None:
        """Why the game has ended in a draw, if it has."""
        if self.position.is_over:
            return None
        if self.occurrence >= REPETITIONS:
            return "the position has come up for the third time"
        return f"each player has made {MOST_MOVES:,} moves" if self.plies_left <= 0 else None

    @property
    def is_over(self) -> bool:
        """Whether the game is won or drawn."""
        return self.position.is_over or self.draw is not None

    @property
    def plies_left(self) -> int:
        """Until the move limit draws the game."""
        return 2 * MOST_MOVES - self.ply

    def dead_ends(self) -> list[tuple[Position, bool]]:
        """The positions that draw if they come up once more, each with whether this seat had it."""
        line = [self.position, *reversed(self.earlier)]
        seen = Counter((position, ago % 2 == 0) for ago, position in enumerate(line))
        return [visit for visit, times in seen.items() if times >= REPETITIONS - 1]

    def play(self, move: int) -> "State":
        """The state after a move."""
        if self.phase:
            return self._play_hand(move)
        if self.draw:
            raise IllegalMoveError(f"the game is over: {self.draw}")
        after = self.position.play(move)
        earlier = (*self.earlier, self.position) if after.talon == self.position.talon else ()
        repeats = sum(before.hand == after.hand and before == after for before in earlier[-2::-2])
        pile = () if move == PICK_UP else (*self.pile, int(move))
        return State(after, pile, self.ply + 1, earlier, repeats + 1, self.leader)

    def _play_hand(self, hand: int) -> "State":
        position, deck = self.position, self.position.deck
        if not hasattr(hand, "__index__") or not 0 <= hand <= deck.cards:
            raise IllegalMoveError(f"{quote(hand)} is not a hand: give its cards as a mask")
        if self.phase == "split":
            if hand in (0, deck.cards):
                raise IllegalMoveError("each hand needs at least one card")
            return State(deal_of(deck, int(hand)), (), phase="choose")
        if hand not in (position.hand, position.opponent):
            raise IllegalMoveError("take one of the two hands, as it is")
        return State(position, (), leader=int(hand == position.hand))

    def __str__(self) -> str:
        return str(self.position)

    def _repr_html_(self) -> str:
        return self.position._repr_html_()


def as_state(where: Position | State) -> State:
    """A position alone stands for a game that starts there."""
    return where if isinstance(where, State) else State.first(where)


def write_move(deck: Deck, phase: Phase | None, move: int) -> str:
    return ", ".join(deck.named(move)) if phase else deck.name(move)


def read_move(state: State, text: str) -> int:
    """A hand that is taken may be named by any of its cards."""
    position = state.position
    if not state.phase:
        return position.deck.move(text)
    cards = position.deck.position(hand=text).hand
    hands = (position.hand, position.opponent) if state.phase == "choose" and cards else ()
    return next((hand for hand in hands if not cards & ~hand), cards)
