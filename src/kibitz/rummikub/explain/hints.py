"""Hints in grades, for those who want to find the move themselves."""

from dataclasses import dataclass
from typing import Any

from kibitz.core.errors import check_range
from kibitz.rummikub.explain.solving import Solution, solve
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.tiles import NAMES, write_tiles

GRADES = 3


@dataclass(frozen=True)
class Hint:
    """Grade 1 says whether a move exists; grade 2, with which tiles; grade 3 gives the steps."""

    grade: int
    solution: Solution

    def to_json(self) -> dict[str, Any]:
        """Holds no more than the grade gives away."""
        fields = {"grade": self.grade, "can_play": not self.solution.draws, "text": str(self)}
        if self.grade >= 2:
            fields["played"] = [NAMES[tile] for tile in self.solution.played]
        return fields | (self.solution.to_json() if self.grade == GRADES else {})

    def __str__(self) -> str:
        if self.solution.draws or self.grade == GRADES:
            return str(self.solution)
        if self.grade == 1:
            return "You can play." if self.solution.position.opened else "You can open."
        if not self.solution.played:
            return "You can play."
        return f"You can play {write_tiles(self.solution.played)}."


def hint(position: Position, grade: int = 1, goal: str = "tiles") -> Hint:
    """A nudge towards the best move.

    >>> print(hint(Position("k4 b4 r9", "r1-4"), grade=2))
    You can play k4 b4.
    """
    check_range("a hint's grade", grade, 1, GRADES)
    return Hint(grade, solve(position, goal))
