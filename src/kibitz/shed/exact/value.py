"""What a position or a move is worth.

The solvers hold a value as one number, its **score**: `WIN - p` for a win in `p` plies, the
negative of that for a loss, and 0 for a draw. The mover always wants the higher score.
"""

from dataclasses import dataclass
from functools import total_ordering
from typing import Any, Literal

from kibitz.core.native.jit import portable

WIN = 30_000

Outcome = Literal["win", "draw", "loss"]


@total_ordering
@dataclass(frozen=True, slots=True)
class Value:
    """A result for the player to move, and how many moves the winner still makes.

    The distance is None for a draw, and when only the outcome was solved. Better is greater:

    >>> Value("win", 3) > Value("win", 9) > Value("draw") > Value("loss", 9) > Value("loss", 3)
    True
    """

    result: Outcome
    distance: int | None = None

    @staticmethod
    def of(score: int, outcome_only: bool = False) -> "Value":
        """The value that a solver's score stands for."""
        if score == 0:
            return Value("draw")
        distance = None if outcome_only else (WIN - abs(score)) // 2
        return Value("win" if score > 0 else "loss", distance)

    @property
    def sign(self) -> int:
        """1 for a win, 0 for a draw, -1 for a loss."""
        return (self.result == "win") - (self.result == "loss")

    @property
    def score(self) -> int:
        """The value as one number, higher for better."""
        plies = 0 if self.distance is None else 2 * self.distance + (self.result == "loss")
        return self.sign * (WIN - plies)

    def to_json(self) -> dict[str, Any]:
        """The result and the distance."""
        return {"result": self.result, "distance": self.distance}

    def __lt__(self, other: "Value") -> bool:
        return self.score < other.score

    def __str__(self) -> str:
        return self.result if self.distance is None else f"{self.result} in {self.distance}"


def points(value: Value) -> float:
    return (value.sign + 1) / 2


@portable
def of_move(score: int) -> int:
    """The score of a move, from the score of the position that it leaves to the other player."""
    return max(-1, min(score, 1)) - score
