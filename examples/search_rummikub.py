"""A Rummikub bot by flat Monte Carlo search: play each candidate move out, and make the best.

kibitz arena rummikub --bots examples/search_rummikub.py:Search,greedy --games 100 --move-time 120

The long time is for its first move ever, which compiles the playouts.
"""

from dataclasses import dataclass

from kibitz.envs.search import candidate_moves, playouts


@dataclass(frozen=True)
class Search:
    deals: int = 32  # of the unseen tiles; every move meets the same ones, so that luck cancels

    def choose(self, view, rng):
        moves = candidate_moves(view)
        if len(moves) == 1:
            return moves[0]
        wins, scores = playouts(view, moves, self.deals, rng.bits(), against="greedy")
        values = wins.mean(axis=1) + scores.mean(axis=1) / 10_000  # the score only breaks ties
        return moves[values.argmax()]
