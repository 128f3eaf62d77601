"""The searches beside the exact solver, on positions from simulated games."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, product
from math import sqrt
from statistics import median
from typing import NamedTuple

from kibitz.core.chance import Rng
from kibitz.core.match import Match
from kibitz.core.stats import Estimate, proportion, student
from kibitz.rummikub.bots.human_search import human_search
from kibitz.rummikub.exact.budget import SearchResult
from kibitz.rummikub.exact.exhaustive import exhaustive_search
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.explain.checking import count_hidden_jokers
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.history import free_jokers
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.position import Position, rack_cost
from kibitz.rummikub.rules.tiles import JOKER

METHODS = ("exact", "exhaustive", "human", "human+hidden")
JOKERS = (0, 2, 4, 6)
PLAYERS = (2, 3, 4)
BOTS = ("random", "human", "greedy")  # who plays matters: a strong player leaves a tighter table
_SETTINGS = list(product(BOTS, PLAYERS, JOKERS))
PER_GAME = 8  # positions; a game's turns are much alike, so more would add little
BAND = 15  # tiles; tables are grouped by size in bands this wide
LAST_BAND = 60


class Limits(NamedTuple):
    """The nodes after which each search gives up."""

    exhaustive: int = 250_000
    human: int = 2_000


class Trial(NamedTuple):
    """One method on one position."""

    seconds: float
    nodes: int
    forks: int
    branches: int
    gave_up: bool
    optimal: bool
    points_lost: int


class Sample(NamedTuple):
    game: int  # its seed
    bot: str  # in every seat
    jokers: int  # in the set
    table_tiles: int
    table_jokers: int
    playable: bool
    hidden: bool  # rearranging the table alone frees a joker
    spare: bool  # a joker can simply be lifted off its meld
    trials: dict[str, Trial]


def sample_game(limits: Limits, seed: int) -> list[Sample]:
    """Let bots play a game, and try every method on some turns of those who have opened."""
    _warm_up()
    rng = Rng(seed)
    bot, players, jokers = rng.choice(_SETTINGS)
    game = Rummikub(f"standard,jokers={jokers}", players)
    match = Match(game, rng.bits())
    match.finish([game.bot(bot)] * players)
    faced = (game.view(state, state.turns % players).position for state in match.states[:-1])
    chosen = rng.shuffled(position for position in faced if position.opened)[:PER_GAME]
    return [_sample(seed, bot, position, limits) for position in chosen]


@cache
def _warm_up() -> None:
    """Load the kernels and build the tables, so that no position is charged for them."""
    _sample(0, BOTS[0], Position("k4 b4 j", "r1-4, o1 o2 j"), Limits())


def _sample(game: int, bot: str, position: Position, limits: Limits) -> Sample:
    trials, costs = {}, {}
    for method in METHODS:
        started = time.process_time()
        found = _search(method, position, limits)
        seconds = round(time.process_time() - started, 6)
        rack = position.rack if found.table is None else position.rack_after(found.table)
        costs[method] = cost = rack_cost(rack, "points", position.rules)
        work = found.nodes, found.forks, found.branches, found.gave_up
        trials[method] = Trial(seconds, *work, cost == costs["exact"], cost[0] - costs["exact"][0])
    tiles = tiles_on(position.table)
    return Sample(
        game,
        bot,
        position.rules.jokers,
        len(tiles),
        tiles.count(JOKER),
        playable=costs["exact"] < rack_cost(position.rack, "points", position.rules),
        hidden=count_hidden_jokers(position.table, position.rules) > 0,
        spare=free_jokers(position.table) > 0,
        trials=trials,
    )


def _search(method: str, position: Position, limits: Limits) -> SearchResult:
    if method == "exact":
        return SearchResult(best_play(position, "points", least_change=False).table, 0, 0, 0, False)
    if method == "exhaustive":
        return exhaustive_search(position, "points", limit=limits.exhaustive)
    return human_search(position, "points", method == "human+hidden", limits.human)


@dataclass(frozen=True)
class Performance:
    """One method on a group of positions."""

    milliseconds: Estimate | None
    median_milliseconds: float
    nodes: Estimate | None
    median_nodes: float
    branching: float
    gave_up: Estimate | None
    optimal: Estimate | None  # this and the next, among the positions that have a play
    points_lost: Estimate | None


@dataclass(frozen=True)
class Stratum:
    label: str
    positions: int
    playable: int
    hidden_joker: Estimate | None  # this and the next, among the tables that hold a joker
    spare_joker: Estimate | None
    by_method: dict[str, Performance]


def summarise(label: str, samples: Sequence[Sample]) -> Stratum:
    playable = [sample for sample in samples if sample.playable]
    with_jokers = [sample for sample in samples if sample.table_jokers]

    def performance(method: str) -> Performance:
        trials = [sample.trials[method] for sample in samples]
        return Performance(
            _mean(samples, lambda sample: 1000 * sample.trials[method].seconds),
            1000 * median(trial.seconds for trial in trials),
            _mean(samples, lambda sample: sample.trials[method].nodes),
            median(trial.nodes for trial in trials),
            sum(trial.branches for trial in trials) / max(sum(trial.forks for trial in trials), 1),
            _rate(samples, lambda sample: sample.trials[method].gave_up),
            _rate(playable, lambda sample: sample.trials[method].optimal),
            _mean(playable, lambda sample: sample.trials[method].points_lost),
        )

    return Stratum(
        label,
        len(samples),
        len(playable),
        _rate(with_jokers, lambda sample: sample.hidden),
        _rate(with_jokers, lambda sample: sample.spare),
        {method: performance(method) for method in METHODS},
    )


def by_table_size(samples: Iterable[Sample]) -> tuple[Stratum, ...]:
    bands = _grouped(samples, lambda sample: min(sample.table_tiles // BAND * BAND, LAST_BAND))
    return tuple(
        summarise(f"{low}+" if low == LAST_BAND else f"{low}–{low + BAND - 1}", band)
        for low, band in bands.items()
    )


def by_jokers(samples: Iterable[Sample]) -> tuple[Stratum, ...]:
    sets = _grouped(samples, lambda sample: sample.jokers)
    return tuple(summarise(str(jokers), group) for jokers, group in sets.items())


def by_bot(samples: Iterable[Sample]) -> tuple[Stratum, ...]:
    games = _grouped(samples, lambda sample: BOTS.index(sample.bot))
    return tuple(summarise(BOTS[index], group) for index, group in games.items())


def _grouped(samples: Iterable[Sample], key: Callable[[Sample], int]) -> dict[int, list[Sample]]:
    return {value: list(group) for value, group in groupby(sorted(samples, key=key), key)}


def _mean(samples: Sequence[Sample], measure: Callable[[Sample], float]) -> Estimate | None:
    """Positions from one game are not independent, so the interval counts games."""
    games = _grouped(samples, lambda sample: sample.game).values()
    if len(games) < 2:
        return None
    average = sum(map(measure, samples)) / len(samples)
    spread = sum((sum(map(measure, game)) - average * len(game)) ** 2 for game in games)
    margin = student(len(games) - 1) * sqrt(spread * len(games) / (len(games) - 1)) / len(samples)
    return Estimate(average, average - margin, average + margin)


def _rate(samples: Sequence[Sample], test: Callable[[Sample], bool]) -> Estimate | None:
    """Like `_mean`, but never narrower than Wilson's interval, which holds near 0 and 1."""
    if (rate := _mean(samples, test)) is None:
        return None
    wilson = proportion(sum(map(test, samples)), len(samples))
    low, high = min(rate.low, wilson.low), max(rate.high, wilson.high)
    return Estimate(rate.value, max(low, 0.0), min(high, 1.0))
