"""Running a tournament: hand out the games, keep the totals, stop when done."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from kibitz.arena.entrants import LONGEST_MOVE_TIME, Entrant
from kibitz.arena.report import Duel, Forfeit, Report, Standing
from kibitz.arena.results import results_file, save_game
from kibitz.arena.schedule import Schedule
from kibitz.arena.sprt import Sprt, Verdict
from kibitz.arena.statistics import (
    Moments,
    Totals,
    average,
    mean_and_variance,
    win_rate,
    with_prior,
)
from kibitz.arena.worker import Config, Outcomes, play_batch
from kibitz.core.chance import check_seed
from kibitz.core.errors import KibitzError, check_range, quote, unknown
from kibitz.core.files.storage import check_writable
from kibitz.core.game import AnyBot, AnyGame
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
    round_robin: bool = False,
    gauntlet: bool = False,
    save_games: str | PathLike[str] | None = None,
    losses_of: str | AnyBot | None = None,
) -> Report:
    """Play `games` games, or fewer if `sprt` reaches a verdict first.

    A bot is a built-in one's spec, `file.py:Name`, `module:Name`, `exec:COMMAND`, or an object
    with `choose`, which is used as it is: if it remembers earlier games, a seed no longer fixes
    the report. With more bots than the game has seats, it is a round robin. In a game with
    partners a bot plays for a whole team, unless there is one for each seat and no `round_robin`.
    In a `gauntlet` the first bot meets each of the others, who then fills all the other seats.

    Games are written to `results` as they end, and a run goes on from what that file holds.
    The folder `save_games` gets each as a saved game; with `losses_of`, one of `bots`, only
    those that it lost. `workers` (None: one a core) and `scheduler` never change the report.
    """
    check_range("games", games, 1, MOST_GAMES)
    check_range("the number of bots", len(bots), 2 if gauntlet else len(game.teams), MOST_BOTS)
    check_range("the time for a move", move_time, 0.01, LONGEST_MOVE_TIME)
    check_seed(seed)
    if gauntlet and round_robin:
        raise KibitzError("a tournament is a gauntlet or a round robin, not both")
    whole_teams = round_robin or gauntlet or len(bots) != game.players
    schedule = Schedule(len(bots), game.teams, seed, whole_teams, gauntlet)
    if schedule.per_deal > len(schedule.rated):
        kind = "gauntlet" if gauntlet else "round robin"
        if sprt:
            raise KibitzError(f"a sequential test needs one bot a seat or team, not a {kind}")
        if games < schedule.per_deal:
            raise KibitzError(
                f"a {kind} of {len(bots)} bots needs {schedule.per_deal:,} games for all to "
                f"meet once in each seat, not {games:,}"
            )
    entrants = tuple(Entrant.read(game, bot, move_time) for bot in bots)
    losers = () if losses_of is None else _places_of(losses_of, entrants)
    if losers and not save_games:
        raise KibitzError("name a folder to save the lost games in, with --save-games")
    if save_games:
        check_writable(Path(save_games, "game.json"))
    if scheduler or workers != 1:
        _check_portable(entrants)
    workers = None if scheduler and workers == 1 else workers
    config = Config(game.name, game.spec, entrants, schedule, game.ranked, bool(save_games), losers)
    tournament, saved = Tournament(config, games, sprt), 0

    with ExitStack() as stack:
        for entrant in entrants:  # a bot that cannot be loaded is refused before any game
            stack.callback(entrant.stop)
            entrant.new_game()
        log = stack.enter_context(results_file(Path(results), config)) if results else None
        advance = stack.enter_context(progress.task(f"Playing {games:,} games", games))
        if log:
            for outcomes in log.earlier():
                tournament.resume(outcomes)
            log.check_versions(going_on=not tournament.over)
        if tournament.totals.games:
            progress.note(f"{results} already holds {tournament.totals.games:,} of the games.")
            advance(tournament.totals.games)
        batches = distribute(partial(play_batch, config), tournament.tasks(), workers, scheduler)
        for outcomes in stack.enter_context(closing(batches)):
            counted = tournament.count(outcomes)
            for number, record in counted.records.items():
                save_game(Path(save_games or ""), seed, number, record)
                saved += 1
            if log:
                log.write(counted)
            advance(len(counted.games))
            if tournament.over:
                break
    if save_games:
        progress.note(f"Games saved in {save_games}: {saved:,}.")
    return tournament.report()


class Tournament:
    """The state of a run. Outcomes must come in the order of their games."""

    def __init__(self, config: Config, games: int, sprt: Sprt | None) -> None:
        self.config, self.games = config, games
        self.totals = Totals(config.schedule, config.ranked)
        self.forfeits: list[Forfeit] = []
        self.verdict = Verdict(sprt, 0.0) if sprt else None
        self._successes = Moments(config.schedule.bots)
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

    def resume(self, outcomes: Outcomes) -> None:
        """Count games from an earlier run. A deal that it left half done is played again."""
        stop = outcomes.games.stop
        if stop < self.games:
            stop -= stop % self.config.schedule.per_deal
        if not self.over and stop > outcomes.games.start:
            self.count(outcomes.until(min(stop, self.games)))

    def count(self, outcomes: Outcomes) -> Outcomes:
        """Add games to the totals, as far as the test lets it. Returns the part that counted."""
        if outcomes.seconds:
            fitting = len(outcomes.games) * min(8, BATCH_SECONDS / outcomes.seconds)
            per_deal = self.config.schedule.per_deal
            self._deals_a_batch = max(1, int(min(fitting, LARGEST_BATCH) / per_deal))
        if self.verdict:
            outcomes = self._test(self.verdict.test, outcomes)
        self.totals.add(outcomes)
        self.forfeits += outcomes.forfeits[: FORFEITS_KEPT - len(self.forfeits)]
        return outcomes

    def report(self) -> Report:
        config, totals = self.config, self.totals
        standings = tuple(self._standing(bot, elo) for bot, elo in enumerate(totals.elos()))
        setting = config.game, config.rules, config.schedule.seats, config.schedule.seed
        duels = tuple(map(self._duel, range(1, len(standings)))) if config.schedule.gauntlet else ()
        return Report(*setting, totals.games, standings, tuple(self.forfeits), self.verdict, duels)

    def _duel(self, bot: int) -> Duel:
        moments = self.totals.duels.moments[:, bot]
        return Duel(self.config.entrants[bot].name, int(moments[2]), *win_rate(moments))

    def _standing(self, bot: int, elo: Estimate) -> Standing:
        totals = self.totals
        rate = win_rate(totals.shares.moments[:, bot])
        score, score_low, score_high = average(totals.scores.moments[:, bot]) or (None, None, None)
        counts = totals.shares.moments[2], totals.wins, totals.draws, totals.forfeits
        games, wins, draws, forfeits = (int(count[bot]) for count in counts)
        numbers = games, wins, draws, forfeits, *rate, score, score_low, score_high
        return Standing(self.config.entrants[bot].name, *numbers, *elo)

    def _test(self, sprt: Sprt, outcomes: Outcomes) -> Outcomes:
        """Look after every deal, so that where the test stops does not depend on the batches."""
        schedule = self.config.schedule
        running = self._successes.running(*self.totals.successes(outcomes))
        self._successes.moments, moments = running[-1], running[:, :, 0].T
        _, variance = mean_and_variance(with_prior(moments))
        rivals = 2 if self.config.ranked else len(schedule.teams)
        ratios = sprt.log_ratio(moments[1] / moments[2], variance, rivals)
        decisive = np.flatnonzero(np.abs(ratios) >= sprt.bound)
        last = int(decisive[0]) if decisive.size else len(ratios) - 1
        self.verdict = Verdict(sprt, float(ratios[last]))
        return outcomes.until(outcomes.games.start + (last + 1) * schedule.per_deal)


def _check_portable(entrants: Sequence[Entrant]) -> None:
    for entrant in entrants:
        try:
            pickle.dumps(entrant.bot)
        except Exception as error:
            raise KibitzError(f"{entrant.name} cannot be sent to a worker: {error}") from None


def _places_of(bot: str | AnyBot, entrants: Sequence[Entrant]) -> tuple[int, ...]:
    name = bot.strip().casefold() if isinstance(bot, str) else None
    found = [
        n for n, each in enumerate(entrants) if each.bot is bot or each.name.casefold() == name
    ]
    if not found and isinstance(bot, str):
        raise unknown("player", bot, [entrant.name for entrant in entrants])
    if not found:
        raise KibitzError(f"{quote(bot)} is not one of the bots that play")
    return tuple(found)
