"""Teach a small network Shed by self-play, and count its mistakes against the exact table.

    python examples/train_shed.py [ROUNDS] [PLOT]

The network learns from game results alone. The table is used only to grade it.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from kibitz.envs import ShedBatch

DECK, GAMES, HIDDEN = "7", 256, 128
EXPLORE, DISCOUNT, RATE = 0.25, 0.97, 0.004
rng = np.random.default_rng(0)


class Network:
    """Action values from one hidden layer, trained by Adam."""

    def __init__(self, features, actions):
        shapes = (features, HIDDEN), (HIDDEN, actions)
        self.weights = [rng.normal(0, a**-0.5, (a, b)).astype(np.float32) for a, b in shapes]
        self.moments = [[0, 0], [0, 0]]

    def values(self, step):
        hidden = np.maximum(step.observations @ self.weights[0], 0)
        return np.where(step.masks, hidden @ self.weights[1], -np.inf), hidden

    def learn(self, step, hidden, errors, rate):
        back = (errors @ self.weights[1].T) * (hidden > 0)
        gradients = step.observations.T @ back, hidden.T @ errors
        for weights, gradient, moment in zip(self.weights, gradients, self.moments, strict=True):
            moment[:] = 0.9 * moment[0] + 0.1 * gradient, 0.99 * moment[1] + 0.01 * gradient**2
            weights -= rate * moment[0] / (np.sqrt(moment[1]) + 1e-6)


def random_actions(step):
    return (rng.random(step.masks.shape) * step.masks).argmax(axis=1)


def make_test_set():
    """Positions from random play in which some move would spoil the result, with exact values."""
    games = ShedBatch(DECK, 500)
    step, test_set = games.reset(), []
    for _ in range(30):
        exact = games.action_values()
        test_set.append((step, exact, np.nanmin(exact, axis=1) < np.nanmax(exact, axis=1)))
        step = games.step(random_actions(step))
    return test_set


def error_rate(choose, test_set):
    rows = np.arange(500)
    wrong = [
        (exact[rows, choose(step)] < np.nanmax(exact, axis=1))[hard]
        for step, exact, hard in test_set
    ]
    return np.concatenate(wrong).mean()


def train(rounds, test_set):
    """Q-learning for two sides at once: a move is worth minus the other player's best reply."""
    games, rows = ShedBatch(DECK, GAMES), np.arange(GAMES)
    network, step = Network(games.features, games.actions), games.reset()
    for update in range(rounds + 1):
        if update % (rounds // 20) == 0:
            yield (
                update * GAMES,
                error_rate(lambda s: network.values(s)[0].argmax(axis=1), test_set),
            )
        values, hidden = network.values(step)
        actions = np.where(rng.random(GAMES) < EXPLORE, random_actions(step), values.argmax(axis=1))
        after = games.step(actions)
        replies = network.values(after)[0].max(axis=1)
        targets = np.where(after.done, after.rewards[rows, step.movers], -DISCOUNT * replies)
        errors = np.zeros_like(values)
        errors[rows, actions] = values[rows, actions] - targets
        network.learn(step, hidden, errors, RATE * (1 - update / (rounds + 1)))
        step = after


def main(rounds=60_000, plot="train-shed.png"):
    test_set, curve = make_test_set(), []
    for moves, errors in train(int(rounds), test_set):
        print(f"{moves:>12,} moves: {errors:.1%} mistakes", flush=True)
        curve.append((moves / 1e6, 100 * errors))
    figure = Figure((6, 3.4), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*curve, strict=True), "o-", markersize=3, label="self-play agent")
    axes.axhline(100 * error_rate(random_actions, test_set), color="grey", ls=":", label="random")
    axes.set(xlabel="Millions of moves played", ylabel="Moves that spoil the result, %", ylim=0)
    axes.set_title(f"Shed with {DECK} cards, graded by the exact table")
    axes.legend(frameon=False)
    figure.savefig(Path(plot))


if __name__ == "__main__":
    main(*sys.argv[1:])
