"""Whole games on counts of tiles, compiled, for `hoarder` to try its moves in.

They follow the standard rules with any jokers, copies and opening. One seat hoards as it does
and the others are greedy. A player's `opening` is what they must open with: 0 once they have.
"""

import numpy as np

from kibitz.core.native.jit import kernel
from kibitz.rummikub.exact.sweep import CELLS, LEFT, PLAN, Array, sweep

JOKER = CELLS
KINDS = CELLS + 1
NODES = 20_000  # for one move; a player who needs more draws

# The rows of `scratch`. The sweep's plan takes the last few.
PLAYED, _HAVE, _OFFER, _PLAN = range(4)


def new_scratch() -> Array:
    return np.zeros((_PLAN + PLAN[0], KINDS), np.int64)


@kernel(allocates=False)
def most_played(
    table: Array, rack: Array, opening: int, weight: Array, work: Array, scratch: Array
) -> int:
    """How many tiles the best move plays, and in `scratch[PLAYED]` which."""
    have, left, budget = scratch[_HAVE], scratch[_PLAN + LEFT], 1
    for tile in range(KINDS):
        have[tile] = rack[tile] + (0 if opening else table[tile])
        budget += weight[tile] * rack[tile] if tile < JOKER else 0
    loss = sweep(have, rack, weight, opening, budget, NODES, work, scratch[_PLAN:])
    left[JOKER], count = 0, 0
    for tile in range(KINDS):
        scratch[PLAYED, tile] = rack[tile] - left[tile] if 0 <= loss < budget else 0
        count += scratch[PLAYED, tile]
    return count


@kernel(allocates=False)
def play_out(
    racks: Array,
    table: Array,
    openings: Array,
    pool: Array,
    hoarder: int,
    passes: int,
    points: Array,
    weight: Array,
    work: Array,
    scratch: Array,
) -> float:
    """The hoarder's share of the win, if it now plays `scratch[PLAYED]`.

    The arrays are left as the game ends.
    """
    played, players, drawn = scratch[PLAYED], len(racks), 0
    seat, decided = hoarder, True
    while passes < players:
        rack, held = racks[seat], _total(racks[seat])
        count = _total(played)
        if not decided:
            count = most_played(table, rack, openings[seat], weight, work, scratch)
            if seat == hoarder and 0 < count < held:
                hoards = drawn < len(pool) and not openings[seat]
                count = 0 if hoards else _fewest(table, openings[seat], weight, work, scratch)
        if count:
            for tile in range(KINDS):
                rack[tile] -= played[tile]
                table[tile] += played[tile]
            if count == held:
                return 1.0 if seat == hoarder else 0.0
            openings[seat], passes = 0, 0
        elif drawn < len(pool):
            rack[pool[drawn]] += 1
            drawn += 1
        else:
            passes += 1
        seat, decided = (seat + 1) % players, False

    own, equals = _points(racks[hoarder], points), 0
    for other in range(players):
        theirs = _points(racks[other], points)
        if theirs < own:
            return 0.0
        equals += theirs == own
    return 1 / equals


@kernel(inline=True, allocates=False)
def _fewest(table: Array, opening: int, weight: Array, work: Array, scratch: Array) -> int:
    """Cut the move in `scratch[PLAYED]` down until no tile can be spared, jokers first."""
    played, offer = scratch[PLAYED], scratch[_OFFER]
    for tile in range(KINDS):
        offer[tile] = played[tile]
    for tile in range(JOKER, -1, -1):
        while offer[tile]:
            offer[tile] -= 1
            if not most_played(table, offer, opening, weight, work, scratch):
                offer[tile] += 1
                break
            for other in range(KINDS):
                offer[other] = played[other]
    for tile in range(KINDS):
        played[tile] = offer[tile]
    return _total(played)


@kernel(inline=True, allocates=False)
def _total(counts: Array) -> int:
    total = 0
    for count in counts:
        total += count
    return total


@kernel(inline=True, allocates=False)
def _points(rack: Array, points: Array) -> int:
    total = 0
    for tile in range(KINDS):
        total += rack[tile] * points[tile]
    return total
