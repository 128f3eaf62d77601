"""Learn two-player madn from the results of games against `random`, and enter the arena.

python examples/train_ludo.py [UPDATES [GAMES]]
"""

import sys

import numpy as np
from actor_critic import report, train

from kibitz.envs import LudoBatch

RULES, TRACK, PLACES = "madn,players=2", 40, 45  # a figure's places are the yard, track and goal


def features(observations):
    """The board as each figure sees it. A network is slow to learn this from the bare places."""
    rows = np.arange(len(observations))[:, None, None]
    theirs = 4 * np.roll(observations[:, PLACES + 1 : PLACES + 1 + TRACK], TRACK // 2, axis=1)
    origins = np.rint(observations[:, 2 * PLACES : 2 * PLACES + 4] * (PLACES - 1)).astype(int) - 1
    rolls = 1 + observations[:, 2 * PLACES + 4 : 2 * PLACES + 10].argmax(axis=1, keepdims=True)
    seen = [observations[:, : 2 * PLACES].reshape(-1, 2, 9, 5).sum(axis=3)]  # progress, roughly
    for places in origins[:, :, None], (origins + rolls)[:, :, None]:
        on_track = (places >= 0) & (places < TRACK)
        near = theirs[rows, (places + np.arange(-6, 7)) % TRACK] * on_track
        behind, here, ahead = near[:, :, :6].sum(axis=2), near[:, :, 6], near[:, :, 7:].sum(axis=2)
        seen += behind, here, ahead, places / TRACK, places >= TRACK, places == TRACK // 2
    return np.hstack([each.reshape(len(rows), -1) for each in seen], dtype=np.float32)


def main(updates=1500, games=600):
    batch = LudoBatch(RULES, 256, opponent="random", skip_forced=True)
    bot, curve = train(batch, features, updates, hidden=64, rate=0.003, exploring=0.01)
    report(bot, curve, "ludo", RULES, "random", games)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
