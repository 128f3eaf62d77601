"""A table played against itself, to check it, and against the bots, to measure them.

What a bot's moves give away in a game, by the table, is on average exactly what it falls short of
perfect play. That varies far less than who wins, so it measures even a near-perfect bot.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from typing_extensions import TypedDict

from kibitz.core.chance import check_seed, derive
from kibitz.core.errors import check_range, pick
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import cores, in_threads
from kibitz.core.stats import Estimate, mean, proportion
from kibitz.ludo.bots.players import BOTS
from kibitz.ludo.exact.rows import Integers
from kibitz.ludo.exact.table import Table
from kibitz.ludo.research.lockstep import Chances, Lockstep, Player
from kibitz.ludo.rules.notation import words

MOST_GAMES = 10_000_000
BATCH = 2000  # games that are played side by side
LOOKUPS_A_GAME = 400  # at most, on average

Seating = Callable[[Lockstep, Integers], Player]  # makes a player, given their seat in each game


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
    table.load(lookups=LOOKUPS_A_GAME * games * (1 + len(bots)))

    def matchup(name: str) -> Matchup:
        bot = BOTS[name]()
        seated = None if name == "perfect" else lambda playing, taken: playing.bot(bot, taken)
        return challenge(table, name, seated, games, seed)

    wins = float(_play(table, "itself", None, games, seed)[0].sum())
    return Simulation(games, table.first_player, proportion(wins, games), tuple(map(matchup, bots)))


def challenge(table: Table, name: str, seated: Seating | None, games: int, seed: int) -> Matchup:
    """Any player against the table. They start the even games."""
    first_won, losses = _play(table, name, seated, games, seed)
    wins = first_won[::2].sum() + (1 - first_won[1::2]).sum()
    return Matchup(name, proportion(float(wins), games), mean(losses.tolist()))


def _play(table: Table, name: str, seated: Seating | None, games: int, seed: int) -> Chances:
    """For each game: whether the first player won, and what the challenger gave away."""

    def batch(numbers: range) -> Chances:
        playing = Lockstep(
            table.rules, np.array([derive(seed, game) for game in numbers], np.int64)
        )
        player, losses = seated and seated(playing, np.array(numbers) % 2), np.zeros(len(numbers))
        while decisions := playing.decisions():
            chances = decisions.chances(table)
            chosen = chances.argmax(axis=1)
            chosen = player(decisions, chosen) if player else chosen
            losses[decisions.games] += chances.max(axis=1) - chances[range(len(chosen)), chosen]
            playing.play(decisions, chosen)
        return np.array([playing.first_won, losses])

    results = []
    # Most of the time with a table on disk is spent waiting for it.
    threads, size = (cores(), BATCH) if table.is_loaded else (4 * cores(), BATCH // 20)
    batches = [range(games)[first : first + size] for first in range(0, games, size)]
    with progress.task(f"Playing against {name}", games) as advance:
        for found in in_threads(batch, batches, threads):
            results.append(found)
            advance(found.shape[1])
    return np.concatenate(results, axis=1)
