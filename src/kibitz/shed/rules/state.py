"""A game in progress: a position, and as much of the past as the rules for a draw need."""

from dataclasses import dataclass

from kibitz.core.errors import IllegalMoveError
from kibitz.core.native.bits import members
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Position

MOST_MOVES = 1000  # for each player
REPETITIONS = 3


@dataclass(frozen=True, slots=True)
class State:
    """All there is to know of a game. Nothing is hidden, so it is also each player's view."""

    position: Position
    pile: tuple[int, ...]  # from the bottom up
    ply: int = 0
    # Oldest first, since the talon last shrank: nothing before that can come up again.
    earlier: tuple[Position, ...] = ()
    occurrence: int = 1  # how often this position has come up with this seat to move

    @classmethod
    def first(cls, position: Position) -> "State":
        """A game that starts from a position, with seat 0 to move."""
        return cls(position, tuple(members(position.pile)))

    @property
    def seat(self) -> int:
        """Whose turn it is; in a game that was won, the winner."""
        return self.ply % 2

    @property
    def draw(self) -> str | None:
        """Why the game has ended in a draw, if it has."""
        if self.position.is_over:
            return None
        if self.occurrence >= REPETITIONS:
            return "the position has come up for the third time"
        return f"each player has made {MOST_MOVES:,} moves" if self.ply >= 2 * MOST_MOVES else None

    @property
    def is_over(self) -> bool:
        """Whether the game is won or drawn."""
        return self.position.is_over or self.draw is not None

    def play(self, move: int) -> "State":
        """The state after a move."""
        if self.draw:
            raise IllegalMoveError(f"the game is over: {self.draw}")
        after = self.position.play(move)
        earlier = (*self.earlier, self.position) if after.talon == self.position.talon else ()
        repeats = sum(before.hand == after.hand and before == after for before in earlier[-2::-2])
        pile = () if move == PICK_UP else (*self.pile, int(move))
        return State(after, pile, self.ply + 1, earlier, repeats + 1)

    def __str__(self) -> str:
        return str(self.position)

    def _repr_html_(self) -> str:
        return self.position._repr_html_()
