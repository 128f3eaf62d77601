"""Learn Rummikub from the results of games against `greedy`, and enter the arena.

python examples/train_rummikub.py [UPDATES [GAMES]]
"""

import sys

import numpy as np
from actor_critic import report, train

from kibitz.envs import RummikubBatch

RULES, KINDS = "standard", 53


def features(observations):
    """How many tiles are on the rack, on the table, held back and left by the offer, not which."""
    tiles = 2 * observations[:, : 4 * KINDS].reshape(-1, 4, KINDS).sum(axis=2)
    seen = tiles / 20, tiles == 0, 2 / (1 + tiles), observations[:, 4 * KINDS :]
    return np.hstack(seen, dtype=np.float32)


def main(updates=400, games=300):
    batch = RummikubBatch(RULES, 256, opponent="greedy", skip_forced=True)
    # With less exploring it settles for always playing the offer, which is what `greedy` does.
    bot, curve = train(batch, features, updates, hidden=32, rate=0.007, exploring=0.07)
    report(bot, curve, "rummikub", RULES, "greedy", games)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
