"""Who plays game number n, in which seats, with which seed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import derive


@dataclass(frozen=True)
class Schedule:
    """Games go deal by deal, so a run of any length is balanced but for its last deal."""

    bots: int
    seats: int
    seed: int

    @cached_property
    def seatings(self) -> list[tuple[int, ...]]:
        """The bot in each seat, for each game of a deal."""
        lineups = combinations(range(self.bots), self.seats)
        return [lineup[-turn:] + lineup[:-turn] for lineup in lineups for turn in range(self.seats)]

    @property
    def per_deal(self) -> int:
        return len(self.seatings)

    def seed_of(self, game: int) -> int:
        return derive(self.seed, game // self.per_deal)

    def seating_of(self, game: int) -> tuple[int, ...]:
        return self.seatings[game % self.per_deal]

    def seeds(self, games: range) -> list[int]:
        """The seed of each deal among games that begin with a deal's first."""
        return [self.seed_of(game) for game in games[:: self.per_deal]]

    def seated(self, games: range) -> NDArray[np.int64]:
        """The bot in each seat of each game."""
        return np.array(self.seatings)[np.arange(games.start, games.stop) % self.per_deal]
