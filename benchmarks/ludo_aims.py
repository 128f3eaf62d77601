"""Whether `best` really plays for a partner or a place: against `best:aim=first`, which does not.

    python benchmarks/ludo_aims.py [DEALS]

Each sits in two opposite seats. Every sequence of dice is played twice, with the seats exchanged.
"""

import sys

import numpy as np

from kibitz.core.stats import mean
from kibitz.ludo import Ludo

FIRST_SEED = 2026_000_000


def main(deals=1000):
    print(f"Mean score of best in {2 * deals:,} games, with the 95% interval; par is 0.5")
    for preset in "madn", "english", "two-dice":
        for ending in "teams", "scoring=places":
            game, seeds = Ludo(f"{preset},{ending}"), range(FIRST_SEED, FIRST_SEED + deals)
            ours, theirs = game.bot("best"), game.bot("best:aim=first")
            even = np.array(game.playouts([ours, theirs] * 2, seeds))[:, ::2]
            odd = np.array(game.playouts([theirs, ours] * 2, seeds))[:, 1::2]
            score, low, high = mean(np.hstack([even, odd]).mean(axis=1).tolist())
            print(f"{game.spec:25} {score:.3f} ({low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
