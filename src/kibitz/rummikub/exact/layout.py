"""The sweep as Python sees it: tiles in, melds out."""

import threading
from functools import cache, lru_cache

import numpy as np

from kibitz.core.native import bits
from kibitz.core.native.jit import interpret, steps_to_interpret
from kibitz.rummikub.exact import shaping, sweep
from kibitz.rummikub.exact.choices import Array
from kibitz.rummikub.exact.shaping import best_melds
from kibitz.rummikub.rules.bags import EMPTY, Bag, one
from kibitz.rummikub.rules.melds import SHORTEST, Meld, Table, jokers_alone, make_meld
from kibitz.rummikub.rules.position import Goal
from kibitz.rummikub.rules.tiles import JOKER, RANKS

MOST_NODES = 100_000  # a tenth of a second or so
SECONDS_A_NODE = 5e-5  # interpreted

_ANY_GAIN = one(JOKER)  # a rack that melding everything else improves on


class UndecidedError(Exception):
    """The sweep cannot settle this position, so the integer programme must."""


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.work, self.layout = sweep.Workspace.new(), np.zeros(shaping.LAYOUT, np.int64)


_scratch = _Scratch()


@cache
def weights(goal: Goal) -> Array:
    """A real tile's weight by rank, such that the lightest rack is the best by the goal."""
    ranks = np.arange(1, RANKS + 1, dtype=np.int64)
    return 2048 + ranks if goal == "tiles" else 256 * ranks + 1


def lay_out(have: Bag, rack: Bag, take_back: bool, goal: Goal, opening: int) -> Table | None:
    """Melds from `have` that leave the best rack; None if none improves on `rack`.

    They hold every joker, unless there is no meld at all.
    """
    problem, layout = (have, rack, take_back, weights(goal), opening), _scratch.layout
    count = sweep.GAVE_UP
    if few := steps_to_interpret(best_melds, SECONDS_A_NODE):
        count = interpret(best_melds, *problem, min(few, MOST_NODES), _scratch.work, layout, False)
    if count == sweep.GAVE_UP:
        count = best_melds(*problem, MOST_NODES, _scratch.work, layout, False)
    if count == shaping.NO_BETTER:
        return None
    if count < 0:
        raise UndecidedError
    melds = tuple(map(_meld, *layout[shaping.SHAPES :, :count].tolist()))
    spare = layout.item(sweep.LEFT, 3)
    return (*melds, jokers_alone(spare)) if spare >= SHORTEST else melds


def lay_all(have: Bag) -> Table | None:
    """Melds of all these tiles, if there are any."""
    melds = lay_out(have, _ANY_GAIN, False, "tiles", 0)
    return melds if melds or have == EMPTY else None


@lru_cache(maxsize=2**15)
def _meld(shape: int, jokers: int) -> Meld:
    return make_meld(bits.members(shape), bits.members(jokers))
