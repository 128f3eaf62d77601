"""Value iteration over every state that a game can reach: slow, and obviously right.

It knows the game only through `View.moves` and `View.after`.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from kibitz.ludo import View


def solve_plainly(start):
    """The first player's winning chance in each state, before its roll."""
    rolls = list(product(range(1, 7), repeat=start.rules.dice))
    states, number, options = [View(start, 0, None)], {View(start, 0, None): 0}, []

    def successors(view):
        for after in map(view.after, view.moves()):
            if after not in number:
                number[after] = len(states)
                states.append(after)
            yield number[after]

    for state in states:  # grows as we go
        if state.mover is None:
            options += [[number[state]]] * len(rolls)
        else:
            distinct = {tuple(sorted(roll)) for roll in rolls}
            after = {roll: list(successors(replace(state, roll=roll))) for roll in distinct}
            options += [after[tuple(sorted(roll))] for roll in rolls]

    most = max(map(len, options))
    leads_to = np.array([(each * most)[:most] for each in options]).reshape(len(states), -1, most)
    first_moves = np.array([[state.mover == 0] for state in states])
    chances, change = np.array([float(state.position.winner == 0) for state in states]), 1.0
    while change > 1e-12:
        reached = chances[leads_to]
        updated = np.where(first_moves, reached.max(axis=2), reached.min(axis=2)).mean(axis=1)
        chances, change = updated, np.abs(updated - chances).max()
    return dict(zip(states, chances.tolist(), strict=True))
