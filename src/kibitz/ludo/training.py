"""Learning the value function from nothing, by TD(λ) on games against itself."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kibitz.core import progress
from kibitz.core.chance import Rng, check_seed
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.storage import reporting
from kibitz.ludo.features import Floats
from kibitz.ludo.learner import Learner
from kibitz.ludo.network import INPUTS, new_desk
from kibitz.ludo.position import Position
from kibitz.ludo.rules import PRESETS, Rules
from kibitz.ludo.selfplay import LONGEST_GAME, play_out, take_lessons
from kibitz.ludo.weights import save_weights, trained_folder

DEFAULT_GAMES = 40_000
MOST_GAMES = 100_000_000
ROUND = 4096  # positions gathered between spells of learning
BATCH = 256
WHIMS = 0.0, 0.05, 0.3, 1.0  # how often a player may be made to move at random
FIRST_RATE, LAST_RATE = 6e-3, 4e-5
FIRST_TRACE, LAST_TRACE = 0.98, 0.7  # early on, only the result of a game says anything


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
    They are saved in the folder `out`, or else under `KIBITZ_HOME`.
    """
    rules = Rules.read(rules)
    if rules != (plain := dataclasses.replace(PRESETS[rules.preset], players=rules.players)):
        raise KibitzError(f"one set of weights serves every option: train '{plain}', not '{rules}'")
    check_range("games", games, 1, MOST_GAMES)
    check_seed(seed)
    folder = trained_folder() if out is None else Path(out)
    with reporting("write", folder):  # better to fail now than after the work
        folder.mkdir(parents=True, exist_ok=True)

    rng = Rng(seed)
    learner = Learner(rules, rng)
    pupil = _Pupil(rules, rng)
    with progress.task(f"Training {rules}", games) as advance:
        while (before := pupil.played) < games:
            done = before / games
            trace = LAST_TRACE + (FIRST_TRACE - LAST_TRACE) * (1 - done) ** 3
            rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - done) ** 2
            for inputs, targets in pupil.batches(learner.weights, trace, games):
                learner.learn(inputs, targets, rate)
            advance(pupil.played - before)
    return Training(rules, games, seed, save_weights(learner.weights, rules, folder))


class _Pupil:
    """Plays the games, and keeps the positions to learn from."""

    def __init__(self, rules: Rules, rng: Rng) -> None:
        self.played = 0
        self._rules = rules
        self._rng = rng
        self._starts: dict[Rules, Position] = {}
        self._desk = new_desk()
        self._boards = np.zeros((LONGEST_GAME, 4, 4), np.int8)
        self._turns = np.zeros((LONGEST_GAME, 3), np.int64)
        self._outlooks = np.zeros((LONGEST_GAME, 2, 4), np.float32)
        self._inputs = np.zeros((ROUND, rules.players, INPUTS), np.float32)
        self._targets = np.zeros((ROUND, rules.players, 2), np.float32)

    def batches(self, weights: Floats, trace: float, games: int) -> Iterator[tuple[Floats, Floats]]:
        taken = 0
        while taken < ROUND and self.played < games:
            start = self._next_start()
            law = start.rules.law
            self._boards[0] = start.board()
            game = self._boards, self._turns, self._outlooks
            whims = np.array([self._rng.choice(WHIMS) for _ in range(4)], np.float32)
            end = play_out(law, weights, self._rng.bits(), whims, self._desk, *game) + 1
            boards, turns, outlooks = self._boards[:end], self._turns[:end], self._outlooks[:end]
            room = self._inputs[taken:], self._targets[taken:]
            taken += take_lessons(law, self._rng.bits(), trace, boards, turns, outlooks, *room)
            self.played += 1
        count = taken // BATCH
        for index in range(count):  # every `count`th, so that a batch draws on every game
            yield self._inputs[index:taken:count], self._targets[index:taken:count]

    def _next_start(self) -> Position:
        """Most games are under the plain preset, and the rest under a random mix of options."""
        rules, rng = self._rules, self._rng
        if rng.random() < 0.35:
            options: dict[str, Any] = {
                name: getattr(rules, name) != (rng.random() < 0.3) for name in rules.house_rules
            }
            options["figures_each"] = rng.choice((1, 2, 2, 3, 4, 4))
            options["scoring"] = rng.choice(("win", "win", "figures"))
            rules = dataclasses.replace(rules, **options)
        if rules not in self._starts:
            self._starts[rules] = Position.start(rules)
        return self._starts[rules]
