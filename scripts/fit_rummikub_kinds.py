"""Fit the network that tells Rummikub's kinds of player apart, and store it in the package.

    python scripts/fit_rummikub_kinds.py [--games N]

Run it after changing a kind's strategy, or the features. It plays games among the kinds' bots, and
learns each opponent's kind from views of those games: with the opponent's whole history, with only
its latest turns, and with none. The default takes about three minutes of one core.
"""

import argparse
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from kibitz.core.chance import Rng, derive
from kibitz.rummikub import Rummikub
from kibitz.rummikub.bots.inference import NAMES, WEIGHTS, features
from kibitz.rummikub.bots.reach import usual_play
from kibitz.rummikub.bots.seating import Plan
from kibitz.rummikub.bots.simple import move_of
from kibitz.rummikub.bots.simulation import Simulator

SEED = 7
HIDDEN, DECAY = 24, 2e-4
VIEWS = 12  # from each game
RULES = ["standard"] * 7 + ["standard,jokers=4,deal=12", "standard,jokers=0", "six-player"]
AIDED = 0.15  # the share of games in which one seat holds back as the aided advice does
HOARDERS = 0.3  # hoarders are slow to play and easy to tell, so only this share of them is kept


def samples(number):
    """The features of opponents in some views of one game, each with its kind's number."""
    rng = Rng(derive(SEED, number))
    game = Rummikub(rng.choice(RULES), 2 + number % 3)
    kinds = [any_kind(rng) for _ in range(game.players)]
    if rng.random() < AIDED:
        kinds[rng.below(game.players)] = None
    bots, state, views = [kind and game.bot(kind) for kind in kinds], game.start(rng.bits()), []
    while (seat := game.mover(state)) is not None:
        views.append(view := game.view(state, seat))
        if bots[seat] and (view.pool_size or kinds[seat] != "hoarder"):
            move = bots[seat].choose(view, rng)
        else:
            play = usual_play(Simulator(view), Plan("aided").now, view.position.rack)
            move = move_of(view.position, play)
        state = game.play(state, move)
    for view in rng.shuffled(views[game.players :])[:VIEWS]:
        forgotten = rng.choice([0, 0, 1000, 1000, rng.below(view.turns // game.players)])
        view = replace(view, history=tuple(turns[forgotten:] for turns in view.history))
        for later, row in enumerate(features(view), 1):
            if kind := kinds[(view.seat + later) % game.players]:
                yield [*row, NAMES.index(kind)]


def any_kind(rng):
    while (kind := rng.choice(NAMES)) == "hoarder" and rng.random() > HOARDERS:
        pass
    return kind


def fit(inputs, kinds):
    """The weights of a network with one hidden layer, by maximum likelihood with weight decay."""
    shapes = [(inputs.shape[1], HIDDEN), (HIDDEN,), (HIDDEN, len(NAMES)), (len(NAMES),)]
    ends, truth = np.cumsum([np.prod(shape) for shape in shapes]), np.eye(len(NAMES))[kinds]

    def unpacked(flat):
        return [p.reshape(s) for p, s in zip(np.split(flat, ends[:-1]), shapes, strict=True)]

    def loss(flat):
        first, first_bias, second, second_bias = unpacked(flat)
        hidden = np.tanh(inputs @ first + first_bias)
        logs = log_softmax(hidden @ second + second_bias, axis=1)
        outer = (np.exp(logs) - truth) / len(inputs)
        inner = outer @ second.T * (1 - hidden**2)
        slopes = inputs.T @ inner, inner.sum(axis=0), hidden.T @ outer, outer.sum(axis=0)
        value = -(logs * truth).sum() / len(inputs) + DECAY * flat @ flat / 2
        return value, np.concatenate([slope.ravel() for slope in slopes]) + DECAY * flat

    start = np.random.default_rng(SEED).normal(0, 0.1, ends[-1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 400})
    print(f"Loss {found.fun:.3f}; a guess has {np.log(len(NAMES)):.3f}")
    weights = unpacked(found.x)
    weights[-1] -= np.log(truth.mean(axis=0))  # a likelihood must not know how common a kind is
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3600, metavar="N")
    rows = np.array([row for number in range(parser.parse_args().games) for row in samples(number)])
    weights = fit(rows[:, :-1], rows[:, -1].astype(int))
    np.savez_compressed(WEIGHTS, *(part.astype(np.float16) for part in weights))


if __name__ == "__main__":
    main()
