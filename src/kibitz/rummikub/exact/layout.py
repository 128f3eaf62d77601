"""The sweep as Python sees it: counts of tiles in, melds out."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from kibitz.rummikub.exact import sweep
from kibitz.rummikub.exact.sweep import Array, Workspace
from kibitz.rummikub.melds import Meld, jokers_alone
from kibitz.rummikub.position import Goal
from kibitz.rummikub.tiles import JOKER, KINDS, RANKS, Tile, rank, tile_of

MOST_NODES = 2_000_000  # a tenth of a second or so

_per_thread = threading.local()


class UndecidedError(Exception):
    """The sweep cannot settle this position, so the integer programme must."""


def workspace() -> Workspace:
    if not hasattr(_per_thread, "work"):
        _per_thread.work = sweep.workspace()
    work: Workspace = _per_thread.work
    return work


def counted(tiles: Sequence[Tile]) -> Array:
    return np.bincount(np.array(tiles, np.int64), minlength=KINDS)


@cache
def weights(goal: Goal) -> Array:
    """Each real tile's weight, such that the lightest rack is the best by the goal."""
    ranks = np.array([rank(tile) for tile in range(JOKER)], np.int64)
    return 2048 + ranks if goal == "tiles" else 256 * ranks + 1


def lay_out(
    have: Array, free: Array, goal: Goal = "tiles", opening: int = 0, nodes: int = MOST_NODES
) -> list[Meld] | None:
    """Melds of the tiles in `have` that leave the best rack out of `free`, if there are any.

    They hold every joker, unless there is no meld at all.
    """
    choices, left = np.empty(sweep.CELLS, np.int64), np.empty(KINDS, np.int64)
    weight = weights(goal)
    budget = int(weight @ free[:JOKER]) + 1
    loss = sweep.sweep(have, free, weight, opening, budget, nodes, workspace(), choices, left)
    if loss == sweep.GAVE_UP:
        raise UndecidedError
    if loss == budget:
        return None
    shapes, spare = _shapes(choices.tolist()), int(left[JOKER])
    while spare and _lengthen(shapes):
        spare -= 1
    if shapes and 0 < spare < 3:  # a joker could only get in by pushing a real tile out
        raise UndecidedError
    real = (have - left).tolist()
    melds = [with_tiles(faces, real) for faces in shapes]
    return [*melds, jokers_alone(spare)] if spare >= 3 else melds


def with_tiles(faces: Sequence[Tile], real: list[int], jokers: Sequence[Tile] = ()) -> Meld:
    """A meld with these faces. Those not in `jokers` take tiles out of `real` while they last."""
    lacking = []
    for face in faces:
        if real[face] and face not in jokers:
            real[face] -= 1
        else:
            lacking.append(face)
    return Meld.of(faces, lacking)


def _shapes(choices: list[int]) -> list[list[Tile]]:
    """The faces of the melds that the sweep's choices make."""
    shapes: list[list[Tile]] = []
    going: list[list[list[Tile]]] = [[], [], [], []]  # each colour's open runs, youngest first
    grouped: list[Tile] = []
    for cell, choice in enumerate(choices):
        runs = going[cell & 3]
        if not (choice or runs or grouped):
            continue
        face = sweep.tile_at(cell)
        chosen, joined, jokers = sweep.unpack(choice)
        through = sum(len(run) < 3 for run in runs) + chosen
        del runs[through:]
        while len(runs) < through:
            runs.insert(0, [])
            shapes.append(runs[0])
        for run in runs:
            run.append(face)
        grouped += [face] * joined
        if cell & 3 == 3 and (grouped or jokers):
            shapes += _groups(grouped, jokers, rank(face))
            grouped = []
    return shapes


def _groups(tiles: list[Tile], jokers: int, number: int) -> list[list[Tile]]:
    """Deal sorted tiles of one rank into groups, which parts equal ones; jokers fill up."""
    count = (len(tiles) + jokers) // 3
    groups = [tiles[first::count] for first in range(count)]
    for _ in range(jokers):
        _add_colour(min(groups, key=len), number)
    return groups


def _add_colour(group: list[Tile], number: int) -> None:
    group.append(next(f for c in range(4) if (f := tile_of(c, number)) not in group))
    group.sort()


def _lengthen(shapes: list[list[Tile]]) -> bool:
    """Make a place for one more joker, if there is room anywhere."""
    for faces in shapes:
        if faces[1] - faces[0] > 1:
            if len(faces) == 4:
                continue
            _add_colour(faces, rank(faces[0]))
        elif rank(faces[-1]) < RANKS:
            faces.append(faces[-1] + 1)
        elif rank(faces[0]) > 1:
            faces.insert(0, faces[0] - 1)
        else:  # a whole colour: split it, and let the halves overlap
            shapes.append(faces[6:])
            del faces[7:]
        return True
    return False
