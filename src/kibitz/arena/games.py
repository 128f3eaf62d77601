"""Playing a stretch of the schedule: the task that the executor hands to workers."""

import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.guest import Guest, GuestSpec, describe
from kibitz.arena.report import Forfeit
from kibitz.arena.schedule import Schedule
from kibitz.catalog import load_game
from kibitz.core.errors import KibitzError, quote
from kibitz.core.game import AnyBot
from kibitz.core.match import AnyMatch, Match


@dataclass(frozen=True)
class Entrant:
    name: str
    bot: AnyBot | GuestSpec
    built_in: bool  # its faults are ours, and must not pass as forfeits


@dataclass(frozen=True)
class Contest:
    """All that a worker needs to play any game of a tournament."""

    game: str
    rules: str
    entrants: tuple[Entrant, ...]
    schedule: Schedule
    move_time: float
    token: str = field(default_factory=secrets.token_hex)  # tells a worker that a new run began


@dataclass(frozen=True)
class Batch:
    """Finished games, from the first of a deal on."""

    games: range
    scores: NDArray[np.float64]  # by game and seat; NaN in a forfeited game
    forfeits: tuple[Forfeit, ...] = ()
    seconds: float = 0.0

    def until(self, stop: int) -> "Batch":
        games = range(self.games.start, min(stop, self.games.stop))
        forfeits = tuple(forfeit for forfeit in self.forfeits if forfeit.game in games)
        return Batch(games, self.scores[: len(games)], forfeits, self.seconds)


class _Guests(threading.local):
    """Guests outlive a batch, since they are slow to start. A Dask worker has many threads."""

    def __init__(self) -> None:
        self.token = ""
        self.running: dict[int, Guest] = {}


_guests = _Guests()


def bots_of(contest: Contest) -> list[AnyBot]:
    """The entrants, ready to play."""
    if _guests.token != contest.token:
        dismiss_guests()
        _guests.token = contest.token
    bots: list[AnyBot] = []
    for number, entrant in enumerate(contest.entrants):
        if isinstance(entrant.bot, GuestSpec):
            guest = _guests.running.setdefault(number, Guest(entrant.bot, contest.move_time))
            guest.start()
            bots.append(guest)
        else:
            bots.append(entrant.bot)
    return bots


def dismiss_guests() -> None:
    while _guests.running:
        _guests.running.popitem()[1].stop()


def play_batch(contest: Contest, games: range) -> Batch:
    schedule = contest.schedule
    game = load_game(contest.game, contest.rules, schedule.seats)
    bots = bots_of(contest)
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
        entrants = [contest.entrants[bot] for bot in seating]
        for number, seed, setup in zip(numbers, seeds, setups, strict=False):
            match = Match(game, seed, [entrant.name for entrant in entrants], setup)
            if fault := _play_out(match, entrants, seated):
                seat, reason = fault
                forfeits.append(Forfeit(number, seat, entrants[seat].name, reason, match.record()))
            else:
                scores[number - games.start] = game.scores(match.state)
    forfeits.sort(key=lambda forfeit: forfeit.game)
    return Batch(games, scores, tuple(forfeits), time.monotonic() - started)


def _play_out(
    match: AnyMatch, entrants: Sequence[Entrant], bots: Sequence[AnyBot]
) -> tuple[int, str] | None:
    """Play to the end, or until a seat forfeits: then that seat, and the reason."""
    for bot in bots:
        if isinstance(bot, Guest):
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
