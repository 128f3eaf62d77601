"""A game gone through turn by turn, for the plays that were missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kibitz.core.runtime import progress
from kibitz.rummikub.explain.solving import Solution, solve
from kibitz.rummikub.rules.position import Position, rack_cost
from kibitz.rummikub.rules.state import Move
from kibitz.rummikub.rules.tiles import NAMES, Tile, without


@dataclass(frozen=True)
class TurnReview:
    """One turn beside the best move for the `tiles` goal. Holding back can be deliberate."""

    number: int  # from 1
    seat: int
    position: Position
    move: Move
    rack: tuple[Tile, ...]  # as the turn left it, before any draw
    better: Solution | None  # None if the turn was as good as any

    @property
    def played(self) -> tuple[Tile, ...]:
        return without(self.position.rack, self.rack)

    @property
    def missed_tiles(self) -> int:
        return len(self.rack) - len(self.better.rack) if self.better else 0

    @property
    def missed_points(self) -> int:
        points = self.position.rules.points
        return points(self.rack) - points(self.better.rack) if self.better else 0

    @property
    def missed_win(self) -> bool:
        return self.better is not None and not self.better.rack

    def to_json(self) -> dict[str, Any]:
        return {
            "turn": self.number,
            "seat": self.seat,
            "drew": self.move.table is None,
            "played": [NAMES[tile] for tile in self.played],
            "missed_tiles": self.missed_tiles,
            "missed_points": self.missed_points,
            "missed_win": self.missed_win,
            "better": self.better.to_json() if self.better else None,
        }


class Tally(NamedTuple):
    """A seat's turns, how many of them missed something, and how many missed a win."""

    turns: int
    missed: int
    missed_wins: int


@dataclass(frozen=True)
class Review:
    """Each turn of a game beside the best play that it had."""

    turns: tuple[TurnReview, ...]
    seats: tuple[Tally, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "turns": [turn.to_json() for turn in self.turns],
            "seats": [tally._asdict() for tally in self.seats],
        }


def review_turns(positions: Sequence[Position], moves: Sequence[Move], players: int) -> Review:
    """Judge each move, given what its player faced. Seats take turns from 0."""
    turns = []
    with progress.task("Reviewing the game", total=len(moves)) as advance:
        for index, (position, move) in enumerate(zip(positions, moves, strict=True)):
            rack = position.rack if move.table is None else position.rack_after(move.table)
            best = solve(position, least_change=False).rack
            rules = position.rules
            missed = rack_cost(best, "tiles", rules) < rack_cost(rack, "tiles", rules)
            better = solve(position) if missed else None
            turns.append(TurnReview(index + 1, index % players, position, move, rack, better))
            advance(1)
    return Review(tuple(turns), tuple(_tally(turns[seat::players]) for seat in range(players)))


def _tally(turns: Sequence[TurnReview]) -> Tally:
    missed = [turn for turn in turns if turn.better]
    return Tally(len(turns), len(missed), sum(turn.missed_win for turn in missed))
