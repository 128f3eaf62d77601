"""The score pad of a match: several rounds between the same players."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from typing_extensions import TypedDict

from kibitz.core.game import winners

MOST_ROUNDS = 100

# Leaflets differ on who wins a match: the highest total, or whoever has won the most rounds.
Winner = Literal["total", "rounds"]


class ScorePadJson(TypedDict):
    players: list[str]
    scores: list[list[float]]
    totals: list[float]
    won: list[int]
    leaders: list[int]


@dataclass(frozen=True)
class ScorePad:
    """The scores so far. Each round is started by the next player.

    >>> pad = ScorePad(("Ada", "Bo")).after([12, -12])
    >>> pad.seating, pad.after([20, -20]).totals
    ((1, 0), [-8, 8])
    """

    players: tuple[str, ...]
    scores: tuple[tuple[float, ...], ...] = ()  # for each finished round, by player
    winner: Winner = "total"

    @property
    def totals(self) -> list[float]:
        return [sum(row[player] for row in self.scores) for player in range(len(self.players))]

    @property
    def won(self) -> list[int]:
        """How many rounds each player has won. A shared win counts for all who share it."""
        wins = [player for row in self.scores for player in winners(row)]
        return [wins.count(player) for player in range(len(self.players))]

    @property
    def leaders(self) -> list[int]:
        """Where the rounds won decide, the totals break a tie."""
        totals = self.totals
        if self.winner == "total":
            return winners(totals)
        most = winners(self.won)
        return [most[best] for best in winners([totals[player] for player in most])]

    @property
    def seating(self) -> tuple[int, ...]:
        """The player in each seat of the next round."""
        return seating(len(self.scores), len(self.players))

    def after(self, scores: Sequence[float]) -> "ScorePad":
        """The pad with one more round, whose scores are by seat."""
        row = tuple(score for _, score in sorted(zip(self.seating, scores, strict=True)))
        return replace(self, scores=(*self.scores, row))

    def to_json(self) -> ScorePadJson:
        return {
            "players": list(self.players),
            "scores": list(map(list, self.scores)),
            "totals": self.totals,
            "won": self.won,
            "leaders": self.leaders,
        }


def seating(rounds_played: int, players: int) -> tuple[int, ...]:
    return tuple((rounds_played + seat) % players for seat in range(players))
