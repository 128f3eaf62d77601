"""A table played against itself, to check it, and against the bots, to measure them.

What a bot's moves give away in a game, by the table, is on average exactly what it falls short of
perfect play. That varies far less than who wins, so it measures even a near-perfect bot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.chance import check_seed, derive
from kibitz.core.errors import check_range, pick
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import in_threads, require_memory
from kibitz.core.stats import Estimate, mean, proportion
from kibitz.ludo.bots.players import BOTS, seat
from kibitz.ludo.exact.rows import code_of, streaks
from kibitz.ludo.exact.table import Table
from kibitz.ludo.research.table_playout import NOBODY, PLACES, LoadedTable, play_games
from kibitz.ludo.rules.engine import MOST_MOVES
from kibitz.ludo.rules.notation import words
from kibitz.ludo.rules.position import Position, array_of

MOST_GAMES = 10_000_000
BATCH = 200  # games to a kernel call


class EstimateJson(TypedDict):
    value: float
    low: float
    high: float


class MatchupJson(TypedDict):
    bot: str
    wins: EstimateJson
    loss: EstimateJson


class SimulationJson(TypedDict):
    games: int
    promised: float
    first_player: EstimateJson
    bots: list[MatchupJson]


@dataclass(frozen=True)
class Matchup:
    """A bot against perfect play, starting half of the games."""

    bot: str
    wins: Estimate
    loss: Estimate  # the winning chance that it gives away in a game


@dataclass(frozen=True)
class Simulation:
    """What `simulate` found. Each estimate has its 95% interval."""

    games: int  # in each match
    promised: float  # the first player's chance, by the table
    first_player: Estimate  # how often they won when both played by the table
    duels: tuple[Matchup, ...]

    def to_json(self) -> SimulationJson:
        """The findings, with an entry in `bots` for each matchup."""
        return {
            "games": self.games,
            "promised": self.promised,
            "first_player": _to_json(self.first_player),
            "bots": [
                {"bot": each.bot, "wins": _to_json(each.wins), "loss": _to_json(each.loss)}
                for each in self.duels
            ],
        }


def _to_json(estimate: Estimate) -> EstimateJson:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def check_simulation(games: int, against: str | Sequence[str], seed: int) -> list[str]:
    """Refuse what `simulate` would, and return the bots' names."""
    check_range("the number of games", games, 2, MOST_GAMES)
    check_seed(seed)
    names = words(against) if isinstance(against, str) else against
    return list(dict.fromkeys(pick("bot", name, BOTS) for name in names))


def simulate(
    table: Table, games: int = 10_000, against: str | Sequence[str] = (), seed: int = 0
) -> Simulation:
    """Play the table against itself, and against each bot named. Intervals are 95%.

    >>> from kibitz import ludo
    >>> found = simulate(ludo.solve("madn,figures_each=1"), games=2000)
    >>> found.first_player.low < found.promised < found.first_player.high
    True
    """
    bots = check_simulation(games, against, seed)
    rules, loaded = table.rules, _load(table)
    seeds = np.fromiter((derive(seed, game) for game in range(games)), np.int64)
    start = array_of(Position.start(rules))

    def play(name: str, bot: str, challengers: Sequence[int]) -> NDArray[np.float64]:
        """The challenger's seats take turns, game by game."""
        results = np.zeros((games, 2))

        def batch(first: int) -> int:
            seats = seat(rules, [BOTS[bot]()] * 2)
            assert seats is not None
            room = start.copy(), np.zeros(MOST_MOVES, np.int64)
            for offset, challenger in enumerate(challengers):
                chosen = slice(first + offset, first + BATCH, len(challengers))
                dice, found = seeds[chosen].copy(), results[chosen].copy()
                play_games(rules.variant, loaded, start, seats, challenger, dice, *room, found)
                results[chosen] = found
            return min(BATCH, games - first)

        with progress.task(f"Playing against {name}", games) as advance:
            for played in in_threads(batch, range(0, games, BATCH)):
                advance(played)
        return results

    def matchup(bot: str) -> Matchup:
        by_table = bot, "random", (NOBODY,)
        first_won, losses = (play(*by_table) if bot == "perfect" else play(bot, bot, (0, 1))).T
        wins = first_won[::2].sum() + (1 - first_won[1::2]).sum()
        return Matchup(bot, proportion(float(wins), games), mean(losses.tolist()))

    wins = float(play("itself", "random", challengers=(NOBODY,))[:, 0].sum())
    return Simulation(games, table.first_player, proportion(wins, games), tuple(map(matchup, bots)))


def _load(table: Table) -> LoadedTable:
    rows, count = table.rows, streaks(table.rules.variant)
    require_memory(60 * count * len(rows) ** 2, f"playing by the table of {table.rules}")
    number = np.zeros((PLACES,) * table.rules.figures_each, np.int32)
    number[tuple(rows.T + 1)] = range(len(rows))
    codes = code_of(rows.shape[1], rows.T.astype(np.int64))
    streak, ours, theirs = np.indices(shape := (count, len(rows), len(rows))).reshape(3, -1)
    table.load()
    chances = table.chances(streak, codes[ours], codes[theirs]).astype(np.float32)
    return LoadedTable(chances.reshape(shape), number.ravel())
