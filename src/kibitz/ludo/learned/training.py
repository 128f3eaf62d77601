"""Learning the value function from nothing, by TD(λ) on games against itself."""

import dataclasses
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import Rng, check_seed
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.storage import check_writable
from kibitz.core.runtime import progress
from kibitz.ludo.learned.expectimax import Desk
from kibitz.ludo.learned.gradients import Learner, add_slopes
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import new_outlook
from kibitz.ludo.learned.selfplay import Course, play_out
from kibitz.ludo.learned.weights import save_weights, trained_path
from kibitz.ludo.rules.engine import Law
from kibitz.ludo.rules.position import Position, board_of
from kibitz.ludo.rules.presets import PRESETS, Rules

DEFAULT_GAMES = 50_000
MOST_GAMES = 100_000_000
ROUND = 32  # games between spells of learning
BATCH = 256  # positions
FIRST_RATE, LAST_RATE = 3e-3, 1.5e-5
FIRST_TRACE, LAST_TRACE = 0.98, 0.9  # early on, only the result of a game says anything


@dataclass(frozen=True)
class Training:
    """What `train` did."""

    rules: Rules
    games: int
    seed: int
    path: Path

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "rules": str(self.rules), "path": str(self.path)}


def train(
    rules: str | Rules | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
) -> Training:
    """Learn the weights for a preset and a number of players, for `best:weights=trained`.

    One set serves both scorings, every house rule and 1 to 4 figures: it meets them all.
    They are saved in the file `out`, or else under `KIBITZ_HOME`.
    """
    rules = Rules.read(rules)
    if rules != (plain := dataclasses.replace(PRESETS[rules.preset], players=rules.players)):
        raise KibitzError(f"one set of weights serves every option: train '{plain}', not '{rules}'")
    check_range("games", games, 1, MOST_GAMES)
    check_seed(seed)
    check_writable(path := trained_path(rules) if out is None else Path(out))

    rng = Rng(seed)
    learner = Learner(rng)
    network, desk, course = learner.network, Desk.new(), Course.new()

    def play(trace: float) -> _Lessons:
        start = _start(_any_options(rules, rng))
        course.boards[0], course.turns[0] = board_of(start), 0
        network.whims[:] = whims = _any_whims(rules.players, rng)
        rolls = play_out(start.rules.law, network, rng.bits(), trace, desk, course)
        boards, turns = course.boards[:rolls].copy(), course.turns[:rolls].copy()
        return _Lessons(start.rules.law, whims, boards, turns, course.hindsight[:rolls].copy())

    with progress.task(f"Training {rules}", games) as advance:
        for played in range(0, games, ROUND):
            left = 1 - played / games
            trace = LAST_TRACE + (FIRST_TRACE - LAST_TRACE) * left**3
            lessons = [play(trace) for _ in range(min(ROUND, games - played))]
            _study(learner, lessons, LAST_RATE + (FIRST_RATE - LAST_RATE) * left**1.5)
            advance(len(lessons))
    save_weights(network.weights, path)
    return Training(rules, games, seed, path)


class _Lessons(NamedTuple):
    """One game, as `add_slopes` takes it."""

    law: Law
    whims: Floats
    boards: NDArray[np.int8]
    turns: NDArray[np.int64]
    targets: Floats


def _study(learner: Learner, lessons: list[_Lessons], rate: float) -> None:
    """Learn from each position once, in batches that each draw on every game."""
    batches, errors = 1 + sum(len(game.targets) for game in lessons) // BATCH, new_outlook()
    for batch in range(batches):
        for number, game in enumerate(lessons):
            plies = (batch + 7 * number) % batches, batches
            add_slopes(*game, plies, learner.network, errors, learner.slopes)
        learner.learn(rate)


@cache
def _start(rules: Rules) -> Position:
    return Position.start(rules)


def _any_options(rules: Rules, rng: Rng) -> Rules:
    """Most games are under the plain preset, and the rest under a random mix of options."""
    if rng.random() < 0.7:
        return rules
    options: dict[str, Any] = {
        name: getattr(rules, name) != (rng.random() < 0.3) for name in rules.house_rules
    }
    options["figures_each"] = rng.choice((1, 2, 2, 3, 4, 4))
    options["scoring"] = rng.choice(("win", "win", "figures"))
    return dataclasses.replace(rules, **options)


def _any_whims(players: int, rng: Rng) -> Floats:
    """One player is always careful. The others are too, or all play at random, or each differs."""
    whims, company = np.zeros(4, np.float32), rng.choice(("careful", "random", "mixed"))
    if company != "careful":
        whims[:players] = [1 if company == "random" else rng.random() for _ in range(players)]
        whims[rng.below(players)] = 0
    return whims
