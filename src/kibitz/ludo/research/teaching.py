"""Fitting the network to a solved table, so that those who lack the table can play nearly as well.

The samples are the moves of the network's own games, each with its exact chance. What picks a move
is how it differs from the others of its roll, so errors in those differences weigh most. The table
knows nothing of careless opponents, nor of figures brought home, so there the network is held to
what it thought before.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import derive
from kibitz.core.native.jit import kernel
from kibitz.core.runtime import progress
from kibitz.ludo.exact.rows import Integers, rows_of
from kibitz.ludo.exact.table import Table
from kibitz.ludo.learned.gradients import Optimiser, add_gradients
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network, evaluate, new_network
from kibitz.ludo.learned.values import FIGURES, VALUES, WIN, new_values
from kibitz.ludo.research.lockstep import MOVER, NEXT_STREAK, ROLLER, Lockstep
from kibitz.ludo.rules.board import SEATS, Board
from kibitz.ludo.rules.engine import OVER
from kibitz.ludo.rules.position import Position, array_of
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.variant import Variant

BATCH, RATE = 400, 2e-2  # decisions to a step; the rate falls to nothing
CONTRAST = 20.0  # the weight of an error between two moves, beside one that they share
EXPLORING = 0.05  # the share of moves that are made at random
CARELESS_BATCH = 16  # more decisions to a step, in which one player is given an epsilon
GAMES_AT_ONCE = 2000


class Samples(NamedTuple):
    """The positions that moves leave, each seen by the player who is to roll."""

    starts: Integers  # each decision's first sample, and then the number of samples
    signs: NDArray[np.int8]  # 1 if the mover is that player, and -1 if not
    codes: NDArray[np.int32]  # the streak, and the codes of both rows
    figures: Floats  # those that each player will bring home, by the network
    chances: Floats


def collect(table: Table, weights: Floats, games: int, seed: int) -> Samples:
    """The games are played first, so that one pass over the table serves them all."""
    rules, network, rng = table.rules, new_network(weights), np.random.default_rng(seed)
    parts = []
    with progress.task("Playing", games) as advance:
        for first in range(0, games, GAMES_AT_ONCE):
            numbers = range(games)[first : first + GAMES_AT_ONCE]
            playing = Lockstep(rules, np.array([derive(seed, game) for game in numbers], np.int64))
            while decisions := playing.decisions():
                rollers = decisions.options[..., ROLLER]
                goes_on, is_own = rollers >= 0, rollers == decisions.turns[:, MOVER, None]
                signs = np.where(is_own, 1, -1)[goes_on].astype(np.int8)
                codes = decisions.options[goes_on, NEXT_STREAK:].astype(np.int32)
                values = _values(rules, network, _boards(rules, codes), codes, _careful(codes))
                parts.append((goes_on.sum(axis=1), signs, codes, values[:, FIGURES, :2].copy()))
                ratings = np.where(rollers == OVER, 1, -np.inf)
                ratings[goes_on] = signs * (values[:, WIN, 0] - 0.5)
                explores = rng.random((len(ratings), 1)) < EXPLORING
                ratings += 9 * explores * rng.random(ratings.shape)
                playing.play(decisions, ratings.argmax(axis=1))
            advance(len(numbers))
    sizes, signs, codes, figures = map(np.concatenate, zip(*parts, strict=True))
    chances = table.chances(*codes.T).astype(np.float32)
    return Samples(np.append(0, np.cumsum(sizes)), signs, codes, figures, chances)


def fit(rules: Rules, weights: Floats, samples: Samples, steps: int, seed: int) -> Floats:
    optimiser, earlier, rng = Optimiser(weights), new_network(weights), np.random.default_rng(seed)

    def learn(decisions: int, careless: bool) -> None:
        picked = rng.integers(len(samples.starts) - 1, size=decisions)
        sizes = samples.starts[picked + 1] - samples.starts[picked]
        own = np.repeat(np.arange(decisions), sizes)
        at = np.arange(len(own)) + (samples.starts[picked] - np.cumsum(sizes) + sizes)[own]
        codes, signs = samples.codes[at], samples.signs[at]
        chances, figures = samples.chances[at], samples.figures[at]
        boards, epsilons = _boards(rules, codes), _careful(codes)
        if careless:
            careful = _values(rules, earlier, boards, codes, epsilons)[:, WIN, 0]
            # It is the same player after each move of a decision, whoever is to roll.
            player = rng.integers(2, size=decisions)[own] ^ (signs < 0)
            epsilons[range(len(at)), player] = np.minimum(2 * rng.random(decisions), 1)[own]
            known = _values(rules, earlier, boards, codes, epsilons)
            chances, figures = chances + known[:, WIN, 0] - careful, known[:, FIGURES, :2]
        targets = _values(rules, optimiser.network, boards, codes, epsilons)
        errors = signs * (targets[:, WIN, 0] - chances.clip(0, 1))
        shared = (np.bincount(own, errors, decisions) / np.maximum(sizes, 1))[own]
        targets[:, WIN, 0] -= signs * (shared + CONTRAST * (errors - shared))
        targets[:, WIN, 1], targets[:, FIGURES, :2] = 1 - targets[:, WIN, 0], figures
        turns = np.stack([0 * codes[:, 0], codes[:, 0]], axis=1).astype(np.int64)
        room = optimiser.network, new_values(), optimiser.gradients
        add_gradients(rules.variant, epsilons, boards, turns, targets, *room)

    with progress.task("Fitting", steps) as advance:
        for step in range(steps):
            learn(BATCH, careless=False)
            learn(CARELESS_BATCH, careless=True)
            optimiser.step(RATE * min(1, (step + 1) / 200) * (1 - step / steps))
            advance(1)
    return optimiser.network.weights.copy()


def _careful(codes: NDArray[np.int32]) -> Floats:
    return np.zeros((len(codes), SEATS), np.float32)


def _boards(rules: Rules, codes: NDArray[np.int32]) -> NDArray[np.int8]:
    """The player who is to roll takes the first seat."""
    boards = np.repeat(array_of(Position.start(rules))[None], len(codes), axis=0)
    boards[:, :2, : rules.figures_each] = rows_of(rules.figures_each, codes[:, 1:])
    return boards


def _values(
    rules: Rules, network: Network, boards: Board, codes: NDArray[np.int32], epsilons: Floats
) -> Floats:
    values = np.zeros((len(boards), *VALUES), np.float32)
    _evaluate_each(rules.variant, network, boards, codes, epsilons, values)
    return values


@kernel
def _evaluate_each(
    variant: Variant,
    network: Network,
    boards: Board,
    codes: NDArray[np.int32],
    epsilons: Floats,
    values: Floats,
) -> None:
    for at in range(len(boards)):
        network.epsilons[0], network.epsilons[1] = epsilons[at, 0], epsilons[at, 1]
        evaluate(variant, network, boards[at], 0, int(codes[at, 0]), values[at])
