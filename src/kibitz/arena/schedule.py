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
    teams: tuple[tuple[int, ...], ...]  # the seats of each; in most games a team is one seat
    seed: int
    whole_teams: bool = True  # a bot takes all the seats of a team; else it takes one seat
    gauntlet: bool = False  # the first bot meets each of the others, who fills the other seats

    @cached_property
    def team_of(self) -> NDArray[np.int64]:
        """By seat."""
        by_seat = {seat: team for team, seats in enumerate(self.teams) for seat in seats}
        return np.array([by_seat[seat] for seat in sorted(by_seat)])

    @property
    def seats(self) -> int:
        return len(self.team_of)

    @property
    def rated(self) -> list[int]:
        """One seat for each bot of a lineup, so that a game counts once for it."""
        return [seats[0] for seats in self.teams] if self.whole_teams else list(range(self.seats))

    @cached_property
    def seatings(self) -> list[tuple[int, ...]]:
        """The bot in each seat, for each game of a deal."""
        size = len(self.rated)
        places = self.team_of.tolist() if self.whole_teams else range(size)
        duels = ((0, *[rival] * (size - 1)) for rival in range(1, self.bots))
        return [
            tuple(lineup[place - turn] for place in places)
            for lineup in (duels if self.gauntlet else combinations(range(self.bots), size))
            for turn in range(size)
        ]

    @property
    def per_deal(self) -> int:
        return len(self.seatings)

    def seed_of(self, game: int) -> int:
        return derive(self.seed, game // self.per_deal)

    def seating_of(self, game: int) -> tuple[int, ...]:
        return self.seatings[game % self.per_deal]

    def seated(self, games: range) -> NDArray[np.int64]:
        """The bot in each seat of each game."""
        return np.array(self.seatings)[np.arange(games.start, games.stop) % self.per_deal]
