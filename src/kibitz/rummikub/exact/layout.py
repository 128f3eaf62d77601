"""The sweep as Python sees it: counts of tiles in, melds out."""

import threading
from functools import cache, lru_cache
from operator import sub

import numpy as np

from kibitz.core.native.jit import interpret, steps_to_interpret
from kibitz.rummikub.exact import sweep
from kibitz.rummikub.exact.sweep import Array
from kibitz.rummikub.rules.melds import SHORTEST, Faces, Meld, jokers_alone, with_tiles
from kibitz.rummikub.rules.position import Goal
from kibitz.rummikub.rules.tiles import JOKER, KINDS, RANKS, Tile, counts_of, rank, tile_of

MOST_NODES = 2_000_000  # a tenth of a second or so
SECONDS_A_NODE = 1e-5  # interpreted

_WEIGHTS: dict[Goal, list[int]] = {
    "tiles": [2048 + rank(tile) for tile in range(JOKER)],
    "points": [256 * rank(tile) + 1 for tile in range(JOKER)],
}
_COPIES, _JOKERS = bytes(range(4)), 6  # no set has more, and a state could not count them
_per_thread = threading.local()


class UndecidedError(Exception):
    """The sweep cannot settle this position, so the integer programme must."""


def workspace() -> Array:
    if not hasattr(_per_thread, "work"):
        _per_thread.work = sweep.workspace()
    work: Array = _per_thread.work
    return work


@cache
def weights(goal: Goal) -> Array:
    """Each real tile's weight, such that the lightest rack is the best by the goal."""
    return np.array(_WEIGHTS[goal], np.int64)


def lay_out(
    have: list[int], rack: tuple[Tile, ...], take_back: bool, goal: Goal, opening: int
) -> list[Meld] | None:
    """Melds from `have` that leave the best rack; None if none improves on `rack`.

    They hold every joker, unless there is no meld at all.
    """
    # With a joker to lay, it is enough to do as well with the real tiles.
    weight = _WEIGHTS[goal]
    budget = sum([weight[tile] for tile in rack if tile != JOKER]) + (JOKER in rack)
    return _lay_out(have, have if take_back else counts_of(rack), goal, opening, budget)


def lay_all(have: list[int]) -> list[Meld] | None:
    """Melds of all these tiles, if there are any."""
    melds = _lay_out(have, [0] * KINDS, "tiles", 0, 1)
    return melds if melds or not have[JOKER] else None


def _lay_out(
    have: list[int], free: list[int], goal: Goal, opening: int, budget: int
) -> list[Meld] | None:
    counts, plan = bytes(have), np.zeros(sweep.PLAN, np.uint8)
    if counts[JOKER] > _JOKERS or counts[:JOKER].strip(_COPIES):
        raise UndecidedError
    problem = counts, bytes(free), weights(goal), opening, budget
    loss = sweep.GAVE_UP
    if few := steps_to_interpret(sweep.sweep, SECONDS_A_NODE):
        loss = interpret(sweep.sweep, *problem, min(few, MOST_NODES), workspace(), plan)
    if loss == sweep.GAVE_UP:
        loss = sweep.sweep(*problem, MOST_NODES, workspace(), plan)
    if loss == sweep.GAVE_UP:
        raise UndecidedError
    return None if loss == budget else _melds(plan.tobytes(), have)


def _melds(plan: bytes, have: list[int]) -> list[Meld]:
    in_runs, in_groups = plan[sweep.IN_RUNS * KINDS :], plan[sweep.IN_GROUPS * KINDS :]
    left, group_jokers = plan[sweep.LEFT * KINDS :], plan[sweep.GROUP_JOKERS * KINDS :]
    shapes: list[Faces] = []
    for first in range(0, JOKER, RANKS):
        shapes += _runs(first, in_runs[first : first + RANKS])
    for first in range(RANKS):
        shapes += _groups(first + 1, in_groups[first:JOKER:RANKS], group_jokers[first])
    spare = left[JOKER]
    while spare and _lengthen(shapes):
        spare -= 1
    if shapes and 0 < spare < SHORTEST:  # a joker could only get in by pushing a real tile out
        raise UndecidedError
    real = list(map(sub, have, left))
    melds = [with_tiles(faces, real) for faces in shapes]
    return [*melds, jokers_alone(spare)] if spare >= SHORTEST else melds


@lru_cache(maxsize=2**12)
def _runs(lowest: Tile, through: bytes) -> tuple[Faces, ...]:
    """Runs of one colour such that so many pass through each tile. The oldest end first."""
    runs: list[Faces] = []
    firsts: list[Tile] = []
    for tile, count in enumerate((*through, 0), lowest):
        while len(firsts) > count:
            runs.append(tuple(range(firsts.pop(0), tile)))
        while len(firsts) < count:
            firsts.append(tile)
    return tuple(runs)


@cache
def _groups(number: int, counts: bytes, jokers: int) -> tuple[Faces, ...]:
    """Deal so many tiles of each colour into groups, which parts equal ones; jokers fill up."""
    tiles = tuple(tile_of(c, number) for c, count in enumerate(counts) for _ in range(count))
    size = (len(tiles) + jokers) // SHORTEST
    groups = [tiles[first::size] for first in range(size)]
    for _ in range(jokers):
        groups.sort(key=len)
        groups[0] = _with_another_colour(groups[0], number)
    return tuple(groups)


def _with_another_colour(group: Faces, number: int) -> Faces:
    missing = next(face for c in range(4) if (face := tile_of(c, number)) not in group)
    return tuple(sorted((*group, missing)))


def _lengthen(shapes: list[Faces]) -> bool:
    """Make a place for one more joker, if there is room anywhere."""
    for at, faces in enumerate(shapes):
        if rank(faces[0]) == rank(faces[1]):
            if len(faces) == 4:
                continue
            shapes[at] = _with_another_colour(faces, rank(faces[0]))
        elif rank(faces[-1]) < RANKS:
            shapes[at] = (*faces, faces[-1] + 1)
        elif rank(faces[0]) > 1:
            shapes[at] = (faces[0] - 1, *faces)
        else:  # a whole colour: split it, and let the halves overlap
            shapes[at : at + 1] = faces[:7], faces[6:]
        return True
    return False
