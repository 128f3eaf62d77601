"""The sweep as Python sees it: counts of tiles in, melds out."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from kibitz.rummikub.exact import sweep
from kibitz.rummikub.exact.sweep import Array, Workspace
from kibitz.rummikub.rules.melds import SHORTEST, Faces, Meld, jokers_alone, with_tiles
from kibitz.rummikub.rules.position import Goal
from kibitz.rummikub.rules.tiles import JOKER, KINDS, RANKS, Tile, rank, tile_of

MOST_NODES = 2_000_000  # a tenth of a second or so

_MOST = np.array([3] * JOKER + [6])
_per_thread = threading.local()


class UndecidedError(Exception):
    """The sweep cannot settle this position, so the integer programme must."""


def workspace() -> Workspace:
    if not hasattr(_per_thread, "work"):
        _per_thread.work = sweep.workspace()
    work: Workspace = _per_thread.work
    return work


def count_array(tiles: Sequence[Tile]) -> Array:
    return np.bincount(np.array(tiles, np.int64), minlength=KINDS)


@cache
def weights(goal: Goal) -> Array:
    """Each real tile's weight, such that the lightest rack is the best by the goal."""
    ranks = np.array([rank(tile) for tile in range(JOKER)], np.int64)
    return 2048 + ranks if goal == "tiles" else 256 * ranks + 1


def lay_out(
    have: Array, free: Array, rack: Array, goal: Goal = "tiles", opening: int = 0
) -> list[Meld] | None:
    """Melds from `have` that leave the best rack out of `free`; None if none improves on `rack`.

    They hold every joker, unless there is no meld at all.
    """
    # With a joker to lay, it is enough to do as well with the real tiles.
    budget = int(weights(goal) @ rack[:JOKER]) + bool(rack[JOKER])
    return _lay_out(have, free, weights(goal), opening, budget)


def lay_all(have: Array) -> list[Meld] | None:
    """Melds of all these tiles, if there are any."""
    melds = _lay_out(have, np.zeros_like(have), weights("tiles"), 0, 1)
    return melds if melds or not have[JOKER] else None


def _lay_out(
    have: Array, free: Array, weight: Array, opening: int, budget: int
) -> list[Meld] | None:
    if (have > _MOST).any():  # no set has so many, and a state could not count them
        raise UndecidedError
    plan = np.zeros(sweep.PLAN, np.int64)
    loss = sweep.sweep(have, free, weight, opening, budget, MOST_NODES, workspace(), plan)
    if loss == sweep.GAVE_UP:
        raise UndecidedError
    if loss == budget:
        return None
    rows = plan.tolist()
    shapes, spare = _runs(rows[sweep.IN_RUNS]), rows[sweep.LEFT][JOKER]
    for first, jokers in enumerate(rows[sweep.GROUP_JOKERS][:RANKS]):
        shapes += _groups(first + 1, tuple(rows[sweep.IN_GROUPS][first:JOKER:RANKS]), jokers)
    while spare and _lengthen(shapes):
        spare -= 1
    if shapes and 0 < spare < SHORTEST:  # a joker could only get in by pushing a real tile out
        raise UndecidedError
    real = (have - plan[sweep.LEFT]).tolist()
    melds = [with_tiles(faces, real) for faces in shapes]
    return [*melds, jokers_alone(spare)] if spare >= SHORTEST else melds


def _runs(through: list[int]) -> list[Faces]:
    """Runs such that so many pass through each tile. The oldest end first."""
    runs: list[Faces] = []
    firsts: list[Tile] = []
    for tile, count in enumerate(through):
        going_on = count if tile % RANKS else 0
        while len(firsts) > going_on:
            runs.append(tuple(range(firsts.pop(0), tile)))
        if count:
            firsts += [tile] * (count - len(firsts))
    return runs


@cache
def _groups(number: int, counts: tuple[int, ...], jokers: int) -> tuple[Faces, ...]:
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
