"""Playing a stretch of the schedule: the task that the executor hands to workers."""

import secrets
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.entrants import Entrant
from kibitz.arena.process import BotFailedError, BotProcess
from kibitz.arena.report import Forfeit
from kibitz.arena.schedule import Schedule
from kibitz.catalog import load_game
from kibitz.core.match import AnyMatch, Match
from kibitz.core.native.jit import bulk_work
from kibitz.core.record import Record

IDLE_SECONDS = 10.0


@dataclass(frozen=True)
class Config:
    """All that a worker needs to play any game of a tournament."""

    game: str
    rules: str
    entrants: tuple[Entrant, ...]
    schedule: Schedule
    ranked: bool = False  # every place counts, not the first alone
    save_games: bool = False
    losses_of: tuple[int, ...] = ()  # if any, only games that one of these bots lost are saved
    run_id: str = field(default_factory=secrets.token_hex)


@dataclass(frozen=True)
class Outcomes:
    """Finished games, from the first of a deal on."""

    games: range
    scores: NDArray[np.float64]  # by game and seat; NaN in a forfeited game
    forfeits: tuple[Forfeit, ...] = ()
    records: Mapping[int, Record] = field(default_factory=dict)  # of the games to be saved
    seconds: float = 0.0

    def until(self, stop: int) -> "Outcomes":
        games = range(self.games.start, min(stop, self.games.stop))
        forfeits = tuple(forfeit for forfeit in self.forfeits if forfeit.game in games)
        records = {game: record for game, record in self.records.items() if game in games}
        return Outcomes(games, self.scores[: len(games)], forfeits, records, self.seconds)

    def ranks(self, schedule: Schedule) -> NDArray[np.float64]:
        """The scores, with a team that forfeited below all the others."""
        ranks = self.scores.copy()
        for forfeit in self.forfeits:
            offender = schedule.team_of[forfeit.seat]
            ranks[forfeit.game - self.games.start] = schedule.team_of != offender
        return ranks


def play_batch(config: Config, games: range) -> Outcomes:
    schedule = config.schedule
    game = load_game(config.game, config.rules, schedule.seats)
    seeds = list(map(schedule.seed_of, games[:: schedule.per_deal]))
    setup_of = cache(game.arena_setup)
    scores = np.full((len(games), schedule.seats), np.nan)
    matches: dict[int, AnyMatch] = {}
    forfeits: list[Forfeit] = []

    def play(number: int) -> None:
        seated = [entrants[bot] for bot in schedule.seating_of(number)]
        seed = schedule.seed_of(number)
        match = Match(game, seed, [entrant.name for entrant in seated], setup_of(seed))
        if fault := _play_out(match, seated):
            seat, reason = fault
            forfeits.append(Forfeit(number, seat, seated[seat].name, reason, match.record()))
        else:
            scores[number - games.start] = game.scores(match.state)
        if config.save_games:
            matches[number] = match

    with _loaded(config) as entrants, bulk_work():
        started = time.monotonic()
        for place, seating in enumerate(schedule.seatings[: len(games)]):
            numbers = games[place :: schedule.per_deal]
            bots = [entrants[bot].bot for bot in seating]
            if (compiled := game.playouts(bots, seeds[: len(numbers)])) is not None:
                scores[place :: schedule.per_deal] = compiled
            else:
                for number in numbers:
                    play(number)
        outcomes = Outcomes(games, scores, tuple(sorted(forfeits, key=lambda each: each.game)))
        wanted = _to_save(config, outcomes)
        for number in wanted - matches.keys():  # compiled code keeps no moves
            play(number)
    records = {number: matches[number].record() for number in sorted(wanted)}
    return replace(outcomes, records=records, seconds=time.monotonic() - started)


def _play_out(match: AnyMatch, seated: Sequence[Entrant]) -> tuple[int, str] | None:
    """Play to the end, or until a seat forfeits: then that seat, and the reason."""
    for entrant in seated:
        entrant.new_game()
    while (seat := match.mover) is not None:
        try:
            seated[seat].play_turn(match)
        except BotFailedError as error:
            return seat, str(error)
    return None


def _to_save(config: Config, outcomes: Outcomes) -> set[int]:
    if not config.losses_of:
        return set(outcomes.games if config.save_games else ())
    ranks = outcomes.ranks(config.schedule)
    theirs = np.isin(config.schedule.seated(outcomes.games), config.losses_of)
    lost = (theirs & (ranks < ranks.max(axis=1, keepdims=True))).any(axis=1)
    return {outcomes.games[row] for row in np.flatnonzero(lost)}


_idle: dict[tuple[str, int], tuple[tuple[Entrant, ...], threading.Timer]] = {}
_idle_lock = threading.Lock()


@contextmanager
def _loaded(config: Config) -> Iterator[tuple[Entrant, ...]]:
    """Bots' processes are slow to start, so each thread keeps them for the run's next batch.

    A Dask worker is never told that a run is over: it stops those that have been idle a while.
    """

    def stop() -> None:
        with _idle_lock:
            for entrant in _idle.pop(key, ((),))[0]:
                entrant.stop()

    key, entrants = (config.run_id, threading.get_ident()), config.entrants
    with _idle_lock:
        if key in _idle:
            entrants, timer = _idle.pop(key)
            timer.cancel()
    try:
        for entrant in entrants:
            entrant.new_game()
        yield entrants
    finally:
        if any(isinstance(entrant.bot, BotProcess) for entrant in entrants):
            timer = threading.Timer(IDLE_SECONDS, stop)
            timer.daemon = True
            _idle[key] = entrants, timer
            timer.start()
