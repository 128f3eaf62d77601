"""Which games a batch plays, and which of their turns are the agent's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import derive
from kibitz.core.native.jit import portable

RESET = -1  # in place of an action
EVERY_SEAT, IN_TURN = -2, -1  # in place of the agent's seat
MOST_DEALS = 1000  # that may end, one after another, before the agent has had a turn


class Step(NamedTuple):
    """A row for each game. Where `done`, all but `rewards` already belong to the next game."""

    observations: NDArray[np.float32]  # as the mover sees it
    masks: NDArray[np.bool_]
    movers: NDArray[np.int64]
    rewards: NDArray[np.float32]  # by seat: the scores of a game that has just ended, or zeros
    done: NDArray[np.bool_]


class Plan(NamedTuple):
    """A game is known by its row in the batch, and by how many that row has started."""

    seed: int
    players: int
    seat: int
    skip_forced: bool


@portable
def seed_of(plan: Plan, row: int, started: int) -> int:
    return derive(derive(plan.seed, row), started - 1)


@portable
def is_agent(plan: Plan, row: int, started: int, seat: int) -> bool:
    if plan.seat == IN_TURN:
        return seat == (row + started - 1) % plan.players
    return plan.seat in (seat, EVERY_SEAT)
