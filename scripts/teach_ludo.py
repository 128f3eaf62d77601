"""Fit the shipped network for two-player `madn` as boxed to that game's table.

It starts from the set that self-play gave, and solves the game first if its table is not stored.
"""

from kibitz import ludo
from kibitz.ludo.learned.weights import BOXED, BOXED_FILE, STORE, self_taught
from kibitz.ludo.research.teaching import collect, fit

GAMES, STEPS, SEED = 60_000, 80_000, 1


def main():
    table = ludo.solve(BOXED)
    weights = self_taught(table.rules, "shipped")
    weights = fit(table.rules, weights, collect(table, weights, GAMES, SEED), STEPS, SEED)
    STORE.write(STORE.shipped / BOXED_FILE, {"weights": weights})


if __name__ == "__main__":
    main()
