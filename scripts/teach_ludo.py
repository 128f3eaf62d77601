"""Fit the shipped network for two-player `madn` as boxed to that game's table.

It starts from the set that self-play gave, and solves the game first if its table is not stored.
"""

from kibitz import ludo
from kibitz.ludo.learned.weights import BOXED, BOXED_FILE, STORE, file_name
from kibitz.ludo.research.teaching import collect, fit

GAMES, STEPS, SEED = 60_000, 80_000, 1

table = ludo.solve(BOXED)
weights = STORE.read(STORE.shipped / file_name(table.rules))["weights"]
weights = fit(table.rules, weights, collect(table, weights, GAMES, SEED), STEPS, SEED)
STORE.write(STORE.shipped / BOXED_FILE, {"weights": weights})
