"""Playing a stretch of the schedule: the task that the executor hands to workers."""

import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.bots import BotProcess, PythonSpec, describe
from kibitz.arena.report import Forfeit
from kibitz.arena.schedule import Schedule
from kibitz.catalog import load_game
from kibitz.core.errors import KibitzError, quote
from kibitz.core.game import AnyBot
from kibitz.core.match import AnyMatch, Match


@dataclass(frozen=True)
class Entrant:
    name: str
    bot: AnyBot | PythonSpec
    built_in: bool  # its faults are ours, and must not pass as forfeits


@dataclass(frozen=True)
class Config:
    """All that a worker needs to play any game of a tournament."""

    game: str
    rules: str
    entrants: tuple[Entrant, ...]
    schedule: Schedule
    move_time: float
    token: str = field(default_factory=secrets.token_hex)  # tells a worker that a new run began


@dataclass(frozen=True)
class Outcomes:
    """Finished games, from the first of a deal on."""

    games: range
    scores: NDArray[np.float64]  # by game and seat; NaN in a forfeited game
    forfeits: tuple[Forfeit, ...] = ()
    seconds: float = 0.0

    def until(self, stop: int) -> "Outcomes":
        games = range(self.games.start, min(stop, self.games.stop))
        forfeits = tuple(forfeit for forfeit in self.forfeits if forfeit.game in games)
        return Outcomes(games, self.scores[: len(games)], forfeits, self.seconds)


class _Processes(threading.local):
    """Guests outlive a batch, since they are slow to start. A Dask worker has many threads."""

    def __init__(self) -> None:
        self.token = ""
        self.running: dict[int, BotProcess] = {}


_processes = _Processes()


def bots_of(config: Config) -> list[AnyBot]:
    """The entrants, ready to play."""
    if _processes.token != config.token:
        stop_processes()
        _processes.token = config.token
    bots: list[AnyBot] = []
    for number, entrant in enumerate(config.entrants):
        if isinstance(entrant.bot, PythonSpec):
            process = _processes.running.setdefault(
                number, BotProcess(entrant.bot, config.move_time)
            )
            process.start()
            bots.append(process)
        else:
            bots.append(entrant.bot)
    return bots


def stop_processes() -> None:
    while _processes.running:
        _processes.running.popitem()[1].stop()


def play_batch(config: Config, games: range) -> Outcomes:
    schedule = config.schedule
    game = load_game(config.game, config.rules, schedule.seats)
    bots = bots_of(config)
    started = time.monotonic()
    seeds = schedule.seeds(games)
    scores = np.full((len(games), schedule.seats), np.nan)
    setups: list[str] = []
    forfeits = []
    for place, seating in enumerate(schedule.seatings[: len(games)]):
        numbers = games[place :: schedule.per_deal]
        seated = [bots[bot] for bot in seating]
        if (compiled := game.playouts(seated, seeds[: len(numbers)])) is not None:
            scores[place :: schedule.per_deal] = compiled
            continue
        setups = setups or [game.arena_setup(seed) for seed in seeds]
        entrants = [config.entrants[bot] for bot in seating]
        for number, seed, setup in zip(numbers, seeds, setups, strict=False):
            match = Match(game, seed, [entrant.name for entrant in entrants], setup)
            if fault := _play_out(match, entrants, seated):
                seat, reason = fault
                forfeits.append(Forfeit(number, seat, entrants[seat].name, reason, match.record()))
            else:
                scores[number - games.start] = game.scores(match.state)
    forfeits.sort(key=lambda forfeit: forfeit.game)
    return Outcomes(games, scores, tuple(forfeits), time.monotonic() - started)


def _play_out(
    match: AnyMatch, entrants: Sequence[Entrant], bots: Sequence[AnyBot]
) -> tuple[int, str] | None:
    """Play to the end, or until a seat forfeits: then that seat, and the reason."""
    for bot in bots:
        if isinstance(bot, BotProcess):
            bot.start()
    while (seat := match.mover) is not None:
        if entrants[seat].built_in:
            match.play(match.ask(bots[seat]))
            continue
        try:
            answer = match.ask(bots[seat])
        except (Exception, SystemExit) as error:
            return seat, describe(error)
        try:
            is_notation = isinstance(answer, str)
            match.play(match.game.read_move(match.state, answer) if is_notation else answer)
        except KibitzError as error:
            return seat, f"illegal move: {error}"
        except Exception:
            return seat, f"illegal move: {quote(answer)} is not a move"
    return None
