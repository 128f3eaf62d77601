"""Running a tournament: hand out the games, keep the totals, stop when done."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from kibitz.arena.bots import PythonSpec
from kibitz.arena.report import Forfeit, Report, Standing
from kibitz.arena.results import results_file
from kibitz.arena.schedule import Schedule
from kibitz.arena.sprt import Sprt, Verdict
from kibitz.arena.statistics import Totals, mean_and_variance, ratings, with_prior
from kibitz.arena.worker import Config, Entrant, Outcomes, bots_of, play_batch, stop_processes
from kibitz.core.chance import check_seed
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.game import AnyBot, AnyGame
from kibitz.core.options import split_spec
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.core.stats import Estimate

MOST_BOTS = 16
MOST_GAMES = 10**9
FORFEITS_KEPT = 100
BATCH_SECONDS = 0.3
LARGEST_BATCH = 20_000  # games


def run(
    game: AnyGame,
    bots: Sequence[str | AnyBot],
    games: int = 1000,
    seed: int = 0,
    *,
    sprt: Sprt | None = None,
    results: str | PathLike[str] | None = None,
    move_time: float = 10.0,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Report:
    """Play `games` games, or fewer if `sprt` reaches a verdict first.

    A bot is a built-in one's spec, `file.py:Class`, `module:Class`, or an object with `choose`,
    which is used as it is: if it remembers earlier games, a seed no longer fixes the report.
    With more bots than the game has seats, it is a round robin. Games are written to `results`
    as they end, and a run goes on from what that file holds. `workers` (None: one a core) and
    `scheduler` change the speed and never the report.
    """
    check_range("games", games, 1, MOST_GAMES)
    check_range("the number of bots", len(bots), game.players, MOST_BOTS)
    check_range("the time for a move", move_time, 0.01, 86_400)
    check_seed(seed)
    if sprt and len(bots) != game.players:
        raise KibitzError("a sequential test needs one bot a seat, not a round robin")
    entrants = tuple(_entrant(game, bot) for bot in bots)
    schedule = Schedule(len(bots), game.players, seed)
    if len(bots) > game.players and games < schedule.per_deal:
        raise KibitzError(
            f"a round robin of {len(bots)} bots needs {schedule.per_deal:,} games for all to "
            f"meet once in each seat, not {games:,}"
        )
    config = Config(game.name, game.spec, entrants, schedule, move_time)
    tournament = Tournament(config, games, sprt)
    if scheduler or workers != 1:
        _check_portable(entrants)
    workers = None if scheduler and workers == 1 else workers

    with ExitStack() as stack:
        stack.callback(stop_processes)
        bots_of(config)  # a bot that cannot be loaded is refused before any game
        log = stack.enter_context(results_file(Path(results), config)) if results else None
        advance = stack.enter_context(progress.task(f"Playing {games:,} games", games))
        for batch in log.earlier() if log else ():
            tournament.resume(batch)
        if tournament.totals.games:
            progress.note(f"{results} already holds {tournament.totals.games:,} of the games.")
            advance(tournament.totals.games)
        batches = distribute(partial(play_batch, config), tournament.tasks(), workers, scheduler)
        for batch in stack.enter_context(closing(batches)):
            counted = tournament.count(batch)
            if log:
                log.write(counted)
            advance(len(counted.games))
            if tournament.over:
                break
    return tournament.report()


class Tournament:
    """The state of a run. Batches must come in the order of their games."""

    def __init__(self, config: Config, games: int, sprt: Sprt | None) -> None:
        self.config, self.games = config, games
        self.totals = Totals(config.schedule)
        self.forfeits: list[Forfeit] = []
        self.verdict = Verdict(sprt, 0.0) if sprt else None
        self._deals_a_batch = 1

    @property
    def over(self) -> bool:
        decided = self.verdict is not None and self.verdict.result != "undecided"
        return decided or self.totals.games == self.games

    def tasks(self) -> Iterator[range]:
        """The games still to play, in batches that grow to a size worth sending to a worker."""
        start = self.totals.games
        while start < self.games and not self.over:
            stop = min(self.games, start + self._deals_a_batch * self.config.schedule.per_deal)
            yield range(start, stop)
            start = stop

    def resume(self, batch: Outcomes) -> None:
        """Count games from an earlier run. A deal that it left half done is played again."""
        stop = batch.games.stop
        if stop < self.games:
            stop -= stop % self.config.schedule.per_deal
        if not self.over and stop > batch.games.start:
            self.count(batch.until(min(stop, self.games)))

    def count(self, batch: Outcomes) -> Outcomes:
        """Add a batch to the totals, as far as the test lets it. Returns the part that counted."""
        if batch.seconds:
            fitting = len(batch.games) * min(8, BATCH_SECONDS / batch.seconds)
            per_deal = self.config.schedule.per_deal
            self._deals_a_batch = max(1, int(min(fitting, LARGEST_BATCH) / per_deal))
        if self.verdict:
            batch = self._test(self.verdict.test, batch)
        self.totals.add(batch)
        self.forfeits += batch.forfeits[: FORFEITS_KEPT - len(self.forfeits)]
        return batch

    def report(self) -> Report:
        config, totals = self.config, self.totals
        schedule = config.schedule
        deals = totals.games // schedule.per_deal
        elos = ratings(totals.beats, totals.beats_squared, deals, schedule.seats)
        standings = tuple(self._standing(bot, elo) for bot, elo in enumerate(elos))
        return Report(
            config.game,
            config.rules,
            schedule.seats,
            schedule.seed,
            totals.games,
            standings,
            tuple(self.forfeits),
            self.verdict,
        )

    def _standing(self, bot: int, elo: Estimate) -> Standing:
        totals = self.totals
        counts = totals.shares.moments[2], totals.wins, totals.draws, totals.forfeits
        score = totals.score(bot) or (None, None, None)
        name = self.config.entrants[bot].name
        games, wins, draws, forfeits = (int(count[bot]) for count in counts)
        return Standing(name, games, wins, draws, forfeits, *totals.rate(bot), *score, *elo)

    def _test(self, sprt: Sprt, batch: Outcomes) -> Outcomes:
        """Look after every deal, so that where the test stops does not depend on the batches."""
        schedule = self.config.schedule
        moments = self.totals.shares.running(*self.totals.shares_by_deal(batch))[:, :, 0].T
        _, variance = mean_and_variance(with_prior(moments))
        ratios = sprt.log_ratio(moments[1] / moments[2], variance, schedule.seats)
        decisive = np.flatnonzero(np.abs(ratios) >= sprt.bound)
        last = int(decisive[0]) if decisive.size else len(ratios) - 1
        self.verdict = Verdict(sprt, float(ratios[last]))
        return batch.until(batch.games.start + (last + 1) * schedule.per_deal)


def _check_portable(entrants: Sequence[Entrant]) -> None:
    for entrant in entrants:
        try:
            pickle.dumps(entrant.bot)
        except Exception as error:
            raise KibitzError(f"{entrant.name} cannot be sent to a worker: {error}") from None


def _entrant(game: AnyGame, bot: str | AnyBot) -> Entrant:
    if not isinstance(bot, str):
        return Entrant(type(bot).__name__, bot, built_in=False)
    spec = bot.strip()
    if split_spec(spec)[0].lower() not in game.bots and (process := PythonSpec.parse(spec)):
        return Entrant(spec, process, built_in=False)
    return Entrant(spec, game.bot(spec), built_in=True)
