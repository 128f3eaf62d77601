"""Learning the value function, by TD(λ) on games against itself.

Each generation plays some games, and then fits the network to their positions and those of the
generation before, shuffled. Positions of one game are too alike to learn from in the order played.
A generation's weights carry the noise of its few games, so the later ones' are averaged.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.chance import Rng, check_seed
from kibitz.core.errors import KibitzError, check_range, pick
from kibitz.core.files.storage import check_writable
from kibitz.core.learning.weights import LARGEST_WEIGHT
from kibitz.core.runtime import progress
from kibitz.ludo.learned.expectimax import Search
from kibitz.ludo.learned.gradients import Optimiser, add_gradients, initial_weights
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.selfplay import Trajectory, play_out
from kibitz.ludo.learned.values import new_values
from kibitz.ludo.learned.weights import STORE, self_taught, trained_path, training_rules
from kibitz.ludo.rules.board import ROW, SEATS
from kibitz.ludo.rules.position import Position, board_of
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.variant import Variant

DEFAULT_GAMES = 50_000
MOST_GAMES = 100_000_000
STARTS = "nothing", "shipped", "trained"
COLD_START, WARM_START, LARGEST = 32, 1500, 3000  # games in the first generation, and in any
EPOCHS, RATE = 2, 1e-2  # of a generation; the rate falls to nothing in each
CHUNK, BATCH = 64, 4  # positions under the same rules, and such chunks to a step
TRACE = 0.95
PLAIN_SHARE, CAREFUL_SHARE = 0.7, 0.7  # of games: without other options, and without random moves


class TrainingJson(TypedDict):
    rules: str
    games: int
    seed: int
    path: str


@dataclass(frozen=True)
class Training:
    """What `train` did."""

    rules: Rules
    games: int
    seed: int
    path: Path

    def to_json(self) -> TrainingJson:
        rules, path = str(self.rules), str(self.path)
        return {"rules": rules, "games": self.games, "seed": self.seed, "path": path}


def train(
    rules: str | Rules | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    start: str = "nothing",
) -> Training:
    """Learn the weights for a preset and a number of players, for `best:weights=trained`.

    One set serves every option: it meets them all. Teams, places and fewer figures may have their
    own. `start` may be `shipped` or `trained`, to go on from those weights. They are
    saved in the file `out`, or else under `KIBITZ_HOME`.
    """
    rules, start = Rules.read(rules), pick("start", start, STARTS)
    if rules != (plain := training_rules(rules)):
        raise KibitzError(f"one set of weights serves every option: train '{plain}', not '{rules}'")
    check_range("games", games, 1, MOST_GAMES)
    check_seed(seed)
    check_writable(path := trained_path(rules) if out is None else Path(out))
    rng = Rng(seed)
    if start == "nothing":
        weights = _learn(rules, initial_weights(rng), games, COLD_START, rng)
    else:
        known = self_taught(rules, "shipped" if start == "shipped" else "trained")
        weights = _learn(rules, known, games, WARM_START, rng)
    STORE.write(path, {"weights": weights})
    return Training(rules, games, seed, path)


class _Samples(NamedTuple):
    """Positions under one variant, as `add_gradients` takes them."""

    epsilons: Floats
    boards: NDArray[np.int8]
    turns: NDArray[np.int64]
    targets: Floats


Games = list[tuple[Variant, _Samples]]


def _learn(rules: Rules, weights: Floats, games: int, first: int, rng: Rng) -> Floats:
    optimiser, search, game = Optimiser(weights), Search.new(), Trajectory.new()

    def play() -> tuple[Variant, _Samples]:
        start, network = _start(_any_options(rules, rng)), optimiser.network
        network.epsilons[:] = epsilons = _any_epsilons(rules.players, rng)
        game.boards[0], game.turns[0] = board_of(start), 0
        rolls = play_out(start.rules.variant, network, rng.bits(), TRACE, search, game)
        columns = game.boards[:rolls].copy(), game.turns[:rolls].copy(), game.returns[:rolls].copy()
        return start.rules.variant, _Samples(np.tile(epsilons, (rolls, 1)), *columns)

    played, latest, settled = 0, Games(), list[Floats]()
    with progress.task(f"Training {rules}", games) as advance:
        while played < games:
            size = min(max(first, played // 2), LARGEST)
            earlier, latest = latest, []
            for _ in range(size if games - played >= 1.5 * size else games - played):
                latest.append(play())
                advance(1)
            played += len(latest)
            _fit(optimiser, earlier + latest, np.random.default_rng(rng.bits()))
            if not (abs(optimiser.network.weights) <= LARGEST_WEIGHT).all():
                raise KibitzError(f"training diverged after {played:,} games; try another seed")
            if played == games or (played > games / 2 and len(latest) >= WARM_START):
                settled.append(optimiser.network.weights.copy())
    return np.asarray(np.mean(settled, axis=0), np.float32)


def _fit(optimiser: Optimiser, games: Games, shuffler: np.random.Generator) -> None:
    chunks = [chunk for _ in range(EPOCHS) for chunk in _chunks(games, shuffler)]
    errors = new_values()
    for done in range(0, len(chunks), BATCH):
        for variant, samples in chunks[done : done + BATCH]:
            add_gradients(variant, *samples, optimiser.network, errors, optimiser.gradients)
        optimiser.step(RATE * min(1, (optimiser.steps + 1) / 50) * (1 - done / len(chunks)))


def _chunks(games: Games, shuffler: np.random.Generator) -> Iterator[tuple[Variant, _Samples]]:
    """Each position once, in random order."""
    by_variant, chunks = defaultdict(list), Games()
    for variant, samples in games:
        by_variant[variant].append(samples)
    for variant, parts in by_variant.items():
        order = shuffler.permutation(sum(len(part.boards) for part in parts))
        columns = [np.concatenate(column)[order] for column in zip(*parts, strict=True)]
        for at in range(0, len(order), CHUNK):
            chunks.append((variant, _Samples(*(column[at : at + CHUNK] for column in columns))))
    return (chunks[index] for index in shuffler.permutation(len(chunks)))


@cache
def _start(rules: Rules) -> Position:
    return Position.start(rules)


def _any_options(rules: Rules, rng: Rng) -> Rules:
    """Most games are under these rules, and the rest under a random mix of options."""
    if rng.random() < PLAIN_SHARE:
        return rules
    options: dict[str, Any] = {
        name: getattr(rules, name) != (rng.random() < 0.3) for name in rules.house_rules
    }
    if rules.figures_each == ROW:
        options["figures_each"] = rng.choice((1, 2, 3, 4, 4, 4, 4, 4))
    if rules.scoring == "win" and not rules.teams:
        options["scoring"] = rng.choice(("win", "win", "figures"))
    try:
        return dataclasses.replace(rules, **options)
    except KibitzError:  # house rules that contradict each other
        return _any_options(rules, rng)


def _any_epsilons(players: int, rng: Rng) -> Floats:
    """One player is always careful. The others are too, or all play at random, or each differs."""
    epsilons = np.zeros(SEATS, np.float32)
    if rng.random() >= CAREFUL_SHARE:
        all_random = rng.below(2)
        epsilons[:players] = [1 if all_random else rng.random() for _ in range(players)]
        epsilons[rng.below(players)] = 0
    return epsilons
