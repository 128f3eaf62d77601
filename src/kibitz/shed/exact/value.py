"""What a position or a move is worth.

The solvers hold a value as one number, its **score**: `WIN - p` for a win in `p` plies, the
negative of that for a loss, and 0 for a draw. The mover always wants the higher score.
Without its distance a score is an **outcome**, and takes two bits.
"""

from dataclasses import dataclass
from functools import total_ordering
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.native.jit import kernel, portable

WIN = 30_000
# Under normal play a game can end on the loser's turn. It is scored as if the loser had one more
# move, so that a win always takes an even number of plies, half of them the winner's.
LOSS = 1 - WIN
DRAWN, WON, LOST = range(3)
SCORE_OF = np.array([0, WIN, -WIN, 0], np.int16)
_SCORES_IN = SCORE_OF[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3]  # by byte

Outcome = Literal["win", "draw", "loss"]
_OPPOSITE: dict[Outcome, Outcome] = {"win": "loss", "draw": "draw", "loss": "win"}


class ValueJson(TypedDict):
    result: Outcome
    distance: int | None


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

    def to_json(self) -> ValueJson:
        """The result and the distance."""
        return {"result": self.result, "distance": self.distance}

    def __lt__(self, other: "Value") -> bool:
        return self.score < other.score

    def __str__(self) -> str:
        return self.result if self.distance is None else f"{self.result} in {self.distance}"


def for_other_player(value: Value) -> Value:
    return Value(_OPPOSITE[value.result], value.distance)


def points(value: Value) -> float:
    return (value.sign + 1) / 2


@portable
def of_move(score: int) -> int:
    """The score of a move, from the score of the position that it leaves to the other player."""
    return max(-1, min(score, 1)) - score


def as_stored(scores: NDArray[np.int16], outcome_only: bool) -> NDArray[Any]:
    """Scores as a table holds them."""
    if not outcome_only:
        return scores
    _pack_outcomes(scores, packed := np.empty(len(scores) // 4, np.uint8))
    return packed


@kernel
def _pack_outcomes(scores: NDArray[np.int16], packed: NDArray[np.uint8]) -> None:
    """Four scores to a byte, the first in its lowest bits."""
    for byte in range(len(packed)):
        bits = 0
        for place in range(4):
            score = scores[4 * byte + place]
            bits |= (WON * (score > 0) + LOST * (score < 0)) << 2 * place
        packed[byte] = bits


def unpack_outcomes(packed: NDArray[np.uint8]) -> NDArray[np.int16]:
    return np.ravel(_SCORES_IN.take(packed, axis=0))
