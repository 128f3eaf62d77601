"""The kernels that tighten a lower and an upper bound on every winning chance.

bounds   int32[side, layer, entry]: the chance of the row's owner, in units of 1 / ONE
side     LOW starts at 0 and is rounded down, HIGH starts at 1 and is rounded up, so the true
         chance lies between them at every moment
tile     one group's rows against another's. A move changes only the mover's row, so it is a
         `max` of whole lines of a later tile

Two rows with figures on one square are no position. Their entry is a copy of the position that
the capture leaves, so the inner loops know nothing of captures.
"""

from typing import Any, TypeAlias

import numpy as np

from kibitz.core.native.jit import kernel
from kibitz.ludo.exact.plan import TURN, WIDEST_READ, Plan

Array: TypeAlias = Any

LOW, HIGH = 0, 1
ONE = 2**30 - 1
MUST = 2**30  # a bit that puts a compulsory capture above every other move
NO_MOVE = -1


def sweep(plan: Plan, bounds: Array, *ranges: int) -> tuple[int, int]:
    """Tighten the tiles between two ranges of groups, latest first, for either player to roll.

    Returns the widest gap left between the bounds, and the sum of the gaps.
    """
    room = plan.groups[-1] + WIDEST_READ
    return _sweep(plan, bounds, ranges, np.full(room, NO_MOVE, np.int32), np.zeros(room))


@kernel
def _sweep(
    plan: Plan, bounds: Array, ranges: tuple[int, ...], best: Array, total: Array
) -> tuple[int, int]:
    first, stop, their_first, their_stop = ranges
    widest = gaps = 0
    for theirs in range(their_stop - 1, their_first - 1, -1):
        for ours in range(min(stop - 1, theirs), first - 1, -1):
            gap, now = _tighten(plan, bounds, ours, theirs, best, total)
            # An unplayed roll leads back into the same two tiles: settle that here and now.
            before = 2 * now
            while (plan.idles[ours] or plan.idles[theirs]) and before - now > now >> 7:
                before = now
                gap, now = _tighten(plan, bounds, ours, theirs, best, total)
            widest, gaps = max(widest, gap), gaps + now
    return widest, gaps


@kernel
def _tighten(
    plan: Plan, bounds: Array, one: int, two: int, best: Array, total: Array
) -> tuple[int, int]:
    for ours, theirs in (one, two), (two, one):
        (start, stop), (mirrored, _) = _tile(plan, ours, theirs), _tile(plan, theirs, ours)
        for side in LOW, HIGH:
            for row in range(plan.groups[ours], plan.groups[ours + 1]):
                for streak in range(bounds.shape[1] - 2, -1, -1):
                    _roll(plan, bounds[side], side, streak, row, plan.groups[theirs], best, total)
            rolling, waiting = bounds[side, 0, start:stop], bounds[1 - side, -1, mirrored:]
            _mirror(rolling, waiting, plan.stride[plan.groups[ours]])
    widest = gaps = 0
    for ours, theirs in (one, two), (two, one):
        _copy_captures(plan, bounds, ours, theirs)
        start, stop = _tile(plan, ours, theirs)
        for streak in range(bounds.shape[1] - 1):
            low, high = bounds[LOW, streak, start:stop], bounds[HIGH, streak, start:stop]
            for k in range(len(low)):
                widest = max(widest, high[k] - low[k])
                gaps += high[k] - low[k]
    return widest, gaps


@kernel(inline=True)
def _roll(
    plan: Plan,
    chances: Array,
    side: int,
    streak: int,
    row: int,
    start: int,
    best: Array,
    total: Array,
) -> None:
    """One line of a tile: the best move of each roll, averaged. Leaves its scratch as found."""
    origin, stride = plan.origin[start], plan.stride[start]
    width = -(-stride // WIDEST_READ) * WIDEST_READ  # no scalar remainder in the loops
    closed, walls, musts = plan.closed[start:], plan.walls[start:], plan.musts[start:]
    first = (row * (len(chances) - 1) + streak) * plan.rolls
    for roll in range(first, first + plan.rolls):
        for move in range(plan.first_move[roll], plan.first_move[roll + 1]):
            after = chances[plan.layer[move], origin + plan.successor[move] * stride :]
            if plan.guarded:
                path, landing = plan.path[move], plan.landing[move]
                for k in range(width):
                    worth = after[k] | (MUST if musts[k] & landing else 0)
                    stopped = walls[k] & path | closed[k] & landing
                    best[k] = max(best[k], np.int32(NO_MOVE if stopped else worth))
            else:
                for k in range(width):
                    best[k] = max(best[k], after[k])
        unplayed, weight = (
            chances[plan.pass_layer[roll], origin + row * stride :],
            plan.weight[roll],
        )
        for k in range(width):
            passed, played = unplayed[k], np.int32(best[k] & ONE)
            total[k] += weight * (passed if best[k] == NO_MOVE else played)
            best[k] = NO_MOVE
    # Whole numbers below 2**53, so this is integer division, in a form that vectorises.
    line, rounding = chances[streak, origin + row * stride :], side * (TURN - 1)
    for k in range(stride):
        line[k] = np.int32((total[k] + rounding) / TURN)
    for k in range(width):
        total[k] = 0.0


@kernel(inline=True)
def _mirror(rolling: Array, waiting: Array, height: int) -> None:
    """One player's chance when about to roll is what the other lacks while waiting."""
    width = len(rolling) // height
    for column in range(width):
        source, line = rolling[column::width], waiting[column * height :]
        for k in range(height):
            line[k] = ONE - source[k]


@kernel(inline=True)
def _copy_captures(plan: Plan, bounds: Array, ours: int, theirs: int) -> None:
    waiting = bounds.shape[1] - 1
    for row in range(plan.groups[ours], plan.groups[ours + 1]):
        for place in plan.threats[row]:
            if place < 0:
                break
            for hit in range(plan.first_hit[place, theirs], plan.first_hit[place, theirs + 1]):
                clash, left = plan.hits[hit, 0], plan.hits[hit, 1]
                to = np.uint64(plan.origin[clash] + row * plan.stride[clash])
                of = np.uint64(plan.origin[left] + row * plan.stride[left])
                for side in LOW, HIGH:
                    for streak in range(waiting):
                        bounds[side, streak, to] = bounds[side, streak, of]
                    bounds[side, waiting, to] = bounds[side, plan.capture_layer, of]


@kernel(inline=True)
def _tile(plan: Plan, ours: int, theirs: int) -> tuple[int, int]:
    """The range of a tile's entries."""
    origin, stride = plan.origin[plan.groups[theirs]], plan.stride[plan.groups[theirs]]
    return origin + plan.groups[ours] * stride, origin + plan.groups[ours + 1] * stride
