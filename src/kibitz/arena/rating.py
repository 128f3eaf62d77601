"""One number for a bot: the rating at which it would win as often as it did against a suite."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kibitz.arena.entrants import Entrant
from kibitz.arena.process import BotFailedError
from kibitz.arena.report import Report
from kibitz.arena.statistics import ELO_PER_LOG_ODDS, Moments, average
from kibitz.arena.suites import EQUAL, SEED, Case, Chances, Solved, Suite
from kibitz.arena.tournament import MOST_GAMES, run
from kibitz.catalog import adapter, load_game
from kibitz.core.chance import derive
from kibitz.core.errors import check_range
from kibitz.core.game import AnyBot, AnyGame
from kibitz.core.match import AnyMatch
from kibitz.core.native.jit import bulk_work
from kibitz.core.runtime import progress
from kibitz.core.stats import Z95, Estimate

WIDEST = 5000  # Elo, beyond the opponents: no run has games enough to show more


@dataclass(frozen=True)
class Loss:
    """The winning chance that a bot's move gives away, in positions where the move matters."""

    rules: str
    positions: int
    mean: Estimate

    def to_json(self) -> dict[str, Any]:
        return {"rules": self.rules, "positions": self.positions, **self.mean._asdict()}


@dataclass(frozen=True)
class Rating:
    """What `rate` found. Each estimate has its 95% interval."""

    suite: str  # with its version
    elo: Estimate  # above `random`
    loss: Loss | None  # where a game is solved
    report: Report  # of the gauntlet

    def to_json(self) -> dict[str, Any]:
        report = self.report.to_json()
        return {
            "bot": self.report.bots[0].bot,
            "suite": self.suite,
            **dict(zip(("rating", "low", "high"), self.elo, strict=True)),
            "loss": self.loss.to_json() if self.loss else None,
            **{key: report[key] for key in ("game", "rules", "games", "gauntlet", "forfeits")},
        }


def rate(
    game: str,
    bot: str | AnyBot,
    games: int | None = None,
    *,
    move_time: float = 10.0,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Rating:
    """Rate any bot that `run` takes, over so many `games` against each opponent of the suite.

    >>> rating = rate("ludo", "simple")
    >>> rating.suite, rating.elo.low > 0
    ('ludo-1', True)
    """
    suite = suite_of(game)
    games, rivals = suite.games if games is None else games, len(suite.opponents)
    check_range("games", games, 2, MOST_GAMES // rivals)
    report = run(
        load_game(game, suite.rules),
        [bot, *suite.opponents],
        games * rivals,
        SEED,
        gauntlet=True,
        move_time=move_time,
        workers=workers,
        scheduler=scheduler,
    )
    elo = performance(report.bots[0].rate * report.games, games, suite.opponents.values())
    solved = suite.solved
    loss = _loss(load_game(game, solved.rules), solved, bot, move_time) if solved else None
    return Rating(f"{report.game}-{suite.version}", elo, loss, report)


def suite_of(game: str) -> Suite:
    suite: Suite = adapter("kibitz.arena.suites", game, "for a rating").SUITE
    return suite


def performance(wins: float, games: int, ratings: Iterable[int]) -> Estimate:
    """The rating that expects so many wins in all, from `games` against each of these ratings.

    The interval has the ratings that a score test would not reject, as Wilson's has the rates.

    >>> [round(each) for each in performance(75, 100, [0])]
    [191, 113, 269]
    """
    from scipy.optimize import brentq

    theirs = np.array([*ratings])
    wins = np.clip(wins, 0.5, games * len(theirs) - 0.5)  # keeps a clean sweep finite

    def excess(rating: float, errors: float) -> float:
        chances = 1 / (1 + np.exp((theirs - rating) / ELO_PER_LOG_ODDS))
        error = np.sqrt(games * (chances * (1 - chances)).sum())
        return float(games * chances.sum() + errors * error - wins)

    bounds = theirs.min() - WIDEST, theirs.max() + WIDEST
    return Estimate(*(float(brentq(excess, *bounds, args=(z,))) for z in (0, Z95, -Z95)))


def cases_of(game: AnyGame, solved: Solved) -> Iterator[list[Case]]:
    """For each of the suite's games, the positions whose moves are not all equal."""
    for number in range(solved.games):
        cases = solved.play(game, derive(SEED, number))
        yield [case for case in cases if np.ptp([*case.chances.values()]) > EQUAL]


def _loss(game: AnyGame, solved: Solved, bot: str | AnyBot, move_time: float) -> Loss:
    """Positions of one game are alike, so the interval takes the game as the sample."""
    entrant, losses = Entrant.read(game, bot, move_time), []
    try:
        with progress.task("Grading moves", solved.games) as advance, bulk_work():
            for cases in cases_of(game, solved):
                entrant.new_game()
                losses.append([_given_away(entrant, *case) for case in cases])
                advance(1)
    finally:
        entrant.stop()
    by_game = np.array([[[sum(each)], [len(each)]] for each in losses])
    (totals := Moments(1)).add(by_game[:, 0], by_game[:, 1])
    mean = average(totals.moments[:, 0])
    assert mean is not None
    return Loss(game.spec, sum(map(len, losses)), mean._replace(low=max(mean.low, 0.0)))


def _given_away(entrant: Entrant, match: AnyMatch, chances: Chances) -> float:
    """A forfeit gives away the whole chance."""
    try:
        entrant.play_turn(match)
    except BotFailedError:
        entrant.new_game()
        return max(chances.values())
    return max(chances.values()) - chances[match.moves[-1]]
