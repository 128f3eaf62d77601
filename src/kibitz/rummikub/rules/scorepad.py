"""The score pad of a match: several rounds between the same players."""

from collections.abc import Sequence
from dataclasses import dataclass

from typing_extensions import TypedDict

from kibitz.core.game import winners

MOST_ROUNDS = 100


class ScorePadJson(TypedDict):
    players: list[str]
    scores: list[list[float]]
    totals: list[float]
    leaders: list[int]


@dataclass(frozen=True)
class ScorePad:
    """The highest total leads, and each round is started by the next player.

    >>> pad = ScorePad(("Ada", "Bo")).after([12, -12])
    >>> pad.seating, pad.after([20, -20]).totals
    ((1, 0), [-8, 8])
    """

    players: tuple[str, ...]
    scores: tuple[tuple[float, ...], ...] = ()  # for each finished round, by player

    @property
    def totals(self) -> list[float]:
        return [sum(row[player] for row in self.scores) for player in range(len(self.players))]

    @property
    def leaders(self) -> list[int]:
        return winners(self.totals)

    @property
    def seating(self) -> tuple[int, ...]:
        """The player in each seat of the next round."""
        return seating(len(self.scores), len(self.players))

    def after(self, scores: Sequence[float]) -> "ScorePad":
        """The pad with one more round, whose scores are by seat."""
        row = tuple(score for _, score in sorted(zip(self.seating, scores, strict=True)))
        return ScorePad(self.players, (*self.scores, row))

    def to_json(self) -> ScorePadJson:
        return {
            "players": list(self.players),
            "scores": list(map(list, self.scores)),
            "totals": self.totals,
            "leaders": self.leaders,
        }


def seating(rounds_played: int, players: int) -> tuple[int, ...]:
    return tuple((rounds_played + seat) % players for seat in range(players))
