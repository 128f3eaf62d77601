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
from kibitz.ludo.network import FIGURES, HIDDEN, INPUTS, WEIGHTS, WIN, new_desk
from kibitz.ludo.position import Position
from kibitz.ludo.rules import PRESETS, Rules
from kibitz.ludo.selfplay import LONGEST_GAME, play_out, take_lessons
from kibitz.ludo.weights import save_weights, trained_folder

DEFAULT_GAMES = 60_000
MOST_GAMES = 100_000_000
ROUND = 4096  # positions gathered between spells of learning
BATCH = 256
WHIMS = 0.0, 0.05, 0.3, 1.0  # each player of a game moves at random one of these shares of the time
FIRST_RATE, LAST_RATE = 4e-3, 4e-5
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
    folder: str | PathLike[str] | None = None,
) -> Training:
    """Learn the weights for a preset and a number of players, for `best:weights=trained`.

    One set serves both scorings, every house rule and 1 to 4 figures: it meets them all.
    """
    rules = Rules.read(rules)
    if rules != (plain := dataclasses.replace(PRESETS[rules.preset], players=rules.players)):
        raise KibitzError(f"one set of weights serves every option: train '{plain}', not '{rules}'")
    check_range("games", games, 1, MOST_GAMES)
    check_seed(seed)
    folder = trained_folder() if folder is None else Path(folder)
    with reporting("write", folder):  # better to fail now than after the work
        folder.mkdir(parents=True, exist_ok=True)

    rng = Rng(seed)
    learner = Learner(np.array([rng.random() - 0.5 for _ in range(WEIGHTS)], np.float32) / 4)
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


class Learner:
    """Adam on the cross-entropy of both outputs."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self._mean = np.zeros_like(weights)
        self._square = np.zeros_like(weights)
        self._steps = 0

    def gradient(self, inputs: Floats, targets: Floats) -> Floats:
        """For `inputs[position, player]` and `targets[position, player]`."""
        inner, outer = np.split(self.weights.reshape(-1, HIDDEN), [INPUTS])
        flat = inputs.reshape(-1, INPUTS)
        hidden = np.maximum(flat @ inner, 0)
        odds = np.exp(hidden @ outer.T).reshape(targets.shape)
        odds[..., WIN] /= odds[..., WIN].sum(axis=1, keepdims=True)
        odds[..., FIGURES] /= 1 + odds[..., FIGURES]
        errors = (odds - targets).reshape(-1, 2) / len(inputs)
        blame = (errors @ outer) * (hidden > 0)
        return np.concatenate([flat.T @ blame, errors.T @ hidden]).ravel()

    def learn(self, inputs: Floats, targets: Floats, rate: float) -> None:
        gradient = self.gradient(inputs, targets)
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.005 * (gradient * gradient - self._square)
        rate *= (1 - 0.995**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        # The tiny floor keeps unused weights' averages from decaying into slow subnormal numbers.
        self._mean += 1e-20
        self._square += 1e-20
        self.weights -= rate * self._mean / (np.sqrt(self._square) + 1e-7)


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
            boards, turns, outlooks = (entries[:end] for entries in game)
            room = self._inputs[taken:], self._targets[taken:]
            taken += take_lessons(law, self._rng.bits(), trace, boards, turns, outlooks, *room)
            self.played += 1
        count = taken // BATCH
        for index in range(count):  # every `count`th, so that a batch draws on every game
            yield self._inputs[index:taken:count], self._targets[index:taken:count]

    def _next_start(self) -> Position:
        """Most games are under the plain preset, and the rest under a random mix of options."""
        rules, rng = self._rules, self._rng
        if rng.random() < 0.45:
            options: dict[str, Any] = {
                name: getattr(rules, name) != (rng.random() < 0.3) for name in rules.house_rules
            }
            options["figures_each"] = rng.choice((1, 2, 2, 3, 4, 4))
            options["scoring"] = rng.choice(("win", "win", "figures"))
            rules = dataclasses.replace(rules, **options)
        if rules not in self._starts:
            self._starts[rules] = Position.start(rules)
        return self._starts[rules]
