"""Running a tournament: hand out the games, keep the totals, stop when done."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from kibitz.arena.elo import ratings
from kibitz.arena.games import Batch, Contest, Entrant, bots_of, dismiss_guests, play_batch
from kibitz.arena.guest import GuestSpec
from kibitz.arena.report import Forfeit, Report, Standing
from kibitz.arena.results import results_file
from kibitz.arena.schedule import Schedule
from kibitz.arena.sprt import Sprt, Verdict
from kibitz.arena.tally import Tally, cautious, mean_and_variance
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
    contest = Contest(game.name, game.spec, entrants, schedule, move_time)
    tournament = Tournament(contest, games, sprt)
    if scheduler or workers != 1:
        _check_portable(entrants)
    workers = None if scheduler and workers == 1 else workers

    with ExitStack() as stack:
        stack.callback(dismiss_guests)
        bots_of(contest)  # a bot that cannot be loaded is refused before any game
        log = stack.enter_context(results_file(Path(results), contest)) if results else None
        advance = stack.enter_context(progress.task(f"Playing {games:,} games", games))
        for batch in log.earlier() if log else ():
            tournament.recall(batch)
        if tournament.tally.games:
            progress.note(f"{results} already holds {tournament.tally.games:,} of the games.")
            advance(tournament.tally.games)
        batches = distribute(partial(play_batch, contest), tournament.tasks(), workers, scheduler)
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

    def __init__(self, contest: Contest, games: int, sprt: Sprt | None) -> None:
        self.contest, self.games = contest, games
        self.tally = Tally(contest.schedule)
        self.forfeits: list[Forfeit] = []
        self.verdict = Verdict(sprt, 0.0) if sprt else None
        self._deals_a_batch = 1

    @property
    def over(self) -> bool:
        decided = self.verdict is not None and self.verdict.result != "undecided"
        return decided or self.tally.games == self.games

    def tasks(self) -> Iterator[range]:
        """The games still to play, in batches that grow to a size worth sending to a worker."""
        start = self.tally.games
        while start < self.games and not self.over:
            stop = min(self.games, start + self._deals_a_batch * self.contest.schedule.per_deal)
            yield range(start, stop)
            start = stop

    def recall(self, batch: Batch) -> None:
        """Count games from an earlier run. A deal that it left half done is played again."""
        stop = batch.games.stop
        if stop < self.games:
            stop -= stop % self.contest.schedule.per_deal
        if not self.over and stop > batch.games.start:
            self.count(batch.until(min(stop, self.games)))

    def count(self, batch: Batch) -> Batch:
        """Add a batch to the totals, as far as the test lets it. Returns the part that counted."""
        if batch.seconds:
            fitting = len(batch.games) * min(8, BATCH_SECONDS / batch.seconds)
            per_deal = self.contest.schedule.per_deal
            self._deals_a_batch = max(1, int(min(fitting, LARGEST_BATCH) / per_deal))
        if self.verdict:
            batch = self._test(self.verdict.test, batch)
        self.tally.add(batch)
        self.forfeits += batch.forfeits[: FORFEITS_KEPT - len(self.forfeits)]
        return batch

    def report(self) -> Report:
        contest, tally = self.contest, self.tally
        schedule = contest.schedule
        deals = tally.games // schedule.per_deal
        elos = ratings(tally.beats, tally.beats_squared, deals, schedule.seats)
        standings = tuple(self._standing(bot, elo) for bot, elo in enumerate(elos))
        return Report(
            contest.game,
            contest.rules,
            schedule.seats,
            schedule.seed,
            tally.games,
            standings,
            tuple(self.forfeits),
            self.verdict,
        )

    def _standing(self, bot: int, elo: Estimate) -> Standing:
        tally = self.tally
        rate = tally.rate(bot)
        score, score_low, score_high = tally.score(bot) or (None, None, None)
        return Standing(
            bot=self.contest.entrants[bot].name,
            games=int(tally.shares.moments[2, bot]),
            wins=int(tally.wins[bot]),
            draws=int(tally.draws[bot]),
            forfeits=int(tally.forfeits[bot]),
            rate=rate.value,
            low=rate.low,
            high=rate.high,
            score=score,
            score_low=score_low,
            score_high=score_high,
            elo=elo.value,
            elo_low=elo.low,
            elo_high=elo.high,
        )

    def _test(self, sprt: Sprt, batch: Batch) -> Batch:
        """Look after every deal, so that where the test stops does not depend on the batches."""
        schedule = self.contest.schedule
        moments = self.tally.shares.running(*self.tally.shares_by_deal(batch))[:, :, 0].T
        _, variance = mean_and_variance(cautious(moments))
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
    if split_spec(spec)[0].lower() not in game.bots and (guest := GuestSpec.parse(spec)):
        return Entrant(spec, guest, built_in=False)
    return Entrant(spec, game.bot(spec), built_in=True)
